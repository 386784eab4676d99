import { readFileSync } from 'node:fs';
import { checkExpression, FUNCTIONS } from '@rowloom/expression';
import { SQLITE, sharedFile } from '@rowloom/testing';
import { parseType } from '@rowloom/values';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Bench, insert } from './support.ts';

/** Evaluates each expression in a node of its own, and gives its text or `{ error }` for each row. */
async function evaluate(expressions, columns = 'one INTEGER', rows = [[1]]) {
  const bench = await Bench.on(SQLITE);
  await bench.src.exec(`CREATE TABLE t (${columns}); ${insert('t', rows)}`);
  const results = [];
  for (let start = 0; start < expressions.length; start += 10) {
    bench.mapping = { ...bench.mapping, nodes: [], links: [] };
    await bench.source('src', 't');
    const names = expressions
      .slice(start, start + 10)
      .map((result, index) => bench.expression(`e${index}`, { result }, 'src').name);
    const { nodes } = await bench.previewAll(names);
    for (const node of nodes)
      results.push(
        node.rows.map(({ error, values }) =>
          error ? { error: error.replace(/^\S+ /, '') } : values.at(-1),
        ),
      );
  }
  return results;
}

async function expectValues(cases) {
  const results = await evaluate(cases.map(([expression]) => expression));
  expect(cases.map(([expression], index) => [expression, results[index][0]])).toEqual(cases);
}

test("the catalogue's examples hold", () =>
  expectValues(Object.values(FUNCTIONS).map(({ example }) => example)));

test("NULL follows PowerCenter's rules", () =>
  expectValues([
    ['NULL = NULL', null],
    ['1 + NULL', null],
    ["'a' || NULL", 'a'],
    ['NULL || NULL', null],
    ["ISNULL(NULL || '~')", '0'],
    ['NULL AND FALSE', '0'],
    ['NULL AND TRUE', null],
    ['NULL OR TRUE', '1'],
    ['NOT NULL', null],
    ['IIF(NULL, 1, 2)', '2'],
    ['IIF(0, 5)', '0'],
    ["IIF(0, 'a')", ''],
    ['IIF(0, SYSDATE)', null],
    ['DECODE(NULL, NULL, 1, 2)', '1'],
    ['IN(3, 1, NULL)', '0'],
    ['IN(NULL, 1)', null],
    ['NOT 2 = 1', '0'],
  ]));

test('decimals and 64-bit integers are exact', () =>
  expectValues([
    ['0.1 + 0.2 = 0.3', '1'],
    ['9007199254740993 + 2', '9007199254740995'],
    ['2147483647 + 1', '2147483648'],
    ['9999999999.99 * 9999999999.99', '99999999999800000000.0001'],
    ['12345678901234567890123456.78 - 0.01', '12345678901234567890123456.77'],
    ['7 / 2', '3.5'],
    ['1 / 3', '0.333333333333333333'],
    ['-7 % 3', '-1'],
    ['-9223372036854775808 % -1', '0'],
    ['ROUND(99.5)', '100'],
    ['TRUNC(4.35e0, 2)', '4.35'],
    ['ROUND(1.005e0, 2)', '1.01'],
    ['ROUND(-2.5)', '-3'],
    ["'' || 0.50", '0.5'],
  ]));

test('what cannot be computed is an error of the row, unless its branch is not taken', () =>
  expectValues([
    ['1 / 0', { error: "'0' causes a division by zero" }],
    ['1e0 / 0', { error: "'0' causes a division by zero" }],
    ['5 % 0', { error: "'0' causes a division by zero" }],
    ['1e308 * 10', { error: "'inf' is not a finite number" }],
    ['9223372036854775807 + 1', { error: "'9223372036854775808' does not fit bigint" }],
    [
      "TO_DATE('2023-02-30', 'YYYY-MM-DD')",
      { error: "'2023-02-30' is not a date in the format YYYY-MM-DD" },
    ],
    ["ERROR('no price')", { error: 'no price' }],
    ['ISNULL(1 / 0)', { error: "'0' causes a division by zero" }],
    ['NULL / 0', null],
    ['IIF(1, 5, 1 / 0)', '5'],
    ["DECODE(1, 1, 'a', 1 / 0, 'b', ERROR('x'))", 'a'],
    ['0 AND 1 / 0', '0'],
    ['1 OR 1 / 0', '1'],
  ]));

test('decimal arithmetic agrees with whole-number arithmetic on the digits', async () => {
  const digits = fc.bigInt({ min: -(10n ** 18n) + 1n, max: 10n ** 18n - 1n });
  const pairs = fc.sample(fc.tuple(digits, digits), { seed: 2, numRuns: 300 });
  const text = (units, scale) => {
    const padded = String(units < 0n ? -units : units).padStart(scale + 1, '0');
    return `${units < 0n ? '-' : ''}${padded.slice(0, -scale)}.${padded.slice(-scale)}`;
  };
  const rows = pairs.map(([a, b]) => [text(a, 2), text(b, 5)]);
  expect(
    await evaluate(['a + b', 'a - b', 'a * b'], 'a DECIMAL_TEXT(18,2), b DECIMAL_TEXT(18,5)', rows),
  ).toEqual([
    pairs.map(([a, b]) => text(a * 1000n + b, 5)),
    pairs.map(([a, b]) => text(a * 1000n - b, 5)),
    pairs.map(([a, b]) => text(a * b, 7)),
  ]);
});

test('no expression that passes the checker makes the engine raise, on extreme values', async () => {
  const columns = {
    i: 'bigint',
    d: 'decimal(38,10)',
    w: 'decimal(38,0)',
    p: 'decimal(4,4)',
    f: 'double',
    s: 'string',
    t: 'timestamp',
    b: 'boolean',
  };
  const declared =
    'i INTEGER, d DECIMAL_TEXT(38,10), w DECIMAL_TEXT(38,0), p DECIMAL_TEXT(4,4), f REAL, s TEXT, t TIMESTAMP, b BOOLEAN';
  const nines = '9'.repeat(28);
  const rows = [
    [
      '9223372036854775807',
      `${nines}.9999999999`,
      '9'.repeat(38),
      '0.9999',
      '1.7e308',
      '1e999',
      '9999-12-31 23:59:59.999999',
      1,
    ],
    [
      '-9223372036854775808',
      `-${nines}`,
      `-${'9'.repeat(38)}`,
      '-0.0001',
      '-5e-324',
      '',
      '0001-01-01 00:00:00',
      0,
    ],
    ['0', '0.0000000001', '0', '0', '0', ' 12.5x', 'infinity', 0],
    ['-1', '1.5', '3', '0.5', '2.5', '2024-02-29', '2024-02-29 12:00:00', 1],
    Array(8).fill(null),
  ];
  const atoms = [
    ...Object.keys(columns),
    'NULL',
    '0',
    '-1',
    '2',
    '2147483647',
    '0.5',
    '1e300',
    "''",
    "'MM'",
    "'YYYY'",
    "'HH'",
    "'YYYY-MM-DD'",
    '-3',
    'SYSDATE',
  ];
  const operators = ['+', '-', '*', '/', '%', '||', '=', '<', '<>', 'AND', 'OR'];
  const ports = new Map(
    Object.entries(columns).map(([name, type]) => [
      name.toUpperCase(),
      { name, type: parseType(type) },
    ]),
  );
  const valid = (texts) => [...new Set(texts)].filter((text) => checkExpression(text, ports).typed);
  const combine = (parts, seed, numRuns) => {
    const part = fc.constantFrom(...parts);
    const infix = fc
      .tuple(part, fc.constantFrom(...operators), part)
      .map((three) => `(${three.join(' ')})`);
    const call = fc
      .tuple(
        fc.constantFrom(...Object.keys(FUNCTIONS)),
        fc.array(part, { minLength: 1, maxLength: 3 }),
      )
      .map(([name, args]) => `${name}(${args.join(', ')})`);
    return valid(fc.sample(fc.oneof(infix, call, call, call), { seed, numRuns }));
  };
  const seed = Number(process.env.ROWLOOM_TEST_SEED ?? 3);
  const shallow = combine(atoms, seed, 900);
  const expressions = [...shallow, ...combine([...shallow, ...atoms, ...atoms], seed + 1, 700)];
  const results = await evaluate(expressions, declared, rows);
  expect(expressions.length).toBeGreaterThan(400);
  expect(results.map((values) => values.length)).toEqual(expressions.map(() => rows.length));
});

test('a date that is written in a random format is read back, or the format is refused', async () => {
  const pieces = [
    'YYYY',
    'YY',
    'MM',
    'MON',
    'MONTH',
    'DD',
    'DY',
    'HH24',
    'HH',
    'AM',
    'MI',
    'SS',
    'MS',
    'US',
    '-',
    ' ',
    '%',
    '"at"',
    '""',
    '\\',
    '7',
  ];
  const formats = fc.sample(
    fc.shuffledSubarray(pieces, { maxLength: 8 }).map((parts) => parts.join('')),
    { seed: 8, numRuns: 1200 },
  );
  const written = (format) => `TO_CHAR(t, '${format}')`;
  const roundTrip = (format) =>
    `TO_CHAR(TO_DATE(${written(format)}, '${format}'), '${format}') = ${written(format)}`;
  const ports = new Map([['T', { name: 't', type: parseType('timestamp') }]]);
  const expressions = [...new Set(formats.map(roundTrip))].filter(
    (text) => checkExpression(text, ports).typed,
  );
  const results = await evaluate(expressions, 't TIMESTAMP', [['2024-11-03 15:04:05.123456']]);
  expect(expressions.filter((_, index) => results[index][0] !== '1')).toEqual([]);
  expect(expressions.length).toBeGreaterThan(50);
});

const casesFile = sharedFile('reference/expression-cases.jsonl');

describe.skipIf(!casesFile)('the reference cases in ../shared', () => {
  test('give their expected values, where Rowloom has the function and the date format', async () => {
    const all = readFileSync(casesFile, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const cases = all.filter(
      ({ expr }) =>
        !['unknown-function', 'date-format'].includes(
          checkExpression(expr, new Map()).diagnostic?.code,
        ),
    );
    const results = await evaluate(cases.map(({ expr }) => expr));
    const wrong = cases.filter((one, index) => {
      const [actual] = results[index];
      if (!('expect' in one)) return !actual?.error;
      if (typeof one.expect !== 'number') return actual !== one.expect;
      return !(
        actual !== null && Math.abs(Number(actual) - one.expect) <= Math.abs(one.expect) * 1e-9
      );
    });
    expect(wrong).toEqual([]);
    expect(cases.length).toBeGreaterThan(200);
  });
});
