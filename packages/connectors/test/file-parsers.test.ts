import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dateReadings } from '../src/file/reading/dates.ts';
import { DelimitedParser } from '../src/file/reading/delimited-parser.ts';
import { ItemCutter } from '../src/file/reading/json-items.ts';
import { numberReadings, withoutExponent } from '../src/file/reading/numbers.ts';
import { checkUnpacked } from '../src/file/reading/table.ts';

const RUNS = { seed: 8, numRuns: 1000 };
const awkward = fc.string({ unit: fc.constantFrom(...'a ,;"\\\r\n😀'), maxLength: 12 });

function parse(pieces, punctuation = { delimiter: ',' }) {
  const parser = new DelimitedParser(punctuation);
  return { rows: [...pieces, '\n'].flatMap((piece) => parser.push(piece)), rest: parser.rest };
}

test('written rows are read back with their lines, wherever the text is cut', () => {
  const row = fc.tuple(
    fc.array(fc.option(awkward), { minLength: 2, maxLength: 4 }),
    fc.constantFrom('\n', '\r\n', '\r'),
  );
  const field = (cell) =>
    cell === null || /^a+$/.test(cell) ? cell : `"${cell.replaceAll('"', '""')}"`;
  fc.assert(
    fc.property(fc.array(row), fc.constantFrom(',', '|~'), fc.nat(99), (rows, delimiter, cut) => {
      let text = '';
      const expected = rows.map(([cells, end]) => {
        const line = text.split(/\r\n|\n|\r/).length;
        text += cells.map(field).join(delimiter) + end;
        return { line, cells };
      });
      expect(parse([text.slice(0, cut), text.slice(cut)], { delimiter })).toEqual({
        rows: expected,
        rest: '',
      });
    }),
    RUNS,
  );
});

test('any text gives the same rows in one piece as character by character', () => {
  const flag = fc.boolean();
  const punctuation = fc.record({
    delimiter: fc.constantFrom(',', ',;'),
    quote: fc.constantFrom('"', ''),
    escape: fc.constantFrom('\\', ''),
    anyDelimiter: flag,
    mergeDelimiters: flag,
    isSpaced: flag,
  });
  fc.assert(
    fc.property(fc.array(awkward, { maxLength: 4 }), punctuation, (parts, settings) => {
      expect(parse([...parts.join('')], settings)).toEqual(parse([parts.join('')], settings));
    }),
    RUNS,
  );
});

test.each([
  [{ escape: '\\' }, 'a\\,b,"c\\"d"', ['a,b', 'c"d']],
  [{ escape: '\\', keepEscape: true }, 'a\\,b,c', ['a\\,b', 'c']],
  [{ delimiter: ',;', anyDelimiter: true }, 'a;b,,c', ['a', 'b', null, 'c']],
  [{ delimiter: ' ', mergeDelimiters: true }, 'a   "b c"  d', ['a', 'b c', 'd']],
  [{ quote: '' }, '"a,5" disk', ['"a', '5" disk']],
])('%j reads %s', (settings, text, cells) => {
  expect(parse([text], { delimiter: ',', ...settings }).rows[0].cells).toEqual(cells);
});

test('a number keeps its digits in the spelling of any country', () => {
  const countries = fc.constantFrom(
    ['en-US', '.'],
    ['en-IN', '.'],
    ['de-CH', '.'],
    ['de', ','],
    ['fr', ','],
    ['sv', ','],
  );
  fc.assert(
    fc.property(
      fc.bigInt(-(10n ** 30n), 10n ** 30n),
      fc.stringMatching(/^\d{1,6}$/),
      countries,
      (whole, fraction, [locale, mark]) => {
        const readings = numberReadings(`${whole.toLocaleString(locale)}${mark}${fraction}`);
        expect(readings[mark]).toBe(`${whole}.${fraction}`);
      },
    ),
    RUNS,
  );
});

test('a number without its exponent is the same number', () => {
  fc.assert(
    fc.property(fc.double({ noNaN: true, noDefaultInfinity: true }), (number) => {
      const plain = withoutExponent(number.toExponential());
      expect([/e/.test(plain), Number(plain) === number]).toEqual([false, true]);
    }),
    RUNS,
  );
});

test.each([
  ['3.4.2025 1:05 pm', '2025-04-03 13:05:00'],
  ['12/12/2025 12:00:01 AM', '2025-12-12 00:00:01'],
  ['2025/4/3T10:00:00.1234560+0530', '2025-04-03 10:00:00.123456+0530'],
  ['2025-04-03 10:00:00.1234567', undefined],
  ['29 Feb 2025', undefined],
  ['03/04/25', undefined],
])('%s is %s', (text, date) => {
  expect(dateReadings(text)).toEqual(date && { dmy: date, mdy: date });
});

test('what is packed may grow to 256 MB, or to 200 times its size', () => {
  const unpack = (packed, unpacked) => () =>
    checkUnpacked({ name: 'a.gz', bytes: packed * 2 ** 20 }, unpacked * 2 ** 20);
  expect(unpack(1, 257)).toThrow('a.gz unpacks to more than 256 MB');
  expect(unpack(2, 400)).not.toThrow();
});

function cut(text, size) {
  const cutter = new ItemCutter();
  const pieces = text.match(new RegExp(`[^]{1,${size}}`, 'g')) ?? [];
  const items = pieces.flatMap((piece) => cutter.push(piece));
  return { items, frame: cutter.frame + cutter.rest, isInList: cutter.isInList };
}

test('the items of JSON lists come out whole, with their keys, wherever the text is cut', () => {
  const list = fc.array(fc.jsonValue({ maxDepth: 3, stringUnit: fc.constantFrom(...'[]{},"\\a') }));
  fc.assert(
    fc.property(list, awkward, fc.integer({ min: 1, max: 9 }), (rows, key, size) => {
      for (const isWrapped of [false, true]) {
        const text = JSON.stringify(
          isWrapped ? { meta: { inner: [] }, data: { [key]: rows } } : rows,
          null,
          1,
        );
        const { items, frame } = cut(text, size);
        expect(`[${items.map((item) => item.text)}]`.replace(/\s/g, '')).toBe(
          JSON.stringify(rows).replace(/\s/g, ''),
        );
        expect(JSON.parse(frame)).toEqual(
          isWrapped ? { meta: { inner: [] }, data: { [key]: [] } } : [],
        );
        for (const item of items)
          expect(item.list.path).toEqual(isWrapped ? ['"data"', JSON.stringify(key)] : []);
      }
    }),
    { ...RUNS, numRuns: 300 },
  );
});

test('text is JSON exactly when its frame and its items are', () => {
  const isJson = (text) => {
    try {
      return JSON.parse(text) !== undefined;
    } catch {
      return false;
    }
  };
  const unit = fc.constantFrom(...'[[]]{},,1 "\\', '"a":', '{}');
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 9 }), fc.integer({ min: 1, max: 9 }), (text, size) => {
      const { items, frame, isInList } = cut(text, size);
      expect(!isInList && isJson(frame) && items.every((item) => isJson(item.text))).toBe(
        isJson(text),
      );
    }),
    { ...RUNS, numRuns: 20_000 },
  );
});
