import { parseConnectionUrl } from '@rowloom/mapping';
import { HAS_POSTGRES, POSTGRES } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { Bench, lines } from '../../../engine/test/support.ts';
import { insideDatabase } from './places.ts';

async function copying(bench, expression = 'v', type = 'TEXT', value = "'ab'") {
  await bench.src.exec(
    `CREATE TABLE t (id INTEGER, v ${type}); INSERT INTO t VALUES (1, ${value})`,
  );
  await bench.dwh.exec('CREATE TABLE copy (id INTEGER, w TEXT)');
  await bench.source('src', 't');
  bench.expression('exp', { w: expression }, 'src');
  await bench.target('tgt', 'copy', {}, 'exp');
  return bench;
}

/** `auto` has to load the row and give the reason, and `database` to fail for it and write nothing. */
async function expectEmbedded(bench, row, node, words) {
  const reason = { ...(node && { node }), message: expect.stringContaining(words) };
  expect((await bench.attempt({ engine: 'database' })).error).toMatchObject(reason);
  expect(await lines(bench.dwh, 'TABLE copy')).toEqual([]);
  expect(await bench.run()).toMatchObject({ engine: 'embedded', whyEmbedded: reason, inserted: 1 });
  expect(await lines(bench.dwh, 'TABLE copy')).toEqual([row]);
}

describe.skipIf(!HAS_POSTGRES)('the choice of an engine with PostgreSQL', () => {
  const place = insideDatabase();

  test('is the database, if that has all the tables and an exact form of everything', async () => {
    const bench = await copying(await place.bench(), 'UPPER(v)', 'TEXT', "'aßé'");
    expect(await bench.run()).toMatchObject({ engine: 'database', whyEmbedded: undefined });
    expect(await bench.run({ engine: 'embedded' })).toMatchObject({ engine: 'embedded' });
    expect(await lines(bench.dwh, 'SELECT DISTINCT * FROM copy')).toHaveLength(1);
  });

  test('names a function that has none', async () =>
    expectEmbedded(await copying(await place.bench(), 'SOUNDEX(v)'), '1|A100', 'exp', 'SOUNDEX'));

  test('names a value that has none, once the database has met it', async () => {
    const bench = await copying(await place.bench(), 'v', 'FLOAT8', '1e20');
    await expectEmbedded(bench, '1|1e+20', expect.any(String), 'exactly with 1e+20');
  });

  test('names a second database', async () =>
    expectEmbedded(await copying(await Bench.on(POSTGRES)), '1|ab', 'src', 'different databases'));

  test('is not reported for a load that it refused', async () => {
    const bench = await copying(await place.bench(), 'SOUNDEX(v)');
    expect(await bench.attempt(place.options)).toMatchObject({
      status: 'failed',
      engine: undefined,
    });
  });

  test('names a second user, who may be shown other rows', async () => {
    const bench = await copying(await place.bench());
    await bench.src.exec(`CREATE ROLE blinkered LOGIN PASSWORD 'x'; GRANT USAGE ON SCHEMA public TO blinkered;
      GRANT SELECT ON t TO blinkered; INSERT INTO t VALUES (2, 'hidden');
      ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY first ON t USING (id = 1)`);
    bench.connections.src = {
      ...parseConnectionUrl(bench.src.url),
      user: 'blinkered',
      password: 'x',
    };
    await expectEmbedded(bench, '1|ab', 'src', 'different users');
  });

  test('names a rule, which only an INSERT would follow', async () => {
    const bench = await copying(await place.bench());
    await bench.dwh.exec('CREATE RULE never AS ON INSERT TO copy DO INSTEAD NOTHING');
    await expectEmbedded(bench, '1|ab', 'tgt', 'rule');
  });

  test.each(['interval day', 'interval minute[]', 'days'])('names a column of %s', async (type) => {
    const bench = await copying(
      await place.bench(),
      'v',
      'TEXT',
      type.endsWith(']') ? "'{30}'" : "'30'",
    );
    await bench.dwh.exec(
      `CREATE DOMAIN days AS interval day; ALTER TABLE copy ALTER w TYPE ${type} USING NULL`,
    );
    await expectEmbedded(
      bench,
      type.endsWith(']') ? '1|{00:30:00}' : '1|30 days',
      'tgt',
      'Column w',
    );
  });

  test('names a setting that pre-SQL has changed', async () => {
    const bench = await copying(await place.bench());
    bench.mapping.nodes[0].preSql = "SET TIME ZONE 'Asia/Tokyo'";
    expect((await bench.attempt(place.options)).error.message).toContain('TimeZone is Asia/Tokyo');
  });

  test.each([
    ['pre-SQL', (bench) => Object.assign(bench.mapping.nodes[0], { preSql: 'CALL tick()' })],
    [
      'a procedure',
      (bench) =>
        bench.add('procedure', 'call', { connection: 'dwh', procedure: 'tick', when: 'before' }),
    ],
    [
      'the post-SQL of an earlier stage',
      async (bench) => {
        await bench.dwh.exec('CREATE TABLE first (id INTEGER)');
        bench.mapping.nodes.at(-1).loadOrder = 2;
        await bench.source('early', 't');
        await bench.target('first', 'first', { postSql: 'CALL tick()' }, 'early');
      },
    ],
  ])('runs %s once, though the database could not compute a value', async (_, add) => {
    const bench = await copying(await place.bench(), 'v', 'FLOAT8', '1e20');
    await bench.dwh.exec(
      "CREATE SEQUENCE ticks; CREATE PROCEDURE tick() LANGUAGE sql AS $$ SELECT nextval('ticks') $$",
    );
    await add(bench);
    await bench.run();
    expect(await lines(bench.dwh, "SELECT nextval('ticks'), w FROM copy")).toEqual(['2|1e+20']);
  });

  test('does not try again what an administrator has cancelled', async () => {
    const bench = await copying(await place.bench());
    bench.mapping.nodes[0].sql =
      'SELECT id, v FROM t, pg_cancel_backend(pg_backend_pid()), pg_sleep(5)';
    expect(await bench.attempt()).toMatchObject({ status: 'failed', engine: 'database' });
  });

  test("gives the time of each node, and leaves the planner's settings as they were", async () => {
    const bench = await place.bench();
    await bench.src.exec(
      'CREATE TABLE t (id INTEGER PRIMARY KEY, v INTEGER); INSERT INTO t VALUES (1, 1)',
    );
    await bench.template('scd2', 't', 'dim', { createTarget: true });
    const [preSql, postSql] = [
      'SET enable_mergejoin = off',
      "CREATE TABLE seen AS SELECT current_setting('enable_mergejoin') a, current_setting('enable_nestloop') b",
    ].map((sql) => [{ connection: 'dwh', sql }]);
    const { engine, nodeMilliseconds } = await bench.run({
      ...place.options,
      variant: { preSql, postSql },
      errorLimit: 1,
    });
    expect([engine, await lines(bench.dwh, 'TABLE seen')]).toEqual(['database', ['off|on']]);
    expect(bench.mapping.nodes.map(({ name }) => name)).toEqual(
      expect.arrayContaining(Object.keys(nodeMilliseconds)),
    );
  });

  test("gives a source's SQL no way to write, though it runs in the load's transaction", async () => {
    const bench = await copying(await place.bench());
    await bench.src.exec(
      'CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS $$ DELETE FROM t RETURNING 1 $$',
    );
    bench.mapping.nodes[0].sql = 'SELECT wipe() AS id, v FROM t';
    for (const engine of ['database', 'auto'])
      expect((await bench.attempt({ engine })).error.message).toContain('read-only');
    expect(await lines(bench.src, 'TABLE t')).toEqual(['1|ab']);
  });

  test('a lookup that is read in place sees none of what the load writes', async () => {
    const bench = await place.bench();
    await bench.src.exec(`CREATE TABLE t (id INTEGER PRIMARY KEY, v INTEGER);
      INSERT INTO t SELECT i, 0 FROM generate_series(1, 100001) i`);
    await bench.template('scd2', 't', 'dim', { createTarget: true });
    await bench.run();
    await bench.src.exec('UPDATE t SET v = 1 WHERE id % 1000 = 0; INSERT INTO t VALUES (0, 0)');
    expect(await bench.run()).toMatchObject({ engine: 'database', inserted: 101, updated: 100 });
    expect(
      await lines(bench.dwh, 'SELECT count(*), sum(v) FROM dim WHERE valid_to IS NULL'),
    ).toEqual(['100002|100']);
  });
});
