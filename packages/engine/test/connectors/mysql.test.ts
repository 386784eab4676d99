import { connectorFor } from '@rowloom/connectors';
import { MARIADB, openMysql, POSTGRES, SQLITE, serverUrl, startMariadb } from '@rowloom/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Bench, flagged, INSERT, insert, lines, rejectsOf, UPDATE } from '../support.ts';

const TEXTS = ['', null, 'NULL', '\\N', '\\', "'\t\n\r", 'a\0b', '🧵'];

async function into(column, values, source = 'TEXT', kind = MARIADB) {
  const bench = await Bench.on(SQLITE, kind);
  const literal = (value) =>
    typeof value === 'string' ? `CAST(X'${Buffer.from(value).toString('hex')}' AS TEXT)` : value;
  await bench.src.exec(`CREATE TABLE t (id INTEGER, v ${source});
    INSERT INTO t VALUES ${values.map((value, id) => `(${id}, ${literal(value)})`)}`);
  await bench.dwh.exec(`CREATE TABLE t (id INTEGER PRIMARY KEY, v ${column})`);
  await bench.template('copy', 't', 't');
  return bench;
}

async function stored({ dwh }) {
  return (await dwh.rows('SELECT v FROM t ORDER BY id')).flat();
}

describe.skipIf(!MARIADB.available || !POSTGRES.available)('from PostgreSQL to MariaDB', () => {
  test('24(b). keys that its collation takes for one are a collision', async () => {
    const bench = await Bench.on(POSTGRES, MARIADB);
    await bench.src.exec(
      "CREATE TABLE t (k text PRIMARY KEY, v int); INSERT INTO t VALUES ('kx1', 1)",
    );
    await bench.dwh.exec('CREATE TABLE t (k VARCHAR(9) PRIMARY KEY, v INTEGER)');
    await bench.template('scd1', 't', 't');
    await bench.run();
    await bench.src.exec("INSERT INTO t VALUES ('KX1', 2)");
    expect((await bench.attempt()).error.message).toMatch(/^Row 2 of src_t.*Duplicate entry 'KX1'/);
    expect(await lines(bench.dwh, 'SELECT * FROM t')).toEqual(['kx1|1']);
  });

  test.each([
    ['float8', "'NaN'"],
    ['float8', "'Infinity'"],
    ['timestamp', "'infinity'"],
    ['date', "'10000-01-01'"],
  ])('29. a %s of %s is a bad row', async (type, value) => {
    const bench = await Bench.on(POSTGRES, MARIADB);
    await bench.src.exec(`CREATE TABLE t (v ${type}); INSERT INTO t VALUES (NULL), (${value})`);
    await bench.template('copy', 't', 't', { createTarget: true });
    expect((await bench.attempt()).error).toMatchObject({ code: 'bad-row', row: 2, port: 'v' });
  });
});

describe.skipIf(!MARIADB.available)('MariaDB', () => {
  test('24(a). an update finds only the key of the same letter case and blanks', async () => {
    const columns = 'k VARCHAR(9), v INTEGER';
    const table = `CREATE TABLE t (${columns}); INSERT INTO t VALUES ('a', 1), ('A', 1), ('a ', 1)`;
    const bench = await flagged(MARIADB, table, { t: [[UPDATE, 'a', 2]] }, { columns, key: ['k'] });
    await bench.run();
    expect(await lines(bench.dwh, 'SELECT * FROM t')).toEqual(['a|2', 'A|1', 'a |1']);
  });

  test('27. texts are the same by LOAD DATA as on a server that takes no files', async () => {
    const server = await startMariadb({ local_infile: '0', innodb_flush_method: 'nosync' });
    onTestFinished(() => server.stop());
    for (const kind of [MARIADB, { open: () => openMysql(serverUrl('mysql', server.port)) }]) {
      const bench = await into('TEXT', TEXTS, 'TEXT', kind);
      await bench.run();
      expect(await stored(bench)).toEqual(TEXTS);
      await bench.src.exec("DELETE FROM t WHERE v IS NOT ''");
      await bench.run();
      expect(await stored(bench)).toEqual(['']);
    }
  });

  test('28, 29. zero dates are bad rows, and a TINYINT(1) stays a number', async () => {
    const bench = await Bench.on(MARIADB, SQLITE);
    await bench.src.exec(`CREATE TABLE t (d DATE NOT NULL, rating TINYINT(1));
      INSERT INTO t VALUES ('0000-00-00', 1), ('2019-00-00', 1), ('2019-06-11', 4)`);
    await bench.template('copy', 't', 't', { createTarget: true });
    expect((await bench.attempt()).error.message).toContain("'0000-00-00' is not a date");
    const report = await bench.attempt({ errorLimit: 2 });
    expect(rejectsOf(report)[1].reason).toContain("'2019-00-00' is not a date");
    expect(await lines(bench.dwh, 'SELECT * FROM t')).toEqual(['2019-06-11|4']);
  });

  test.each([
    ['TINYINT', 'INTEGER', 128],
    ['INT UNSIGNED', 'INTEGER', -1],
    ['VARCHAR(9) CHARSET latin1', 'TEXT', '🧵'],
    ['TINYTEXT', 'TEXT', 'é'.repeat(128)],
    ["ENUM('a')", 'TEXT', 'A'],
    ["ENUM('a','b?')", 'TEXT', '2'],
    ["SET('x','y')", 'TEXT', '3'],
    ['JSON', 'TEXT', '{'],
    ['TIME', 'TEXT', '839:00:00'],
    ['YEAR', 'INTEGER', 24],
    ['timestamp NULL', 'TIMESTAMP', '1969-01-01 00:00:00'],
  ])('a %s is never given a value that it would change', async (column, source, value) => {
    const bench = await into(column, [null, value], source);
    expect((await bench.attempt()).error).toMatchObject({ code: 'bad-row', row: 2 });
    expect(await stored(bench)).toEqual([]);
  });

  test('reads a TIMESTAMP as its instant, and backslashes as its own client does', async () => {
    const bench = await Bench.on(MARIADB);
    const value = "\\' OR 1 #";
    await bench.src.exec(`CREATE TABLE t (v TEXT, z timestamp NULL);
      ${insert('t', [
        ['a_b', '2024-01-01 10:00:00'],
        ['axb', null],
        [value, null],
      ])}`);
    bench.mapping.parameters = [{ name: 'P', type: 'string', value }];
    const filter = "v LIKE 'a\\_b' OR v = 'it\\'s $$P' OR v = $$P # $$P'";
    await bench.source('src', 't', { filter, nativeFilter: true });
    expect(await bench.values('src', 'v', 'z')).toEqual([
      'a_b|2024-01-01 10:00:00+00:00',
      `${value}|`,
    ]);
  });

  test.each([
    'TEXT',
    'TINYTEXT',
    'VARCHAR(2000)',
    'BINARY(2)',
    'BLOB',
    'TIME',
    "ENUM('a')",
    'UUID',
  ])('indexes a staged key of %s', async (native) => {
    const { dwh, connections } = await Bench.on(MARIADB);
    await dwh.exec(`CREATE TABLE t (k ${native})`);
    const session = await connectorFor('dwh', connections.dwh).openWriter();
    onTestFinished(() => session.close());
    const { name } = await session.keep({ columns: 'k', from: 't', key: [{ name: 'k' }] });
    expect(await session.query(`SHOW INDEX FROM ${name}`)).toHaveLength(1);
  });

  test('creates a wide table with an exact key, and compares times of day', async () => {
    const bench = await Bench.on(POSTGRES, MARIADB);
    const texts = Array.from({ length: 70 }, (_, at) => `c${at} varchar(255)`);
    await bench.src.exec(`CREATE TABLE w (k char(3) PRIMARY KEY, ${texts}); INSERT INTO w (k) VALUES ('a'), ('A');
      CREATE TABLE t (id int PRIMARY KEY, at time); INSERT INTO t VALUES (1, '09:30'), (2, NULL)`);
    await bench.dwh.exec('CREATE TABLE t (id INT PRIMARY KEY, at TIME)');
    for (const [table, options] of Object.entries({ w: { createTarget: true }, t: {} })) {
      await bench.template('scd1', table, table, options);
      expect(await bench.run({ name: table })).toMatchObject({ inserted: 2 });
      expect(await bench.run({ name: table })).toMatchObject({ inserted: 0, updated: 0 });
    }
  });

  test('names the right that a user lacks for staging', async () => {
    const bench = await into('TEXT', ['a']);
    const url = new URL(bench.dwh.url);
    const user = url.pathname.slice(1);
    await bench.dwh.exec(
      `CREATE USER ${user}; GRANT SELECT, INSERT, UPDATE, DELETE ON ${user}.* TO ${user}`,
    );
    Object.assign(bench.connections.dwh, { user, password: undefined });
    await bench.template('scd1', 't', 't', { key: ['id'] });
    expect(JSON.stringify(await bench.undoable())).toContain('t cannot be staged by this user');
    await bench.src.exec("UPDATE t SET v = 'b'");
    await expect(bench.run()).rejects.toThrow('needs the right CREATE TEMPORARY TABLES');
  });

  test('refuses a table without transactions, and SQL that would commit', async () => {
    const bench = await into('TEXT', ['a']);
    const variant = { preSql: [{ sql: 'CREATE INDEX i ON t (id)' }] };
    expect((await bench.attempt({ variant })).error.message).toMatch(/CREATE .*commit/);
    await bench.dwh.exec('ALTER TABLE t ENGINE = MyISAM');
    expect((await bench.attempt()).error.message).toContain('has the engine MyISAM');
    expect(await stored(bench)).toEqual([]);
  });

  test('empties no table that would take rows of another database with it', async () => {
    const bench = await into('TEXT', ['a']);
    const other = await MARIADB.open();
    onTestFinished(() => other.close());
    await bench.run();
    await other.exec(`CREATE TABLE child (id INTEGER, FOREIGN KEY (id)
      REFERENCES ${bench.connections.dwh.database}.t (id) ON DELETE CASCADE); INSERT INTO child VALUES (0)`);
    const { error } = await bench.attempt();
    const rows = await lines(other, 'SELECT * FROM child');
    await other.exec('DROP TABLE child');
    expect([error?.code, rows]).toEqual(['cascade', ['0']]);
  });

  test('takes rows that refer to later ones, names an orphan, and takes them back', async () => {
    const table = `CREATE TABLE t (id INTEGER PRIMARY KEY, up INTEGER, FOREIGN KEY (up) REFERENCES t (id) ON DELETE CASCADE)`;
    const bench = await flagged(MARIADB, table, {
      t: [
        [INSERT, 1, 2],
        [INSERT, 2, null],
        [INSERT, 3, 99],
      ],
    });
    expect((await bench.attempt()).error).toMatchObject({ code: 'bad-row', row: 3, port: 'up' });
    await bench.src.exec('DELETE FROM t WHERE id = 3');
    const run = await bench.undoable();
    expect(run).toMatchObject({ inserted: 2 });
    await run.undo();
    expect(await lines(bench.dwh, 'SELECT * FROM t')).toEqual([]);
  });
});
