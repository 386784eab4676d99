import { FUNCTION_GROUPS } from '@rowloom/expression';
import { SQLITE } from '@rowloom/testing';
import { expect, test } from 'vitest';
import { aggregator, created, staff } from './staff.ts';
import { Bench, insert, lines } from './support.ts';

const NAMES = Object.keys(FUNCTION_GROUPS.Aggregates);

async function results(bench, groupBy, expressions, from = undefined) {
  const outputs = Object.fromEntries(expressions.map((text, at) => [`o${at}`, text]));
  aggregator(bench, groupBy, outputs, from);
  return bench.values('agg', ...Object.keys(outputs));
}

/** The aggregates of one column, which is read as a type. */
async function over(type, values, expressions) {
  const bench = await Bench.on(SQLITE);
  await bench.src.exec(
    `CREATE TABLE t (x TEXT); ${insert(
      't',
      values.map((value) => [value]),
    )}`,
  );
  Object.assign((await bench.source('src', 't')).columns[0], { type, stored: 'string' });
  return results(bench, [], expressions, 'src');
}

test("the catalogue's examples hold", async () => {
  const examples = Object.values(FUNCTION_GROUPS.Aggregates).map(({ example }) => example);
  const [row] = await results(
    await staff(),
    [],
    examples.map(([text]) => `${text} + 0e0`),
  );
  expect(row.split('|')).toEqual(examples.map(([, value]) => value));
});

test('groups come in the order of their keys, and other ports are those of the last row', async () => {
  const bench = await staff();
  const outputs = [
    'dept',
    'name',
    'SUM(sal)',
    'COUNT(sal)',
    'SUM(sal, id = 3) / sal',
    'CUME(COUNT(*))',
    'STDDEV(id)',
  ];
  expect(await results(bench, ['dept'], outputs)).toEqual([
    '10|Bob||0||1|0',
    '20|cy|4000.00|2|1|3|1.4142135623730951',
    '|Dee|2000.00|1||4|0',
  ]);
});

test('a mean and a quotient have all the decimal places of their ports', async () => {
  const bench = await Bench.on(SQLITE);
  await bench.src.exec(`CREATE TABLE t (v TEXT); ${insert('t', [[0], [10 ** 15], [10 ** 15]])}`);
  const [column] = (await bench.source('src', 't')).columns;
  Object.assign(column, { type: 'decimal', stored: 'string' });
  const outputs = Object.entries({ mean: 'AVG(v)', share: '-SUM(v) / (MAX(v) * 3)' }).map(
    ([name, expression]) => ({ name, expression, type: 'decimal(38,18)' }),
  );
  bench.add('aggregator', 'agg', { outputs }, 'src');
  expect(await bench.values('agg', 'mean', 'share')).toEqual([
    '666666666666666.666666666666666667|-0.666666666666666667',
  ]);
});

test('an aggregate of aggregates gives one row', async () => {
  expect(
    await results(
      await staff(),
      ['dept'],
      ['MAX(COUNT(*))', 'AVG(SUM(sal))', 'COUNT(MIN(id), MIN(id) > 1)'],
    ),
  ).toEqual(['2|3000|2']);
});

test('variables see each row, and the outputs their last value', async () => {
  const bench = await staff();
  aggregator(bench, ['dept'], { all: 'names', most: 'MAX(LENGTH(names))' }).variables = [
    { name: 'names', type: 'string', expression: 'names || name' },
  ];
  expect(await bench.values('agg', 'all', 'most')).toEqual([
    'annBob|6',
    'annBobcy|8',
    'annBobcyDee|11',
  ]);
});

test.each([
  [
    'decimal(28,2)',
    ['99999999999999999999999999.99', '0.02', '0.01'],
    '100000000000000000000000000.02|33333333333333333333333333.34|0.02|0.012',
  ],
  [
    'bigint',
    ['9223372036854775807', '9223372036854775805'],
    '18446744073709551612|9.223372036854776e+18|9223372036854775806|9223372036854775805',
  ],
  ['decimal(7,2)', ['0.01', '0.02', '0.04', '-1'], '-0.93|-0.2325|0.015|-0.495'],
  ['decimal(3,2)', ['1', '1', '0'], '2.00|0.666666666666666667|1|0.2'],
  ['double', ['1e16', '1', '-1e16', '1'], '1|0.25|1|-5000000000000000'],
  ['boolean', ['true', 'false', 'true'], '2|0.6666666666666666|1|0.2'],
])(
  'the total, mean, median and a percentile of %s values are exact',
  async (type, values, expected) => {
    expect(
      await over(type, values, ['SUM(x)', 'AVG(x)', 'MEDIAN(x)', 'PERCENTILE(x, 30)']),
    ).toEqual([expected]);
  },
);

test.each([
  ['decimal(38,0)', `${'9'.repeat(38)}`],
  ['decimal(36,0)', `${'9'.repeat(36)}`],
  ['decimal(38,37)', `9.${'9'.repeat(37)}`],
  ['decimal(36,18)', `${'9'.repeat(18)}.${'9'.repeat(18)}`],
  ['decimal(28,18)', `${'9'.repeat(10)}.${'9'.repeat(18)}`],
  ['decimal(18,0)', '9'.repeat(18)],
  ['decimal', '9'.repeat(28)],
  ['bigint', '9223372036854775807'],
  ['integer', '2147483647'],
  ['double', '1.7e308'],
  ['real', '3e38'],
])('no aggregate of the greatest and least %s makes the engine fail', async (type, most) => {
  for (const names of [NAMES.slice(0, 3), NAMES.slice(3)]) {
    const calls = names.map((name) => `${name}(x${name === 'PERCENTILE' ? ', 33' : ''})`);
    const [row] = await over(type, [most, most, `-${most}`, null], calls);
    expect(row ?? 'every row is bad').toMatch(
      /^[-\d.e+|]+$|is not a finite number|does not fit decimal|every row is bad/,
    );
  }
});

test('a row on which an argument fails is bad, unless the condition leaves it out', async () => {
  const bench = await staff();
  const node = aggregator(bench, ['dept'], { total: 'SUM(6 / (id - 3))' });
  created(bench, 'agg');
  expect((await bench.attempt()).error.message).toBe(
    "Row 3 of emp (id = 3), at agg.total: '0' causes a division by zero.",
  );
  node.outputs[0].expression = 'SUM(6 / (id - 3), id <> 3)';
  await bench.run();
  expect(await lines(bench.dwh, 'SELECT total FROM result')).toEqual(['-6', '-3', '6']);
});

test('a bad group is named by its key, and each of its rows shows what becomes of it', async () => {
  const bench = await staff();
  aggregator(bench, ['dept'], { odd: '1 / (COUNT(*) - 2)' });
  created(bench, 'agg');
  const cause = "agg.odd: '0' causes a division by zero";
  expect((await bench.attempt()).error.message).toBe(`Row 2 of agg (dept = 20), at ${cause}.`);
  expect(
    (await bench.preview('emp')).rows.map(({ flags, error }) => error ?? flags.join()),
  ).toEqual([cause, 'insert', cause, 'insert']);
});

test('a parameter may give a percentage or a number of rows', async () => {
  const bench = await staff();
  bench.mapping.parameters = [
    { name: 'P', type: 'integer', value: '40' },
    { name: 'N', type: 'decimal(3,0)', value: '1' },
  ];
  expect(await results(bench, [], ['PERCENTILE(sal, $$P)', 'MOVINGSUM(COUNT(*), $$N)'])).toEqual([
    '1600|4',
  ]);
});

test('a total sets a saved variable', async () => {
  const bench = await staff();
  bench.mapping.parameters = [{ name: 'MOST', type: 'bigint', aggregation: 'max', value: '0' }];
  aggregator(bench, ['dept'], { most: 'SETMAXVARIABLE($$MOST, COUNT(*))' });
  created(bench, 'agg');
  expect((await bench.run()).state).toMatchObject([{ label: '$$MOST', after: '2' }]);
});

test('a percentile between the widest exact numbers is exact', async () => {
  const bench = await Bench.on(SQLITE);
  const most = '9'.repeat(36);
  await bench.src.exec(`CREATE TABLE t (n TEXT); INSERT INTO t VALUES ('${most}'), ('-${most}')`);
  Object.assign((await bench.source('t', 't')).columns[0], {
    type: 'decimal(36,0)',
    stored: 'string',
  });
  aggregator(bench, [], { high: 'PERCENTILE(n, 66)' }, 't');
  expect(await bench.values('agg', 'high')).toEqual([`95${'9'.repeat(34)}.04`]);
});
