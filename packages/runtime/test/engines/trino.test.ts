import { Cluster } from '@rowloom/connectors';
import { parseConnectionUrl } from '@rowloom/mapping';
import { HAS_POSTGRES, IS_THOROUGH, POSTGRES, TRINO } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { lines } from '../../../engine/test/support.ts';
import { eventually, Site } from '../site.ts';
import { contentsOf, onTrino } from './places.ts';
import { sameDimensions, sameGraphs, sameJobs, sameQuotients, sameRejects } from './same-loads.ts';
import { sameValues } from './same-values.ts';

describe.skipIf(!HAS_POSTGRES || !TRINO)('on Trino', () => {
  const place = onTrino();
  sameDimensions(
    place,
    IS_THOROUGH
      ? [
          ['scd1', {}],
          ['scd2', {}],
        ]
      : [['scd2', {}]],
  );
  if (IS_THOROUGH) sameRejects(place);
  if (IS_THOROUGH) sameQuotients(place);
  sameJobs(place, IS_THOROUGH ? undefined : 1);
  sameGraphs(place, IS_THOROUGH ? 20 : 1);
  sameValues(place, IS_THOROUGH ? 1 : 40);

  async function people() {
    const bench = await place.bench();
    await bench.src.exec(`CREATE TABLE person (id INTEGER PRIMARY KEY, city TEXT);
      INSERT INTO person VALUES (1, 'Oslo'), (2, 'Rome')`);
    await bench.template('scd2', 'person', 'dim', { createTarget: true });
    return bench;
  }

  test('what it cannot do exactly is refused by name', async () => {
    const bench = await people();
    const refusal = async (options) =>
      (await bench.attempt({ ...place.options, ...options })).error;
    const variant = { preSql: [{ connection: 'dwh', sql: 'SELECT 1' }] };
    expect((await refusal({ variant })).message).toContain('would not see what the pre-SQL does');

    const flags = bench.mapping.nodes.find(({ name }) => name === 'exp_flags');
    const [first] = flags.outputs;
    flags.outputs[0] = { ...first, expression: "SOUNDEX(city) = 'O240'" };
    expect(await refusal()).toMatchObject({
      node: 'exp_flags',
      message: expect.stringContaining('SOUNDEX'),
    });
    flags.outputs[0] = first;

    await bench.src.exec(`CREATE ROLE narrow LOGIN PASSWORD 'x'; GRANT USAGE ON SCHEMA public TO narrow;
      CREATE VIEW own AS SELECT * FROM person WHERE current_user <> 'narrow';
      GRANT SELECT ON person, own TO narrow`);
    Object.assign(bench.connections.src, { user: 'narrow', password: 'x' });
    bench.mapping.nodes[0].table = 'own';
    expect((await refusal()).message).toContain('has another user than connection src');
    bench.mapping.nodes[0].table = 'person';
    await bench.src.exec('ALTER TABLE person ENABLE ROW LEVEL SECURITY');
    expect((await refusal()).message).toContain('has another user than connection src');

    const other = await POSTGRES.open();
    await other.exec('CREATE TABLE person (id INTEGER PRIMARY KEY, city TEXT)');
    await other.close();
    bench.connections.src = parseConnectionUrl(other.url);
    expect((await refusal()).message).toContain('leads to the database of connection src');
    expect(await contentsOf(bench.dwh)).toEqual({});
  });

  test('a place for its tables that it cannot use is named, with the remedy', async () => {
    const bench = await people();
    const { cluster } = place.options;
    const refusal = async (settings = cluster.settings) =>
      (await bench.attempt({ ...place.options, cluster: { ...cluster, settings } })).error.message;
    expect(await refusal({ ...cluster.settings, workSchema: 'memory.absent' })).toMatch(
      /absent.* does not exist/,
    );

    await bench.dwh.exec(
      `CREATE ROLE unprivileged LOGIN PASSWORD 'x'; GRANT ALL ON SCHEMA public TO unprivileged`,
    );
    Object.assign(bench.connections.dwh, { user: 'unprivileged', password: 'x' });
    expect(await refusal()).toContain('Allow it with ALTER DEFAULT PRIVILEGES');

    await bench.dwh.exec(`CREATE SCHEMA "Mart" AUTHORIZATION unprivileged;
      ALTER ROLE unprivileged SET search_path = "Mart", public`);
    expect(await refusal()).toContain('the schema Mart, whose name has capital letters');
    expect(await contentsOf(bench.dwh)).toEqual({});
  });

  test('a run that is cancelled takes its query with it', async () => {
    const [site, bench] = [await Site.open(), await people()];
    for (const [name, url] of Object.entries({ ...place.urls, cluster: place.url }))
      site.connect(name, url);
    bench.mapping.nodes[0].sql = 'SELECT id, city FROM person, pg_sleep(60)';
    site.save('mapping', 'slow', bench.mapping);
    const run = site.start('slow', { engine: 'trino' });
    await eventually(() =>
      lines(
        bench.src,
        "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()",
      ),
    ).toEqual(['1']);
    run.cancel();
    await run.finished;
    const cluster = await Cluster.open('cluster', place.options.cluster.settings);
    await expect
      .poll(
        () =>
          cluster.rows(
            "SELECT state FROM system.runtime.queries WHERE query LIKE 'CREATE%pg_sleep%'",
          ),
        { timeout: 10_000 },
      )
      .toEqual([['FAILED']]);
    await bench.src.exec(
      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()",
    );
  });

  test('a worker that is killed leaves the target unchanged, and the next run succeeds', {
    timeout: 300_000,
  }, async () => {
    const bench = await people();
    await bench.run({ engine: 'embedded' });
    await bench.src.exec("UPDATE person SET city = 'Bern' WHERE id = 2");
    const before = await contentsOf(bench.dwh);
    const kills = [];
    const onProgress = ({ phase }) => {
      if (phase === 'transforming' && kills.length === 0) kills.push(place.server.killWorker());
    };
    const failed = await bench.attempt(place.options, { onProgress });
    await Promise.all(kills);
    expect(failed).toMatchObject({
      status: 'failed',
      read: 2,
      error: { message: expect.stringContaining('Trino') },
    });
    expect((await contentsOf(bench.dwh)).dim).toEqual(before.dim);

    await place.server.startWorker();
    await expect
      .poll(async () => (await bench.attempt(place.options)).error, { timeout: 60_000 })
      .toBeUndefined();
    expect(
      await lines(bench.dwh, 'SELECT id, city, valid_to IS NULL FROM dim ORDER BY sk'),
    ).toEqual(['1|Oslo|t', '2|Rome|f', '2|Bern|t']);
    expect(Object.keys(await contentsOf(bench.dwh))).toEqual(['dim']);
  });
});
