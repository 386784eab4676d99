import { DUCKDB, SQLITE } from '@rowloom/testing';
import { expect, test } from 'vitest';
import { Bench, lines } from '../support.ts';

test('one DuckDB file can be read and written by one load, in any of its schemas', async () => {
  const bench = new Bench(await DUCKDB.open());
  await bench.src.exec(
    'CREATE SCHEMA mart; CREATE TABLE t (id INTEGER PRIMARY KEY, v TEXT); INSERT INTO t (id) VALUES (1)',
  );
  await bench.template('scd2', 't', 'dim', { createTarget: true });
  for (const node of bench.mapping.nodes) if (node.table === 'dim') node.schema = 'mart';
  await bench.run();
  await bench.src.exec('INSERT INTO t (id) VALUES (2)');
  await bench.run();
  expect(await lines(bench.dwh, 'SELECT sk, id FROM mart.dim')).toEqual(['1|1', '2|2']);
});

test('the rows that DuckDB refuses are left out, and all before them stay', async () => {
  const bench = await Bench.on(SQLITE, DUCKDB);
  await bench.src.exec(
    'CREATE TABLE t (id INTEGER PRIMARY KEY, v INTEGER); INSERT INTO t VALUES (1, 7), (2, 128), (3, 3)',
  );
  await bench.dwh.exec(
    'CREATE TABLE t (id INTEGER PRIMARY KEY, v TINYINT); INSERT INTO t VALUES (1, 1)',
  );
  await bench.template('scd1', 't', 't');
  expect(await bench.attempt({ errorLimit: 1 })).toMatchObject({
    inserted: 1,
    updated: 1,
    rejected: 1,
  });
  expect(await lines(bench.dwh, 'SELECT * FROM t ORDER BY 1')).toEqual(['1|7', '3|3']);
});
