import { FUNCTIONS } from '@rowloom/expression';
import { setUnconnected, userFunctionOf } from '@rowloom/mapping';
import { SOME_DATABASES, SQLITE } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { expectValues } from './evaluation.ts';
import { Bench, insert, lines } from './support.ts';

async function benchOn(kind) {
  const bench = await Bench.on(kind);
  await bench.src.exec(`CREATE TABLE emp (id INTEGER, dept INTEGER, old INTEGER, code TEXT);
    ${insert('emp', [
      [1, 10, 20, '5'],
      [2, 20, 99, 'x'],
      [3, 30, null, null],
      [4, 99, 10, '0'],
    ])}`);
  await bench.dwh.exec(`CREATE TABLE dept (deptno INTEGER, dname TEXT, parent INTEGER);
    ${insert('dept', [
      [10, 'SALES', 20],
      [20, 'RESEARCH', 10],
      [30, 'A', 10],
      [30, 'B', 10],
      [null, null, 20],
    ])}
    CREATE TABLE result (id INTEGER, a TEXT)`);
  await bench.source('src', 'emp');
  return bench;
}

async function unconnected(bench, name, returns, settings = {}) {
  const conditions = [{ column: 'lkp_deptno', operator: '=', input: 'wanted' }];
  const node = await bench.lookup(name, 'dept', {
    conditions,
    inputs: [{ name: 'wanted' }],
    ...settings,
  });
  setUnconnected(bench.mapping, node, true);
  node.returns = returns;
}

describe.each(SOME_DATABASES)('an unconnected lookup in $name', (kind) => {
  test.skipIf(!kind.available)('is read once, and answers each call', async () => {
    const bench = await benchOn(kind);
    await unconnected(bench, 'names', 'lkp_dname', { onMultiple: 'last' });
    await unconnected(bench, 'parents', 'lkp_parent', { onMultiple: 'any' });
    bench.expression(
      'exp',
      { a: ":LKP.names(dept) || '/' || :lkp.NAMES(old) || '/' || :LKP.names(:LKP.parents(dept))" },
      'src',
    );
    await bench.target('tgt', 'result', {}, 'exp');
    const { queries } = await bench.run();
    expect(await lines(bench.dwh, 'SELECT a FROM result ORDER BY id')).toEqual([
      'SALES/RESEARCH/RESEARCH',
      'RESEARCH//SALES',
      'B//SALES',
      '/SALES/',
    ]);
    expect(queries.map(({ node }) => node).sort()).toEqual(['names', 'parents', 'src']);
  });
});

test('a lookup that matches several rows is an error only in a branch that is taken', async () => {
  const bench = await benchOn(SQLITE);
  await unconnected(bench, 'names', 'lkp_dname');
  bench.expression('taken', { a: ':LKP.names(dept)' }, 'src');
  bench.expression('skipped', { a: "IIF(dept = 30, 'many', :LKP.names(dept))" }, 'src');
  bench.add('filter', 'known', { condition: 'dept != 30 AND NOT ISNULL(:LKP.names(dept))' }, 'src');
  expect(await bench.values('taken', 'a')).toEqual([
    'SALES',
    'RESEARCH',
    "taken.a: '30' matches more than one row of dept",
    '',
  ]);
  expect(await bench.values('skipped', 'a')).toEqual(['SALES', 'RESEARCH', 'many', '']);
  expect(await bench.values('known', 'id')).toEqual(['1', '2']);
});

test('an argument is compared as it is, and not rounded to its column', async () => {
  const bench = await benchOn(SQLITE);
  await unconnected(bench, 'names', 'lkp_dname', { onMultiple: 'first' });
  bench.expression('exp', { a: ':LKP.names(dept + 0.2)', b: ':LKP.names(TO_CHAR(dept))' }, 'src');
  expect(await bench.values('exp', 'a', 'b')).toEqual(['|SALES', '|RESEARCH', '|A', '|']);
});

test.each([
  ['=', 'IIF(v = 0, 10, :LKP.next(v))', ['10', '20', '10', '20']],
  ['>', ':LKP.next(v)', ['20', '10', '10', '10']],
])('a variable can look up its own past, by %s', async (operator, expression, expected) => {
  const bench = await benchOn(SQLITE);
  const conditions = [{ column: 'lkp_deptno', operator, input: 'wanted' }];
  await unconnected(bench, 'next', 'lkp_parent', { onMultiple: 'first', conditions });
  bench.expression('exp', { a: 'v' }, 'src').variables = [
    { name: 'v', type: 'integer', expression },
  ];
  expect(await bench.values('exp', 'a')).toEqual(expected);
});

test('LOOKUP searches the table of a target as it was before the run', async () => {
  const bench = await benchOn(SQLITE);
  const [example, value] = FUNCTIONS.LOOKUP.example;
  bench.expression(
    'exp',
    { dname: `${example} || LOOKUP(:TD.tgt.dname, :TD.tgt.deptno, dept, :TD.tgt.parent, old)` },
    'src',
  );
  await bench.target('tgt', 'dept', {}, 'exp');
  await bench.run();
  expect((await lines(bench.dwh, 'SELECT dname FROM dept')).slice(5)).toEqual([
    `${value}SALES`,
    value,
    value,
    value,
  ]);
});

function define(name, parameters, expression) {
  const list = Object.entries(parameters).map(([parameter, type]) => ({ name: parameter, type }));
  return userFunctionOf(name, { parameters: list, expression });
}

test('user-defined functions are written out at each call', () =>
  expectValues(
    [
      [":UDF.tidy('  ann ')", 'Ann'],
      [":udf.GREET(' bo', NULL)", 'Hello Bo'],
      [':UDF.share(1, 4) + :UDF.share(1, 0)', '0.25'],
      [':UDF.share(1 / 0, 0)', '0'],
      [":UDF.year_of('2024|03', 'YYYY|MM')", '2024'],
      [':UDF.chance() = :UDF.chance()', '0'],
      [
        ":UDF.greet('a', 'too long')",
        { error: "'too long' is longer than the 3 characters of string(3)" },
      ],
      [':UDF.tidy(5)', { error: 'The text of :UDF.tidy must be text, but this is a number.' }],
      [':UDF.tidi(5)', { error: 'The project has no function tidi. Did you mean tidy?' }],
      [
        ':UDF.ping(1)',
        { error: 'In :UDF.ping: A function cannot call itself: ping → pong → ping.' },
      ],
      [':UDF.broken()', { error: 'In :UDF.broken: There is no port nothing.' }],
      [':UDF.d9(1)', { error: expect.stringContaining('has over 20,000 parts') }],
    ],
    [
      define('tidy', { text: 'string' }, 'INITCAP(LTRIM(RTRIM(text)))'),
      define('greet', { who: 'string', mark: 'string(3)' }, "'Hello ' || :UDF.tidy(who) || mark"),
      define('share', { part: 'decimal', whole: 'decimal' }, 'IIF(whole = 0, 0, part / whole)'),
      define(
        'year_of',
        { text: 'string', format: 'string' },
        "GET_DATE_PART(TO_DATE(text, format), 'YYYY')",
      ),
      define('chance', {}, 'RAND()'),
      define('ping', { n: 'integer' }, ':UDF.pong(n)'),
      define('pong', { n: 'integer' }, ':UDF.ping(n)'),
      define('broken', {}, 'nothing'),
      define('d0', { n: 'double' }, 'n'),
      ...[1, 2, 3, 4, 5, 6, 7, 8, 9].map((at) =>
        define(
          `d${at}`,
          { n: 'double' },
          Array(9)
            .fill(`:UDF.d${at - 1}(n)`)
            .join(' + '),
        ),
      ),
    ],
  ));

describe('default values', () => {
  const outputsOf = async (outputs) => {
    const bench = await benchOn(SQLITE);
    bench.add(
      'expression',
      'exp',
      { outputs: [{ name: 'a', type: 'integer', ...outputs }] },
      'src',
    );
    return bench.values('exp', 'a');
  };

  test('of an output take the place of an error, and not of NULL', async () => {
    expect(await outputsOf({ expression: 'code', default: '-1' })).toEqual(['5', '-1', '', '0']);
    expect(
      await outputsOf({ expression: "IIF(id = 1, ERROR('no'), id)", default: 'NULL' }),
    ).toEqual(['', '2', '3', '4']);
  });

  test('of an output let ABORT through', async () =>
    expect(
      (await outputsOf({ expression: "IIF(id = 1, ABORT('stop'))", default: '-1' })).slice(0, 2),
    ).toEqual(['exp.a: stop', '0']));

  test('of ERROR keep the cause, and add their message', async () => {
    const cause = "exp.a: 'x' is not a valid integer";
    expect(
      (await outputsOf({ expression: 'code', default: "ERROR('transformation error')" }))[1],
    ).toBe(cause);
    expect((await outputsOf({ expression: 'code', default: "ABORT('bad code')" }))[1]).toBe(
      `${cause} (bad code)`,
    );
  });

  test('of an input take the place of NULL, and may refuse it', async () => {
    const bench = await benchOn(SQLITE);
    const { inputs } = bench.expression('exp', { a: 'old + 1', b: 'spare' }, 'src');
    inputs.find(({ name }) => name === 'old').default = '-1';
    inputs.push({ name: 'spare', type: 'string', default: "'none'" });
    bench.expression('strict', {}, 'src').inputs.find(({ name }) => name === 'code').default =
      "ERROR('no code')";
    expect(await bench.values('exp', 'old', 'a', 'b')).toEqual([
      '20|21|none',
      '99|100|none',
      '-1|0|none',
      '10|11|none',
    ]);
    expect(await bench.values('strict', 'id')).toEqual(['1', '2', 'strict.code: no code', '4']);
  });

  test("of a lookup's column are for rows with no match, and not for a stored NULL", async () => {
    const bench = await benchOn(SQLITE);
    const conditions = [{ column: 'lkp_deptno', operator: '=', input: 'old' }];
    const { columns } = await bench.lookup('lkp', 'dept', { conditions }, 'src');
    columns.find(({ name }) => name === 'lkp_dname').default = "'unknown'";
    expect(await bench.values('lkp', 'lkp_dname')).toEqual(['RESEARCH', 'unknown', '', 'SALES']);
  });
});

test('parameters and system variables have their values, and a quote in one stays text', async () => {
  const bench = await benchOn(SQLITE);
  bench.mapping.parameters = [
    { name: 'LIMIT', type: 'integer', value: '2' },
    { name: 'Note', type: 'string', value: "it's'); --" },
    { name: 'MASK', type: 'string', value: 'YYYY' },
  ];
  const a =
    'IIF(id <= $$limit, $$NOTE, TO_CHAR(WORKFLOWSTARTTIME, $$MASK) || $PMMappingName || $PMWorkflowRunId || $PMsrc@TableName)';
  bench.expression('exp', { a }, 'src');
  await bench.target('tgt', 'result', {}, 'exp');
  await bench.run({ facts: { runId: '#7', startedAt: '2001-01-01T00:00:00Z' } });
  expect(await lines(bench.dwh, 'SELECT DISTINCT a FROM result ORDER BY id')).toEqual([
    "it's'); --",
    '2001test#7emp',
  ]);
});

test('a random value is the same wherever the row goes', async () => {
  const bench = await benchOn(SQLITE);
  await bench.dwh.exec('CREATE TABLE copy (id INTEGER, a TEXT)');
  bench.expression('exp', { a: "UUID_UNPARSE(UUID4()) || ' ' || RAND()" }, 'src');
  for (const table of ['result', 'copy']) await bench.target(table, table, {}, 'exp');
  await bench.run();
  const written = await lines(bench.dwh, 'SELECT a FROM result');
  expect(new Set(written).size).toBe(4);
  expect(await lines(bench.dwh, 'SELECT a FROM copy')).toEqual(written);
});
