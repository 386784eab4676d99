import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { openSqlite, rowloom, temporaryFolder } from '@rowloom/testing';
import { expect, onTestFinished, test } from 'vitest';
import { AuditLog, backUp, Project, prune, restoreBackup } from '../src/index.ts';
import { COLUMNS, copy, Site, source, target, wired } from './site.ts';

const DAY = 86_400_000;

/** A project with one run, which has rejects and undo data. */
async function siteWithRun(settings) {
  const site = await Site.open(settings);
  const inputs = COLUMNS.map(({ name }) => ({ name }));
  const flag = {
    kind: 'updateStrategy',
    name: 'upd',
    inputs,
    expression: 'IIF(id = 2, DD_REJECT, DD_INSERT)',
  };
  site.save('mapping', 'm', {
    nodes: [source('customer'), flag, target('result')],
    links: wired('src', 'upd', 'tgt'),
  });
  return { site, run: await site.succeed('m') };
}

async function setVersion(path, version) {
  const store = openSqlite(path);
  await store.exec(`PRAGMA user_version = ${version}`);
  await store.close();
}

test('a backup of a project in use brings its runs, rejects, undo data and passwords to another folder', async () => {
  const { site, run } = await siteWithRun();
  site.connect('pg', 'postgres://u:secret@127.0.0.1:1/d');
  const file = join(temporaryFolder(), 'backup.zip');
  await backUp(site.project, file);
  expect(statSync(file).mode & 0o077).toBe(0);
  await expect(backUp(site.project, file)).rejects.toThrow('exists');
  await expect(restoreBackup(site.project, file)).rejects.toThrow(
    'A server or a run is using this project.',
  );

  const other = temporaryFolder();
  cpSync(site.root, other, { recursive: true, filter: (path) => !path.includes('.rowloom') });
  rmSync(join(site.root, '.rowloom/rejects'), { recursive: true });
  const json = async (...args) => JSON.parse((await rowloom(other, ...args, '--json')).stdout);
  await json('restore', file);
  expect((await json('rejects', run.runId)).total).toBe(1);
  expect((await json('connection', 'list')).connections.at(-1)).toMatchObject({
    name: 'pg',
    hasPassword: true,
  });
  expect((await json('undo', run.runId)).status).toBe('succeeded');
  expect(await site.rows('result')).toEqual([]);
  const { replaced } = await json('restore', file);
  expect(readdirSync(replaced)).toContain('history.db');
});

test('a backup that is damaged, foreign or newer changes nothing', async () => {
  const project = Project.create(temporaryFolder());
  const key = project.privateKey('secret.key');
  const [good, newer, bad] = ['good', 'newer', 'bad'].map((name) => join(temporaryFolder(), name));
  await backUp(project, good);
  await setVersion(project.commonPath('audit.db'), 99);
  await backUp(project, newer);
  await expect(restoreBackup(project, newer)).rejects.toThrow('was written by a newer Rowloom');
  const bytes = readFileSync(good);
  const flipped = Buffer.from(bytes);
  // Its checksum in the directory of the zip file.
  flipped[bytes.lastIndexOf('secret.key') - 30] ^= 1;
  for (const [content, cause] of [
    [flipped, 'secret.key in it is damaged'],
    [bytes.subarray(0, 100), 'cannot be restored'],
    [
      bytes.toString('latin1').replaceAll('rowloom-backup', 'someone-else-s'),
      '"rowloom backup" did not make it',
    ],
  ]) {
    writeFileSync(bad, content, 'latin1');
    await expect(restoreBackup(project, bad)).rejects.toThrow(cause);
  }
  expect(readdirSync(project.root).sort()).toEqual(['.rowloom', 'rowloom.json']);
  expect(project.privateKey('secret.key')).toEqual(key);
});

test.each([
  ['history.db', ['runs']],
  ['audit.db', ['connection', 'add', 'db', 'sqlite:a.db']],
  ['accounts.db', ['start', '--sign-in', '--port', '0', '--no-open']],
])('a %s from a newer release is refused, and nothing is touched', async (name, command) => {
  const project = Project.create(temporaryFolder());
  const path = project.commonPath(name);
  await setVersion(path, 99);
  const before = readFileSync(path);
  const { status, stderr } = await rowloom(project.root, ...command);
  expect([status, stderr]).toEqual([
    1,
    expect.stringContaining(`.rowloom/${name} was written by a newer Rowloom`),
  ]);
  expect(readFileSync(path)).toEqual(before);
  expect(project.list('connection')).toEqual([]);
});

test('a file from a newer release is never saved over', async () => {
  const site = await Site.open();
  const text = '{"formatVersion": 2, /* of another syntax */}';
  site.write('mappings/m.json', text);
  const content = { formatVersion: 1, ...copy('a', 'b') };
  expect(() => site.project.save('mapping', 'm', content)).toThrow(
    'written by a newer Rowloom (format 2)',
  );
  expect(site.read('mappings/m.json')).toBe(text);
});

test('all is kept by default, and otherwise each kind for its own days', async () => {
  const { site, run } = await siteWithRun({});
  const audit = await AuditLog.open(site.project);
  onTestFinished(() => audit.close());
  await audit.add({ user: 'u', via: 'API', action: 'ran', subject: 'mapping m' });
  const after = (days) => prune(site.project, audit, Date.now() + days * DAY);
  expect(await after(9999)).toEqual({ runs: 0, rejectFiles: 0, auditEntries: 0 });
  site.write(
    'rowloom.json',
    JSON.stringify({ formatVersion: 1, keep: { rejectDays: 2, runDays: 4, auditDays: 6 } }),
  );
  expect(await after(1)).toEqual({ runs: 0, rejectFiles: 0, auditEntries: 0 });
  expect(await after(3)).toEqual({ runs: 0, rejectFiles: 1, auditEntries: 0 });
  await expect(site.monitor.rejects(run.runId)).rejects.toThrow('no longer kept');
  expect(existsSync(site.project.privatePath('undo', run.runId))).toBe(true);
  expect(await after(5)).toEqual({ runs: 1, rejectFiles: 0, auditEntries: 0 });
  expect(await site.monitor.list({ limit: 5 })).toEqual([]);
  expect(existsSync(site.project.privatePath('undo', run.runId))).toBe(false);
  expect(await after(7)).toEqual({ runs: 0, rejectFiles: 0, auditEntries: 1 });
});

test('a saved value from a newer release stops the load, and stays as it is', async () => {
  const { site } = await siteWithRun();
  await site.db.exec(
    `UPDATE rowloom_state SET value = '{"formatVersion":2,"value":null,"serial":1}'`,
  );
  const [state, rows] = [await site.rows('rowloom_state'), await site.rows('result')];
  expect((await site.run('m')).error).toContain('was written by a newer Rowloom (format 2)');
  expect([await site.rows('rowloom_state'), await site.rows('result')]).toEqual([state, rows]);
});
