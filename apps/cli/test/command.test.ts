import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import {
  DATABASES,
  freePort,
  launch,
  POSTGRES,
  rowloom,
  SQLITE,
  temporaryFolder,
} from '@rowloom/testing';
import { describe, expect, onTestFinished, test } from 'vitest';

async function json(project, ...args) {
  const { status, stdout } = await rowloom(project, ...args, '--json');
  return { exit: status, ...JSON.parse(stdout) };
}

/** A project whose mapping `load` keeps the history of two customers, in a table that it creates. */
async function customers(kind) {
  const project = join(temporaryFolder(), 'new folder');
  const database = await kind.open();
  onTestFinished(() => database.close());
  await database.exec(
    "CREATE TABLE customer (id INTEGER, city TEXT, seen INTEGER); INSERT INTO customer VALUES (1, 'Oslo', 0), (2, NULL, 0)",
  );
  await rowloom(project, 'init');
  await rowloom(project, 'connection', 'add', 'db', database.url);
  await rowloom(
    project,
    ...'new scd2 load --source db:customer --target db:dim --key id --ignore seen --create-target'.split(
      ' ',
    ),
  );
  return { project, database };
}

async function untilWriting(project) {
  const phase = async () => {
    const [{ runId }] = (await json(project, 'runs')).runs;
    return (await json(project, 'show', runId)).tasks[0].progress?.phase;
  };
  await expect.poll(phase, { timeout: 60_000 }).toBe('writing');
}

/** Keeps a load from ever getting past the fourth customer. */
const STALL_AT_4 = {
  SQLite: `CREATE TRIGGER stall AFTER INSERT ON dim WHEN new.id = 4 BEGIN
    SELECT count(*) FROM (WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n); END`,
  PostgreSQL: `CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN PERFORM pg_sleep(3600); END $$;
    CREATE TRIGGER stall AFTER INSERT ON dim FOR EACH ROW WHEN (new.id = 4) EXECUTE FUNCTION stall()`,
};

for (const kind of DATABASES) {
  describe.skipIf(!kind.available)(`the command on ${kind.name}`, () => {
    test('makes, validates, previews and runs a mapping', async () => {
      const { project, database } = await customers(kind);
      expect(await json(project, 'validate')).toEqual({
        exit: 0,
        items: [{ kind: 'mapping', name: 'load', valid: true, diagnostics: [] }],
      });
      expect(
        (await json(project, 'preview', 'load', '--node', 'rtr_changes.NEW')).nodes,
      ).toMatchObject([{ totals: { insert: 2 } }]);
      const done = {
        exit: 0,
        runId: expect.any(String),
        status: 'succeeded',
        engine: kind.connector === 'postgres' ? 'database' : 'embedded',
        read: 2,
        deleted: 0,
        rejected: 0,
      };
      expect(await json(project, 'run', 'load')).toMatchObject({
        ...done,
        inserted: 2,
        updated: 0,
      });
      await database.exec(
        "UPDATE customer SET seen = 1; UPDATE customer SET city = 'Rome' WHERE id = 2",
      );
      expect(await json(project, 'run', 'load')).toMatchObject({
        ...done,
        inserted: 1,
        updated: 1,
      });
      expect(readdirSync(join(project, '.rowloom/scratch'))).toEqual([]);
    });

    test('two runs at once load each row once', async () => {
      const { project, database } = await customers(kind);
      const runs = await Promise.all([json(project, 'run', 'load'), json(project, 'run', 'load')]);
      expect(runs.map(({ status, inserted }) => `${status} ${inserted}`).sort()).toEqual([
        'succeeded 0',
        'succeeded 2',
      ]);
      expect(await database.rows('SELECT count(*) FROM dim')).toEqual([['2']]);
    });

    test('Ctrl+C in the middle of writing leaves the target as it was', async () => {
      const { project, database } = await customers(kind);
      await rowloom(project, 'run', 'load');
      await database.exec(
        `INSERT INTO customer VALUES (3, 'x', 0), (4, 'x', 0); ${STALL_AT_4[kind.name]}`,
      );
      const { child, finished } = launch(project, ['run', 'load', '--json']);
      onTestFinished(() => void child.kill('SIGKILL'));
      await untilWriting(project);
      child.kill('SIGINT');
      const { stdout } = await finished;
      expect(JSON.parse(stdout)).toMatchObject({
        status: 'failed',
        error: 'The run was cancelled.',
      });

      await database.exec('DELETE FROM customer WHERE id > 3');
      expect(await json(project, 'run', 'load')).toMatchObject({
        status: 'succeeded',
        inserted: 1,
      });
      expect(await database.rows('SELECT max(sk), count(*) FROM dim')).toEqual([['3', '3']]);
      expect(readdirSync(join(project, '.rowloom/scratch'))).toEqual([]);
    });
  });
}

async function expectOneMessage(command, pattern) {
  const { status, stdout, stderr } = await command;
  expect(stderr.split('\n').filter((line) => line.startsWith('error: '))).toEqual([
    expect.stringMatching(pattern),
  ]);
  expect(stdout + stderr).not.toMatch(/^\s+at /m);
  expect(status).toBe(1);
}

describe.skipIf(!POSTGRES.available)('trouble with PostgreSQL', () => {
  const reconnect = (project, url) => rowloom(project, 'connection', 'add', 'db', url, '--replace');

  test('a wrong password or a server that is down gives one message', async () => {
    const { project, database } = await customers(POSTGRES);
    await reconnect(project, database.url.replace(/:[^:]*@/, ':${DB_PASSWORD}@'));
    expect((await json(project, 'validate')).items[0]).toMatchObject({
      valid: true,
      diagnostics: [{ severity: 'warning' }],
    });
    await expectOneMessage(
      rowloom(project, 'run', 'load'),
      /needs the environment variable DB_PASSWORD/,
    );
    await expectOneMessage(
      launch(project, ['run', 'load'], { DB_PASSWORD: 'hunter2' }).finished,
      /^(?!.*hunter2).*refused the password of user rowloom/,
    );
    await reconnect(project, `postgres://u@127.0.0.1:${await freePort()}/d`);
    await expectOneMessage(rowloom(project, 'preview', 'load'), /nothing answers at 127.0.0.1/);
  });

  test('a read that breaks off fails the run', async () => {
    const { project, database } = await customers(POSTGRES);
    await database.exec(`DROP TABLE customer; CREATE VIEW customer AS SELECT i AS id, 'x'::text AS city,
      CASE WHEN i = 200000 THEN pg_terminate_backend(pg_backend_pid())::int END AS seen FROM generate_series(1, 300000) i`);
    await expectOneMessage(rowloom(project, 'run', 'load'), /src_customer: .*(terminat|lost)/);
    expect(await database.rows("SELECT to_regclass('dim')")).toEqual([[null]]);
  });
});

test('a damaged mapping gives one message, and is left as it is', async () => {
  const { project } = await customers(SQLITE);
  const path = join(project, 'mappings/load.json');
  writeFileSync(path, '{"formatVersion": 1,,');
  await expectOneMessage(
    rowloom(project, 'run', 'load'),
    /mappings\/load.json is damaged at line 1, column 21/,
  );
  expect(await json(project, 'validate', 'load')).toMatchObject({
    exit: 1,
    items: [{ valid: false, diagnostics: [{ code: 'damaged-file' }] }],
  });
  await expectOneMessage(
    rowloom(
      project,
      ...'new copy load --source db:customer --target db:t --create-target'.split(' '),
    ),
    /already has a mapping load/,
  );
  expect(readFileSync(path, 'utf8')).toBe('{"formatVersion": 1,,');
});

test('a template names the column or table that it cannot find', async () => {
  const { project } = await customers(SQLITE);
  const create = (options) =>
    rowloom(project, ...`new scd1 other --source db:customer --target db:d ${options}`.split(' '));
  await expectOneMessage(
    create('--key id'),
    /no table d\. To have the first run create it, add --create-target/,
  );
  await expectOneMessage(
    create('--key idd --create-target'),
    /--key names idd, but customer has no such column. Did you mean id\?/,
  );
  expect(existsSync(join(project, 'mappings/other.json'))).toBe(false);
});

test('a template says which columns it leaves out, and takes up a far-future end', async () => {
  const { project, database } = await customers(SQLITE);
  await database.exec(
    "CREATE TABLE d (sk INTEGER, id INTEGER, town TEXT, valid_from DATETIME, valid_to DATETIME); INSERT INTO d (valid_to) VALUES ('2090-12-31')",
  );
  const command = 'new scd2 other --source db:customer --target db:d --key id'.split(' ');
  await expectOneMessage(
    rowloom(project, ...command),
    /d has versions whose valid_to is 2090-12-31, which this load would take for closed/,
  );
  await database.exec("UPDATE d SET valid_to = '9999-12-31'");
  expect((await json(project, ...command)).notes).toEqual([
    expect.stringContaining('valid_to is 9999-12-31. Those count as current'),
    'These columns of customer have no namesake, and are not loaded: city, seen.',
    'These columns of d have no namesake, and get no value: town.',
  ]);
});

test('a killed run frees its lock even in the middle of a long SQLite statement', async () => {
  const { project, database } = await customers(SQLITE);
  await rowloom(project, 'run', 'load');
  await database.exec(`UPDATE customer SET city = 'Rome'; CREATE TRIGGER slow AFTER UPDATE ON dim BEGIN
    SELECT count(*) FROM (WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1e9) SELECT i FROM n); END`);
  const { child } = launch(project, ['run', 'load']);
  await untilWriting(project);
  await setTimeout(1000);
  child.kill('SIGKILL');
  await database.exec('DROP TRIGGER slow');
  expect(await json(project, 'run', 'load')).toMatchObject({ status: 'succeeded', updated: 2 });
});

test('a SQLite file that does not exist is created by a run, and not by a preview', async () => {
  const { project } = await customers(SQLITE);
  const path = join(project, 'out/new.db');
  await rowloom(project, 'connection', 'add', 'out', `sqlite:${path}`);
  await rowloom(
    project,
    ...'new copy c --source db:customer --target out:t --create-target'.split(' '),
  );
  expect((await json(project, 'preview', 'c')).nodes[0].totals.insert).toBe(2);
  expect(existsSync(path)).toBe(false);
  expect(await json(project, 'run', 'c')).toMatchObject({ inserted: 2 });
});

test.each([
  [['frobnicate']],
  [['run']],
  [['new', 'scd9', 'x']],
  [['connection', 'add', 'c', 'nonsense']],
])('wrong usage %j ends with 2, and with JSON when that is asked for', async (args) =>
  expect(await json(temporaryFolder(), ...args)).toMatchObject({
    exit: 2,
    status: 'failed',
    error: expect.any(String),
  }),
);
