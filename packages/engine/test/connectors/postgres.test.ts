import { POSTGRES } from '@rowloom/testing';
import { expect, test } from 'vitest';
import { Bench, lines } from '../support.ts';

test.skipIf(!POSTGRES.available)('an interval keeps its sign between two styles', async () => {
  const bench = await Bench.on(POSTGRES);
  await bench.src.exec(`CREATE TABLE t AS SELECT interval '-1 day -2 hours' AS v;
    ALTER DATABASE ${bench.connections.src.database} SET IntervalStyle = sql_standard`);
  await bench.dwh.exec('CREATE TABLE t (v interval)');
  await bench.template('copy', 't', 't');
  await bench.run();
  expect(await lines(bench.dwh, 'SELECT extract(epoch FROM v)::int FROM t')).toEqual(['-93600']);
});
