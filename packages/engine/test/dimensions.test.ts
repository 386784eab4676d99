import { parseConnectionUrl } from '@rowloom/mapping';
import { DATABASES, POSTGRES } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { shops } from './shops.ts';
import { Bench, insert, lines } from './support.ts';

for (const kind of DATABASES) {
  describe.skipIf(!kind.available)(`dimension templates on ${kind.name}`, () => {
    test('a new version is open, whatever the default of its end', async () => {
      const bench = await shops(kind, 'scd2', [[1, 'a', 'x', 0]]);
      await bench.dwh.exec(
        "CREATE TABLE d (sk BIGINT, id INTEGER, note TEXT, valid_from TIMESTAMP, valid_to TIMESTAMP DEFAULT '9999-12-31')",
      );
      await bench.template('scd2', 'shop', 'd', { key: ['id'] });
      await bench.run();
      await bench.run();
      expect(await lines(bench.dwh, 'SELECT sk, valid_to FROM d')).toEqual(['1|']);
    });

    test.each(['0', 'NULL'])(
      'a surrogate key that is %s in every row is not used to find rows',
      async (sk) => {
        const bench = await shops(kind, 'scd2', [
          [1, 'a', 'same', 0],
          [2, 'a', 'new', 0],
        ]);
        await bench.dwh.exec(`CREATE TABLE one (sk BIGINT ${sk === '0' ? 'NOT NULL' : ''}, id INTEGER, note TEXT);
        INSERT INTO one VALUES (${sk}, 1, 'same'), (${sk}, 2, 'old');
        CREATE TABLE two (sk BIGINT, id INTEGER, note TEXT, valid_from TIMESTAMP, valid_to TIMESTAMP);
        INSERT INTO two VALUES (${sk}, 1, 'same', '2020-01-01', NULL), (${sk}, 2, 'older', '2019-01-01', '2020-01-01'), (${sk}, 2, 'old', '2020-01-01', NULL)`);
        await bench.template('scd1', 'shop', 'one', { key: ['id'] });
        await bench.run();
        expect(await lines(bench.dwh, 'SELECT note FROM one ORDER BY id')).toEqual(['same', 'new']);
        await bench.template('scd2', 'shop', 'two', { key: ['id'] });
        expect(await bench.run()).toMatchObject({ inserted: 1, updated: 1 });
        expect(
          await lines(bench.dwh, "SELECT note FROM two WHERE valid_to > '2021-01-01'"),
        ).toEqual(['old']);
      },
    );

    test('a start that is kept as text, in any spelling, is never closed before it begins', async () => {
      const bench = await shops(kind, 'scd2', [
        [1, 'a', 'x', 0],
        [2, 'a', 'x', 0],
      ]);
      const inSeconds = (seconds) =>
        new Date(Date.now() + seconds * 1000).toISOString().slice(0, 19);
      const latest = inSeconds(50).replace('T', ' ');
      await bench.dwh.exec(`CREATE TABLE d (sk INTEGER PRIMARY KEY, id INTEGER, note TEXT, valid_from TEXT, valid_to TEXT);
        INSERT INTO d VALUES (1, 1, 'old', '${inSeconds(20)}', NULL), (2, 2, 'old', '${latest}', NULL)`);
      await bench.template('scd2', 'shop', 'd', { key: ['id'] });
      await bench.run();
      expect(await lines(bench.dwh, 'SELECT DISTINCT valid_to FROM d WHERE sk < 3')).toEqual([
        `${latest}.000001`,
      ]);
    });

    test('the old version is closed before the new one is inserted', async () => {
      const bench = await shops(kind, 'scd2', [[1, 'a', 'x', 0]]);
      await bench.run();
      await bench.dwh.exec(
        'CREATE UNIQUE INDEX one_current ON dim (id, aisle) WHERE valid_to IS NULL',
      );
      await bench.src.exec("UPDATE shop SET note = 'y'");
      expect(await bench.run()).toMatchObject({ inserted: 1, updated: 1 });
    });

    test('a second writer waits for the first, up to its time-out', async () => {
      const bench = await shops(kind, 'scd2', [[1, 'a', 'x', 0]]);
      let second = null;
      const beforeCommit = async () => {
        second = await bench.attempt({ lockTimeoutMilliseconds: 200 });
      };
      expect((await bench.attempt({}, { beforeCommit })).status).toBe('succeeded');
      expect(second.error.message).toBe(
        'Another writer has held dim for more than 0.2 s. Run again when it has finished.',
      );
    });

    test('a run that is stopped just before its commit leaves neither rows nor state', async () => {
      const bench = await shops(kind, 'scd1', [[1, 'a', 'x', 0]]);
      await bench.run();
      const state = () => lines(bench.dwh, 'SELECT * FROM rowloom_state ORDER BY name');
      const before = await state();
      expect(before).toContain('sequence/test/seq_sk|2');
      await bench.src.exec(insert('shop', [[2, 'a', 'x', 0]]));
      await bench.attempt({}, { beforeCommit: () => Promise.reject(new Error('stopped')) });
      expect(await lines(bench.dwh, 'SELECT count(*) FROM dim')).toEqual(['1']);
      expect(await state()).toEqual(before);
    });
  });
}

describe.skipIf(!POSTGRES.available)('a PostgreSQL user who may not create tables', () => {
  test('has the state of a sequence handed back, for the project to keep', async () => {
    const bench = await shops(POSTGRES, 'scd1', [[1, 'a', 'x', 0]]);
    await bench.dwh.exec(`CREATE TABLE dim (sk bigint PRIMARY KEY, id int, aisle text, note text, seen int);
      REVOKE CREATE ON SCHEMA public FROM PUBLIC; CREATE USER loader PASSWORD 'secret'; GRANT SELECT, INSERT, UPDATE ON dim TO loader`);
    bench.connections.dwh = {
      ...parseConnectionUrl(bench.dwh.url),
      user: 'loader',
      password: 'secret',
    };
    const { unsavedState } = await bench.runWithState();
    await bench.dwh.exec('DELETE FROM dim');
    await bench.run({ savedState: unsavedState });
    expect(await lines(bench.dwh, 'SELECT sk FROM dim')).toEqual(['2']);
  });
});

describe.skipIf(!POSTGRES.available)("PostgreSQL's own column types in a dimension", () => {
  test('text that the target would respell is refused, and not taken for a change', async () => {
    const bench = await Bench.on(POSTGRES);
    await bench.src.exec(
      `CREATE TABLE t (id text PRIMARY KEY, doc json); INSERT INTO t VALUES ('A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11', '{"b":1}')`,
    );
    await bench.dwh.exec('CREATE TABLE d (id uuid PRIMARY KEY, doc jsonb)');
    await expect(bench.template('scd1', 't', 'd')).rejects.toThrow(
      'doc cannot be compared, because the target rewrites it as jsonb',
    );
    await bench.template('scd1', 't', 'd', { ignore: ['doc'] });
    expect((await bench.attempt()).error.message).toContain('must be a uuid in lower case');
    await bench.src.exec('UPDATE t SET id = lower(id)');
    expect([(await bench.run()).inserted, (await bench.run()).inserted]).toEqual([1, 0]);
  });

  test('an identity is never moved back, and emptying does not cascade through a partition', async () => {
    const bench = await Bench.on(POSTGRES);
    await bench.src.exec('CREATE TABLE t (id int); INSERT INTO t VALUES (3)');
    await bench.dwh.exec(`CREATE TABLE d (id int GENERATED BY DEFAULT AS IDENTITY (START 1000 MINVALUE 1000)) PARTITION BY RANGE (id);
      CREATE TABLE part PARTITION OF d (PRIMARY KEY (id)) DEFAULT; CREATE TABLE child (id int REFERENCES part ON DELETE CASCADE)`);
    await bench.template('copy', 't', 'd');
    await bench.run();
    expect(await lines(bench.dwh, 'INSERT INTO d DEFAULT VALUES RETURNING id')).toEqual(['1000']);
    await bench.dwh.exec('INSERT INTO child VALUES (3)');
    expect((await bench.attempt()).error.code).toBe('cascade');
  });

  test('a numeric with no scale keeps every digit, and an identity goes on after the load', async () => {
    const bench = await Bench.on(POSTGRES);
    await bench.src.exec(
      'CREATE TABLE t (id int PRIMARY KEY, n numeric(30,18), f float8); INSERT INTO t VALUES (1, 0.123456789012345678, 1.5e-12)',
    );
    await bench.dwh.exec(
      'CREATE TABLE d (sk bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, id int, n numeric, f numeric)',
    );
    await bench.template('scd1', 't', 'd');
    await bench.run();
    expect(await bench.run()).toMatchObject({ inserted: 0, updated: 0 });
    await bench.dwh.exec('INSERT INTO d (id) VALUES (2)');
    expect(await lines(bench.dwh, 'SELECT * FROM d ORDER BY sk')).toEqual([
      '1|1|0.123456789012345678|0.0000000000015',
      '2|2||',
    ]);
  });
});
