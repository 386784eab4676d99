import { join } from 'node:path';
import { DUCKDB, MARIADB, POSTGRES } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { newMapping } from '../../src/index.ts';
import { eventually, inTurn, Site, sql } from '../site.ts';

/** A copy of the table `t` of a database, into one that it creates. */
async function copying(kind, statements, target = { connection: 'other', table: 'copied' }) {
  const site = await Site.open();
  const database = site.database('other', await kind.open());
  await database.exec(statements);
  const source = { connection: 'other', table: 't' };
  const request = { kind: 'copy', name: 'copy', source, target, createTarget: true };
  return { site, database, notes: await newMapping(site.workspace, request) };
}

describe.skipIf(!POSTGRES.available)('from PostgreSQL', () => {
  test('a quotient in a numeric without a scale keeps its digits', async () => {
    const { site, database, notes } = await copying(
      POSTGRES,
      'CREATE TABLE t AS SELECT 1.0 / 3 AS n',
    );
    expect(notes).toEqual([
      expect.stringContaining('n declares no scale, and is read as decimal(38,20)'),
    ]);
    expect((await site.succeed('copy')).tasks[0].notes).toBeUndefined();
    expect(await site.rows('copied', database)).toEqual(['0.33333333333333333333']);
  });

  test('a view takes rows', async () => {
    const tables = `CREATE TABLE t AS SELECT 1 AS n; CREATE TABLE base (n int, mark text DEFAULT 'new');
      CREATE VIEW copied AS SELECT n FROM base`;
    const { site, database } = await copying(POSTGRES, tables);
    await site.succeed('copy');
    expect(await site.rows('base', database)).toEqual(['1 new']);
  });

  test.each([
    [{ connection: 'db', table: 'copied' }, 'is after the year 9999'],
    [{ connection: 'other', table: 'n'.repeat(64) }, 'would cut the name'],
  ])('nothing is written that could not be read again: %j', async (target, message) => {
    const { site } = await copying(
      POSTGRES,
      "CREATE TABLE t AS SELECT date '12020-01-01' AS d",
      target,
    );
    expect((await site.run('copy')).error).toContain(message);
  });
});

test('nanoseconds in DuckDB are a bad row', async () => {
  const { site } = await copying(
    DUCKDB,
    "CREATE TABLE t AS SELECT TIMESTAMP_NS '2025-01-01 00:00:00.123456789' AS n",
  );
  expect((await site.run('copy')).error).toContain('.123456789 has nanoseconds');
});

test('a DuckDB connection says that its file is of another kind', async () => {
  const site = await Site.open();
  site.write('a.csv', 'id\n1\n');
  for (const [file, kind] of [
    ['db.db', 'a SQLite file'],
    ['a.csv', 'another kind of file'],
  ]) {
    site.connect('wrong', `duckdb:${join(site.root, file)}`);
    await expect(site.workspace.listTables('wrong')).rejects.toThrow(`this is ${kind}`);
  }
});

test.skipIf(!MARIADB.available)(
  'a cancelled run leaves no statement going on in MariaDB',
  async () => {
    const site = await Site.open();
    const database = site.database('other', await MARIADB.open());
    site.save(
      'workflow',
      'slow',
      inTurn(sql('spin', 'DO BENCHMARK(9999999999, MD5(1))', { connection: 'other' })),
    );
    const going = async () =>
      (
        await database.rows(
          "SELECT 1 FROM information_schema.processlist WHERE info LIKE 'DO BENCH%'",
        )
      ).length;
    const run = site.start('slow');
    await eventually(going).toBe(1);
    run.cancel();
    expect((await run.finished).tasks[0].error.code).toBe('cancelled');
    await eventually(going).toBe(0);
  },
);
