import { connectorFor } from '@rowloom/connectors';
import { SQLITE } from '@rowloom/testing';
import { expect, onTestFinished, test } from 'vitest';
import { Bench, lines } from '../support.ts';

test('text that is not UTF-8 is neither loaded nor put back in another form', async () => {
  const bench = await Bench.on(SQLITE);
  const latin1 = "CAST(X'4dfc6c6c6572' AS TEXT)";
  await bench.src.exec("CREATE TABLE t (v TEXT); INSERT INTO t VALUES ('\ufffd')");
  await bench.dwh.exec(`CREATE TABLE t (v TEXT); INSERT INTO t VALUES (${latin1})`);
  await bench.template('copy', 't', 't');
  expect(JSON.stringify(await bench.undoable())).toContain('rows whose text is not UTF-8');
  expect(await lines(bench.dwh, 'SELECT hex(v) FROM t')).toEqual(['EFBFBD']);
  await bench.src.exec(`INSERT INTO t VALUES (${latin1})`);
  await expect(bench.run()).rejects.toThrow("v has text that is not UTF-8: 'M\ufffdller'");
});

test('a commit waits for the disk', async () => {
  const { connections } = await Bench.on(SQLITE);
  const session = await connectorFor('dwh', connections.dwh).openWriter(false);
  onTestFinished(() => session.close());
  await session.begin({ tables: [], timeoutMilliseconds: 0 });
  expect(await session.query('PRAGMA synchronous')).toEqual([['2']]);
});
