import { FUNCTIONS } from '@rowloom/expression';
import { layerOf } from '@rowloom/mapping';
import { SOME_DATABASES, SQLITE } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { Bench, insert, lines } from './support.ts';

const VARIABLES = [
  { name: 'HIGHEST', type: 'integer', aggregation: 'max' },
  { name: 'LOWEST', type: 'integer', aggregation: 'min' },
  { name: 'ROWS', type: 'integer', aggregation: 'count' },
];

/** Writes the results of some expressions for each value of n. */
async function setting(kind, expressions, values, { parameters = VARIABLES, flag } = {}) {
  const bench = await Bench.on(kind);
  const names = expressions.map((_, index) => `r${index}`);
  await bench.src.exec(
    `CREATE TABLE t (id INTEGER, n INTEGER); ${insert(
      't',
      values.map((n, id) => [id, n]),
    )}`,
  );
  await bench.dwh.exec(
    `CREATE TABLE o (id INTEGER, ${names.map((name) => `${name} TEXT`).join(', ')})`,
  );
  bench.mapping.parameters = parameters;
  await bench.source('src', 't');
  if (flag) bench.add('updateStrategy', 'upd', { expression: flag }, 'src');
  const outputs = Object.fromEntries(names.map((name, index) => [name, expressions[index]]));
  bench.expression('exp', outputs, flag ? 'upd' : 'src');
  await bench.target('tgt', 'o', { key: flag && ['id'] }, 'exp');
  return bench;
}

function saved({ state }) {
  return Object.fromEntries(state.map(({ label, after }) => [label.slice(2), after]));
}

const ALL = [
  'SETMAXVARIABLE($$HIGHEST, n)',
  'SETMINVARIABLE($$LOWEST, n)',
  'SETCOUNTVARIABLE($$ROWS)',
];

for (const kind of SOME_DATABASES) {
  describe.skipIf(!kind.available)(`variables on ${kind.name}`, () => {
    test('each row has the value so far, and the next run starts from the last', async () => {
      const bench = await setting(kind, [...ALL, '$$HIGHEST'], [4, null, -2, 9, 5]);
      expect(saved(await bench.run())).toEqual({ HIGHEST: '9', LOWEST: '-2', ROWS: '5' });
      await bench.src.exec('DELETE FROM t; INSERT INTO t VALUES (5, 3), (6, 12)');
      expect(saved(await bench.run())).toEqual({ HIGHEST: '12', LOWEST: '-2', ROWS: '7' });
      expect(await lines(bench.dwh, 'SELECT r0, r1, r2, r3 FROM o ORDER BY id')).toEqual([
        '4|0|1|0',
        '4|0|2|0',
        '4|-2|3|0',
        '9|-2|4|0',
        '9|-2|5|0',
        '9|-2|6|9',
        '12|-2|7|9',
      ]);
      await bench.src.exec('DELETE FROM t');
      expect(saved(await bench.run())).toEqual({ HIGHEST: '12', LOWEST: '-2', ROWS: '7' });
    });

    test('a failed run and a preview save nothing', async () => {
      const bench = await setting(kind, ALL, [4]);
      await bench.run();
      await bench.src.exec('UPDATE t SET n = 50');
      await bench.attempt({}, { beforeCommit: () => Promise.reject(new Error('stopped')) });
      expect(await bench.values('exp', 'r0', 'r2')).toEqual(['50|2']);
      expect((await bench.run()).state.map(({ before }) => before)).toEqual(['4', '0', '1']);
    });
  });
}

test("the catalogue's examples of the functions that set variables hold", async () => {
  const examples = Object.entries(FUNCTIONS)
    .filter(([name]) => name.endsWith('VARIABLE'))
    .map(([, { example }]) => example);
  const bench = await setting(
    SQLITE,
    examples.map(([text]) => text),
    [1],
  );
  await bench.run();
  expect(await bench.dwh.rows('SELECT r0, r1, r2, r3 FROM o')).toEqual([
    examples.map(([, value]) => value),
  ]);
});

test('SETVARIABLE gives the latest value, and saves the last unless the start is greater', async () => {
  const bench = await setting(SQLITE, ['SETVARIABLE($$HIGHEST, n)'], [8, null, 3, null]);
  expect(saved(await bench.run()).HIGHEST).toBe('3');
  expect(await lines(bench.dwh, 'SELECT r0 FROM o ORDER BY id')).toEqual(['8', '8', '3', '3']);
  await bench.src.exec('UPDATE t SET n = 1');
  expect(saved(await bench.run()).HIGHEST).toBe('3');
});

test('a row counts by its flag', async () => {
  const flag = 'DECODE(n, 50, DD_UPDATE, -60, DD_DELETE, 70, DD_REJECT, DD_INSERT)';
  const parameters = [...VARIABLES, { name: 'LAST', type: 'integer', aggregation: 'max' }];
  const expressions = [...ALL, 'SETVARIABLE($$LAST, n)'];
  const bench = await setting(SQLITE, expressions, [1, 2, 3, 50, -60, 70], { flag, parameters });
  expect(saved(await bench.run())).toEqual({ HIGHEST: '3', LOWEST: '0', ROWS: '2', LAST: '50' });
});

test('a call in a branch counts only the rows that take the branch', async () => {
  const bench = await setting(
    SQLITE,
    ['IIF(n < 10, SETMAXVARIABLE($$HIGHEST, n), -1)', 'IIF(n < 10, 0, SETCOUNTVARIABLE($$ROWS))'],
    [4, 40, 7, 70],
  );
  expect(saved(await bench.run())).toMatchObject({ HIGHEST: '7', ROWS: '2' });
  expect(await lines(bench.dwh, 'SELECT r0, r1 FROM o ORDER BY id')).toEqual([
    '4|0',
    '-1|1',
    '7|0',
    '-1|2',
  ]);
});

test('times, decimals and text are saved exactly', async () => {
  const parameters = [
    { name: 'SEEN', type: 'timestamp', aggregation: 'max' },
    { name: 'PRICE', type: 'decimal(30,4)', aggregation: 'max' },
    { name: 'WORD', type: 'string', aggregation: 'max' },
  ];
  const expressions = [
    "SETMAXVARIABLE($$SEEN, ADD_TO_DATE(TO_DATE('2025-01-01', 'YYYY-MM-DD'), 'US', n))",
    'SETMAXVARIABLE($$PRICE, 12345678901234567890.0001 + n)',
    "SETMAXVARIABLE($$WORD, 'O' || CHR(39) || '$' || '$SEEN' || n)",
  ];
  const bench = await setting(SQLITE, expressions, [7], { parameters });
  const values = {
    SEEN: '2025-01-01 00:00:00.000007',
    PRICE: '12345678901234567897.0001',
    WORD: "O'$$SEEN7",
  };
  expect(saved(await bench.run())).toEqual(values);
  await bench.src.exec('UPDATE t SET n = 1');
  expect(saved(await bench.run())).toEqual(values);
});

test("a run's own value beats the saved one, and a task's only serves until one is saved", async () => {
  const bench = await setting(SQLITE, ALL, [4]);
  const task = layerOf('the task', { HIGHEST: '20' });
  expect(saved(await bench.run({ layers: [task] })).HIGHEST).toBe('20');
  expect(saved(await bench.run({ layers: [layerOf('the task', { HIGHEST: '30' })] })).HIGHEST).toBe(
    '20',
  );
  const run = { ...layerOf('the run', { HIGHEST: '1' }, 'caller'), beatsSaved: true };
  expect(saved(await bench.run({ layers: [run, task] })).HIGHEST).toBe('4');
});
