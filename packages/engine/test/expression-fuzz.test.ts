import { IS_THOROUGH } from '@rowloom/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluateOnRows, valuesOf } from './evaluation.ts';
import { COLUMNS, combine, LITERALS, ROWS, typeOf } from './model/random-expressions.ts';

const SEED = Number(process.env.ROWLOOM_TEST_SEED ?? 3);
const DECLARED = Object.entries(COLUMNS)
  .map(([name, [, type]]) => `${name} ${type}`)
  .join(', ');

test('no expression that passes the checker makes the engine raise, on extreme values', async () => {
  const columns = Object.keys(COLUMNS);
  const atoms = [...columns, ...columns, ...columns, ...LITERALS];
  const shallow = combine(atoms, SEED, IS_THOROUGH ? 3 : 1);
  const expressions = [...shallow, ...combine([...shallow, ...atoms, ...atoms], SEED + 1, 1)];
  const results = await evaluateOnRows(expressions, DECLARED, ROWS);
  expect(expressions.length).toBeGreaterThan(180);
  expect(results.map((values) => values.length)).toEqual(expressions.map(() => ROWS.length));
});

// The engine folds constants before it runs a query, in every branch.
test('no constant expression that passes the checker makes the engine raise', async () => {
  const expressions = combine(LITERALS, SEED, IS_THOROUGH ? 6 : 3);
  const results = await valuesOf(expressions);
  expect(expressions.filter((_, index) => results[index]?.error?.includes('engine'))).toEqual([]);
  expect(expressions.length).toBeGreaterThan(250);
});

test('a pattern that passes the checker runs', async () => {
  const pieces =
    String.raw`a . * + ? ( ) (?: (?i) (?= (?<n> (?P<m> [ ] [^ - ^ $ | { } {2} {2,} {1000} \ \d \b \pL \p{Greek} \Q \E \1 \x{41} \Z \z \C [:alpha:] é`.split(
      ' ',
    );
  const patterns = fc.sample(fc.array(fc.constantFrom(...pieces), { maxLength: 6 }), {
    seed: SEED,
    numRuns: IS_THOROUGH ? 2000 : 700,
  });
  const expressions = [...new Set(patterns.map((parts) => parts.join('')))]
    .map(
      (pattern) =>
        `REG_MATCH('aé', '${pattern}') || REG_EXTRACT('éa', '${pattern}', 0) || REG_REPLACE('éa', '${pattern}', '-', 2)`,
    )
    .filter(typeOf);
  const results = await valuesOf(expressions);
  expect(expressions.filter((_, index) => results[index]?.error)).toEqual([]);
  expect(expressions.length).toBeGreaterThan(80);
});

test('a date that is written in a random format is read back, or the format is refused', async () => {
  const pieces =
    'YYYY YYY YY Y RR MM MON MONTH DD DDD D DY DAY J HH24 HH AM A.M. MI SS SSSSS MS US NS FF FF2 X - / % "at" "" \\ 7 |'.split(
      ' ',
    );
  const formats = fc.sample(fc.shuffledSubarray([...pieces, ' ', ' '], { maxLength: 8 }), {
    seed: SEED,
    numRuns: IS_THOROUGH ? 1200 : 300,
  });
  const written = (format) => `TO_CHAR(t, '${format}')`;
  // A weekday is not read, and so comes back right only with a whole date.
  const isDecided = (parts) =>
    parts.includes('J') || !parts.some((part) => /^(D|DY|DAY)$/.test(part));
  const expressions = [...new Set(formats.filter(isDecided).map((parts) => parts.join('')))]
    .map(
      (format) =>
        `TO_CHAR(TO_DATE(${written(format)}, '${format}'), '${format}') = ${written(format)}`,
    )
    .filter(typeOf);
  const results = await evaluateOnRows(expressions, 't TIMESTAMP', [
    ['2024-11-03 15:04:05.123456'],
  ]);
  expect(expressions.filter((_, index) => results[index][0] !== '1')).toEqual([]);
  expect(expressions.length).toBeGreaterThan(50);
});

test.each([
  ['nested calls', (inner) => `ROUND(${inner} + 0.5)`, 99, '1', '100'],
  ['nested IIFs that can fail', (inner) => `IIF(1 / 2 > 1, 1 / 0, ${inner})`, 190, '7', '7'],
  ['nested text', (inner) => `REVERSE(SUBSTR(${inner}, -5))`, 99, "'abc'", 'cba'],
  ['a long sum', (inner) => `${inner} + 1e0`, 198, '0', '198'],
  ['a long list', (inner) => `${inner} OR 1 / 0`, IS_THOROUGH ? 3000 : 1200, '1', '1'],
])('%s up to the limit compile and run', async (_, wrap, depth, core, expected) => {
  const text = Array.from({ length: depth }).reduce(wrap, core);
  expect(await valuesOf([text])).toEqual([expected]);
});
