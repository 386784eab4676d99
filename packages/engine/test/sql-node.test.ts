import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { typeOf } from '@rowloom/mapping';
import { SQLITE, temporaryFolder } from '@rowloom/testing';
import { expect, test } from 'vitest';
import { describeUserQuery } from '../src/index.ts';
import { created, staff } from './staff.ts';
import { Bench, lines } from './support.ts';

function query(bench, text, ports, tables = ['emp', 'dept']) {
  const groups = tables.map((name) => ({ name, inputs: [] }));
  const node = bench.add('sql', 'sql', {
    query: text,
    groups,
    ports: Object.entries(ports).map(([name, type]) => ({ name, type })),
  });
  for (const table of tables) bench.wire(table, `sql.${table}`);
  return node;
}

test('a query joins its inputs, in its own order, and a parameter stays a value', async () => {
  const bench = await staff();
  bench.mapping.parameters = [
    { name: 'NOTE', type: 'string', value: "it's'); DROP TABLE emp; --" },
  ];
  const text = `SELECT city, string_agg(name, '+') AS "all names", sum(sal) AS total, $$NOTE AS note
    FROM emp JOIN dept USING (dept) GROUP BY ALL ORDER BY city DESC; -- done`;
  query(bench, text, {
    CITY: 'string',
    all_names: 'string',
    total: 'decimal(9,2)',
    note: 'string',
  });
  created(bench, 'sql');
  await bench.run();
  expect(await lines(bench.dwh, 'SELECT * FROM result')).toEqual([
    "Rome|ann+cy|4000|it's'); DROP TABLE emp; --",
    "Oslo|Bob||it's'); DROP TABLE emp; --",
  ]);
});

test('every type goes in and comes out unchanged, under the type that describing gives', async () => {
  const values = {
    string: ['\ufeffa\n"😀', '', null],
    integer: ['-2147483648'],
    bigint: ['9223372036854775807'],
    'decimal(38,9)': [`${'9'.repeat(29)}.000000001`],
    double: ['0.1', '1e-300'],
    boolean: ['1'],
    date: ['0001-01-01'],
    timestamp: ['9999-12-31 23:59:59.999999'],
    binary: ['\\x00ff'],
  };
  const bench = await Bench.on(SQLITE);
  await bench.src.exec('CREATE TABLE t (x TEXT)');
  const source = await bench.source('t', 't');
  const node = query(bench, 'FROM t', {}, ['t']);
  for (const [type, texts] of Object.entries(values)) {
    const literals = texts.map((text) =>
      text === null ? '(NULL)' : type === 'binary' ? "(x'00ff')" : `('${text}')`,
    );
    await bench.src.exec(
      `DROP TABLE t; CREATE TABLE t (x ${type === 'binary' ? 'BLOB' : 'TEXT'}); INSERT INTO t VALUES ${literals}`,
    );
    Object.assign(source.columns[0], { type, stored: type === 'binary' ? type : 'string' });
    const tables = [{ name: 't', columns: [{ name: 'x', type: typeOf(type) }] }];
    node.ports = await describeUserQuery({ text: node.query, tables, scratch: temporaryFolder() });
    expect(node.ports).toEqual([{ name: 'x', type }]);
    const [before, after] = (await bench.previewAll(['t', 'sql'])).nodes.map(({ rows }) =>
      rows.map((row) => row.error ?? row.values[0]),
    );
    expect([before, after]).toEqual([texts, texts]);
  }
});

test('truth fits a port for a number, and a PIVOT that lists its values runs', async () => {
  const bench = await staff();
  const text =
    'SELECT "20_s" > 2000 AS n FROM (PIVOT emp ON dept IN (20) USING sum(sal) AS s) ORDER BY id';
  query(bench, text, { n: 'integer' });
  expect(await bench.values('sql', 'n')).toEqual(['1', '', '0', '']);
});

test.each([
  ['SELECT 1.5 AS n', "Row 1 of sql, at sql.n: '1.5' is not a valid integer."],
  ['SELECT 1 AS m', 'The query has no column n. Did you mean m? Read its columns again.'],
  ['SELECT nam AS n FROM emp', /^The query failed. Binder Error: .*"nam".*"name"/],
  ['FROM enum', /Table with name enum does not exist!$/],
  ['SELEC 1', /^The query failed. Parser Error/],
  ['SELECT CAST(name AS INTEGER) AS n FROM emp', /^The query failed. Conversion Error: .*'ann'/],
  ['SELECT 1 AS n; SELECT 2', 'The query must be one SELECT.'],
  ['PIVOT emp ON dept USING sum(sal)', /A PIVOT must list its values/],
  ['CREATE TABLE t AS SELECT 1 AS n', 'The query must be one SELECT.'],
])('%s fails with its cause', async (text, message) => {
  const bench = await staff();
  query(bench, text, { n: 'integer' });
  created(bench, 'sql');
  expect((await bench.attempt()).error).toMatchObject({
    node: 'sql',
    message: typeof message === 'string' ? message : expect.stringMatching(message),
  });
});

test('a query sees its own inputs, and no other rows or files', async () => {
  const bench = await staff();
  const node = query(bench, '', { n: 'string' }, ['dept']);
  bench.add('target', 'copy', { connection: 'dwh', table: 'copy' }, 'emp');
  created(bench, 'sql');
  const [scratch, folder] = [temporaryFolder(), temporaryFolder()];
  for (const place of [scratch, folder]) writeFileSync(join(place, 'other.csv'), 'n\nprivate\n');
  for (const text of [
    `SELECT n FROM '${join(folder, 'other.csv')}'`,
    `SELECT content AS n FROM read_text('${join(scratch, 'other.csv')}')`,
    `SELECT file AS n FROM glob('${join(scratch, '*', '*')}')`,
    `SELECT file AS n FROM glob('${join(folder, '*')}')`,
    `ATTACH '${join(folder, 'new.db')}'`,
    `COPY dept TO '${join(folder, 'new.db')}'`,
    'SET enable_external_access = true',
  ]) {
    node.query = text;
    expect((await bench.attempt({ scratch })).error?.message, text).toMatch(
      /Permission Error|must be one SELECT/,
    );
  }
  expect(existsSync(join(folder, 'new.db'))).toBe(false);
  node.query = 'SELECT table_name AS n FROM information_schema.tables ORDER BY 1';
  expect(await bench.values('sql', 'n')).toEqual(['dept', 'rowloom result']);
});
