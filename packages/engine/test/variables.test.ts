import { analyse } from '@rowloom/mapping';
import { IS_THOROUGH, SQLITE } from '@rowloom/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Bench, insert, lines } from './support.ts';

const COLUMNS = 'k TEXT, n INTEGER, d DECIMAL(7,2), s TEXT';

async function benchWith(rows, columns = COLUMNS) {
  const bench = await Bench.on(SQLITE);
  await bench.src.exec(`CREATE TABLE t (${columns}); ${insert('t', rows)}`);
  await bench.source('src', 't');
  return bench;
}

/** Adds an Expression with variables written as `name type = expression`, and an output for each. */
function withVariables(bench, node, texts) {
  const variables = texts.map((text) => {
    const [, name, type, expression] = /^(\w+) ?(\S+)? = (.*)$/.exec(text);
    return { name, type, expression };
  });
  const outputs = variables.map(({ name }) => ({ name: `o_${name}`, expression: name }));
  return bench.add('expression', node, { variables, outputs }, 'src');
}

function isRecursive(bench, name) {
  return analyse(bench.mapping).diagnostics.some(
    ({ node, code }) => node === name && code === 'row-by-row',
  );
}

async function lastOf(texts, rows) {
  const bench = await benchWith(rows);
  const { outputs } = withVariables(bench, 'exp', texts);
  return bench.values('exp', outputs.at(-1).name);
}

const ROWS = [
  ['a', 1, '1.50', 'x'],
  ['a', 2, '2.25', null],
  ['b', 3, null, 'y'],
  ['b', 0, '4.00', 'z'],
  ['c', 5, '5.00', null],
];

test.each([
  ['reads those above it in this row', ['a = n + 1', 'b = a * 2'], ['4', '6', '8', '2', '12']],
  ['reads those below it in the row before', ['a = b', 'b = k', 'c = a'], ['', 'a', 'a', 'b', 'b']],
  ['can look two rows back', ['a = b', 'b = c', 'c = n', 'e = a'], ['0', '0', '1', '2', '3']],
  ['counts', ['v integer = v + 1'], ['1', '2', '3', '4', '5']],
  [
    'counts within groups',
    ['v integer = IIF(k = p, v + 1, 1)', 'p = k', 'r = v'],
    ['1', '2', '1', '2', '1'],
  ],
  ['stays NULL once NULL is added', ['v decimal(9,2) = v + d'], ['1.50', '3.75', '', '', '']],
  ['carries a value forward', ['v string = IIF(ISNULL(s), v, s)'], ['x', 'x', 'y', 'z', 'z']],
  ['gathers text', ["v string = v || s || ';'"], ['x;', 'x;;', 'x;;y;', 'x;;y;z;', 'x;;y;z;;']],
  [
    'starts at the year 1',
    ["v date = ADD_TO_DATE(v, 'MM', 1)"],
    [2, 3, 4, 5, 6].map((month) => `0001-0${month}-01`),
  ],
  ['may do anything with its past', ['v bigint = v * 2 + n'], ['1', '4', '11', '22', '49']],
  [
    'may depend on another that depends on it',
    ['a bigint = b + 1', 'b bigint = a + b'],
    ['1', '3', '7', '15', '31'],
  ],
  [
    'keeps its value over a row that it fails on',
    ['v decimal(9,2) = v + ROUND(30 / n, 2)'],
    ['30.00', '45.00', '55.00', "exp.v: '0' causes a division by zero", '61.00'],
  ],
])('a variable %s', async (_, texts, expected) =>
  expect(await lastOf(texts, ROWS)).toEqual(expected),
);

/** The usual patterns, each with the variable that carries it called v. */
const PATTERNS = [
  ['b = v', 'v decimal(7,2) = d'],
  ['b = v', 'v decimal(9,2) = 6 / n'],
  ['v bigint = v + 1'],
  ['v integer = IIF(v = 0 OR ISNULL(v), 1, v + 1)'],
  ['b = v', 'v integer = IIF(k = p, v + 1, 1)', 'p = k'],
  ['v decimal(12,2) = IIF(IS_DISTINCT(k, p), d, v + d)', 'p = k'],
  ["v decimal(12,2) = IIF(k = 'a', 0, v) - ROUND(d / n, 2) + 1"],
  ["v decimal(12,1) = DECODE(k, 'a', d, 'b', v + n, 'c', v)"],
  ["v double = IIF(k = 'a', 0, 1 + v)"],
  ['v decimal(12,2) = IIF(n = 0, 0, p + NVL(d, 0))', 'p decimal(14,2) = v'],
  ['p = v', 'v bigint = IIF(ISNULL(n), p, p + n)'],
  ['b = v', "v string(2) = IIF(k = 'a', s || s || s, v)"],
  ['v decimal(7,2) = COALESCE(d, 1.0 / n, v)'],
  ["v string = IIF(k = p, v || ',' || s, s)", 'p = k'],
  ["v string = IIF(k = 'a', NULL, v) || IIF(n = 0, ERROR('zero'), s)"],
];

test.each(PATTERNS.map((texts) => [texts.join('; '), texts]))(
  'windows give what recursion does for %s',
  async (_, texts) => {
    const value = (...values) => fc.constantFrom(null, ...values);
    const row = fc.tuple(
      value('a', 'b', 'b', 'c'),
      value(0, 1, -3, 7, 'bad'),
      value('0.05', '-1.25', '99.99', '3'),
      value('', 'x', 'yz'),
    );
    const tables = fc.sample(fc.array(row, { maxLength: 120, size: 'max' }), {
      seed: 6,
      numRuns: 4,
    });
    for (const rows of IS_THOROUGH ? tables : [tables.flat()]) {
      const bench = await benchWith(rows);
      // The same value, by a way that reads the past in every row and that no window form covers.
      const disguised = texts.map((text) =>
        text.replace(/^(v \S+) = (.*)/, '$1 = CHOOSE(1, $2, v)'),
      );
      const restarting = texts.map((text) => text.replace(/^(v \S+) = (.*)/, '$1 = CHOOSE(1, $2)'));
      const forms = { windows: texts, recursion: disguised, restarting };
      for (const [name, form] of Object.entries(forms)) withVariables(bench, name, form);
      expect([isRecursive(bench, 'windows'), isRecursive(bench, 'recursion')]).toEqual([
        false,
        true,
      ]);
      const [windows, ...others] = (await bench.previewAll(Object.keys(forms))).nodes.map((node) =>
        node.rows.map(({ error, values }) => error?.replace(node.node, '') ?? values),
      );
      expect(windows).toHaveLength(rows.length);
      expect(others).toEqual([windows, windows]);
    }
  },
);

test('a sum of doubles is added up in the order of the rows', async () => {
  const values = fc
    .sample(fc.double({ min: -1e6, max: 1e6, noNaN: true }), { seed: 7, numRuns: 500 })
    .map((one) => one + 0.1);
  const bench = await benchWith(
    values.map((one, index) => [index % 97 === 0 ? 1 : 0, one]),
    'starts INTEGER, f REAL',
  );
  withVariables(bench, 'exp', ['v double = IIF(starts, f, v + f)']);
  let total = 0;
  const expected = (await bench.values('exp', 'f')).map(
    (one, index) => (total = Number(one) + (index % 97 === 0 ? 0 : total)),
  );
  expect((await bench.values('exp', 'o_v')).map(Number)).toEqual(expected);
});

test.each([
  ['v smallint = v + n * 10000', "exp.v: '60000' does not fit smallint"],
  ['v string(2) = v || k', "exp.v: 'aab' is longer than the 2 characters of string(2)"],
])('%s fails on the row that outgrows it', async (text, message) => {
  expect((await lastOf([text], ROWS))[2]).toBe(message);
});

test('text that doubles in each row is refused before it fills the memory', async () => {
  const values = await lastOf(
    ["v string = v || v || 'x'", 'size = LENGTH(v)'],
    Array(60).fill(ROWS[0]),
  );
  expect(values.slice(12, 14)).toEqual([
    '8191',
    expect.stringContaining('longer than the 10,000 characters'),
  ]);
});

test('a variable fails its row although nothing reads it', async () => {
  const bench = await benchWith(ROWS);
  await bench.dwh.exec('CREATE TABLE u (k TEXT)');
  withVariables(bench, 'exp', ["guard = IIF(n = 0, ABORT('no amount for ' || k))"]);
  await bench.target('tgt', 'u', {}, 'exp');
  expect((await bench.attempt()).error).toMatchObject({
    code: 'aborted',
    message: 'Row 4 of src, at exp.guard: no amount for b.',
  });
});

test.each([
  [
    'in a chain',
    'v0 = n',
    (at) => `v${at} decimal(12,2) = v${at - 1} + 2 / n`,
    ['999.00', '501.00'],
  ],
  [
    'in one cycle',
    'v0 integer = v499 + n',
    (at) => `v${at} integer = v${at - 1} + 1`,
    ['500', '1001'],
  ],
])('500 variables %s run', async (_, first, next, expected) => {
  const bench = await benchWith(ROWS.slice(0, 2));
  await bench.dwh.exec('CREATE TABLE u (o_v499 TEXT)');
  withVariables(
    bench,
    'exp',
    Array.from({ length: 500 }, (_, at) => (at ? next(at) : first)),
  );
  await bench.target('tgt', 'u', {}, 'exp');
  await bench.run();
  expect(await lines(bench.dwh, 'SELECT * FROM u')).toEqual(expected);
});
