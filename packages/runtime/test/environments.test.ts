import { join } from 'node:path';
import { Readable } from 'node:stream';
import { parseConnectionUrl } from '@rowloom/mapping';
import { openSqlite } from '@rowloom/testing';
import { expect, onTestFinished, test } from 'vitest';
import {
  addEnvironment,
  Connections,
  changeEnvironment,
  OpenEnvironments,
  protectionOf,
  removeEnvironment,
  removeIdleEnvironment,
  renameItem,
  Scheduler,
  uploadFile,
} from '../src/index.ts';
import { copy, eventually, held, inTurn, load, logging, Site, shell, text } from './site.ts';

/** A project with the environment `production` too, and the same project as seen from there. */
async function twoSites() {
  const development = await Site.open();
  const project = addEnvironment(development.project, { name: 'production' });
  const environments = new OpenEnvironments(development.workspace);
  onTestFinished(() => environments.close());
  const production = Object.assign(new Site(), environments.get('production'), {
    project,
    root: project.root,
  });
  development.save('mapping', 'm', copy('customer', 'copied'));
  return [development, production];
}

async function giveDatabase(site) {
  site.db = site.database('db', openSqlite(join(site.root, 'live.db')));
  await site.db.exec(`CREATE TABLE log (note TEXT); CREATE TABLE customer (id INTEGER, city TEXT);
    INSERT INTO customer VALUES (9, 'Lima')`);
}

test('an environment uses only its own connections, and its runs and plans are its own', async () => {
  const [development, production] = await twoSites();
  expect((await production.run('m')).error).toContain(
    'The environment production has no connection db.',
  );
  development.save('workflow', 'wf', inTurn(shell('a', 'touch began'), logging('b')));
  expect((await production.run('wf')).error).toContain('production has no connection db.');
  expect(production.read('began')).toBeUndefined();
  await giveDatabase(production);
  const item = { kind: 'mapping', name: 'm' };
  const plan = await development.monitor.plan(item, { trigger: 'designer' }).finished;
  expect(() => production.monitor.apply(plan.runId, { trigger: 'designer' })).toThrow(
    `The environment production has no plan ${plan.runId}.`,
  );
  const [tried, live] = await Promise.all([development.succeed('m'), production.succeed('m')]);
  expect([tried.environment, live.environment]).toEqual(['development', 'production']);
  expect(await production.rows('copied')).toEqual(['9 Lima']);
  expect(await development.rows('copied')).toHaveLength(3);
  await expect(production.monitor.undo(tried.runId)).rejects.toThrow(
    'The history of production has no run',
  );
  await expect(development.restart(live)).rejects.toThrow('The history of development has no run');

  await renameItem(development.workspace, { kind: 'mapping', from: 'm', to: 'n' });
  expect((await production.monitor.get(live.runId)).name).toBe('n');
  await production.monitor.undo(live.runId);
  expect(await development.rows('copied')).toHaveLength(3);
});

test('a password stays in its environment, unless its connection is shared', async () => {
  const [development, production] = await twoSites();
  const { connections } = production.workspace;
  development.connect('dwh', 'postgres://etl:secret@db.example.org/dwh');
  expect(() => connections.resolve('dwh')).toThrow('production has no connection dwh');
  connections.share('dwh');
  expect(connections.resolve('dwh').password).toBe('secret');
  const elsewhere = parseConnectionUrl('postgres://etl@live.example.org/dwh');
  expect(connections.resolve('dwh', elsewhere).password).toBeUndefined();

  production.connect('dwh', 'postgres://etl@db.example.org/dwh');
  expect(connections.resolve('dwh').password).toBeUndefined();
  production.connect('dwh', 'postgres://etl:other@db.example.org/dwh');
  expect(development.workspace.connections.resolve('dwh').password).toBe('secret');
  connections.remove('dwh');
  expect(connections.names()).toEqual([]);

  production.connect('dwh', 'postgres://etl:other@db.example.org/dwh');
  removeEnvironment(production.project);
  const again = new Connections(addEnvironment(development.project, { name: 'production' }));
  expect(again.names()).toEqual([]);
  expect(development.workspace.connections.resolve('dwh').password).toBe('secret');
});

test('parameter values, commands and schedules follow the environment', async () => {
  const sites = await twoSites();
  const [development, production] = sites;
  await giveDatabase(production);
  development.save('parameter', 'project', { parameters: [text('WHO', 'anyone')] });
  development.save('parameter', 'environment.production', { parameters: [text('WHO', 'live')] });
  const tasks = [logging('a', '$$WHO'), shell('b', 'printenv ROWLOOM_ENV > seen')];
  const schedule = { cron: '0 2 * * *', timeZone: 'UTC' };
  development.save('workflow', 'usual', { schedule, tasks: tasks.slice(0, 1) });
  development.save('workflow', 'live', {
    schedule: { ...schedule, environments: ['production'] },
    tasks,
  });
  for (const [site, name] of [
    [development, 'usual'],
    [production, 'live'],
  ]) {
    const scheduler = new Scheduler(site.workspace, site.monitor, expect.fail);
    for (const time of ['01:59', '02:00']) await scheduler.look(Date.parse(`2026-01-01T${time}Z`));
    await eventually(() => site.monitor.list({ limit: 9 })).toMatchObject([
      { name, status: 'succeeded' },
    ]);
  }
  expect(await Promise.all(sites.map((site) => site.log()))).toEqual([['anyone'], ['live']]);
  expect(production.read('seen')).toBe('production\n');
});

test("the values of a project's only environment hold", async () => {
  const site = await Site.open();
  const other = addEnvironment(site.project, { name: 'test', firstName: 'production' });
  site.save('parameter', 'project', { parameters: [text('WHO', 'anyone')] });
  site.save('parameter', 'environment.production', { parameters: [text('WHO', 'live')] });
  site.save('workflow', 'wf', inTurn(logging('a', '$$WHO')));
  removeEnvironment(other);
  await site.succeed('wf');
  expect(await site.log()).toEqual(['live']);
});

test('a first upload gets a folder of its own, and a refused one leaves no connection', async () => {
  const [development, production] = await twoSites();
  const upload = ({ workspace }, name, content) =>
    uploadFile(workspace, 'files', { name, content: Readable.from([Buffer.from(content)]) });
  await upload(development, 'a.csv', 'tried');
  await expect(upload(production, '../a.csv', 'live')).rejects.toThrow('not the name of a file');
  expect(production.workspace.connections.names()).toEqual([]);
  await upload(production, 'a.csv', 'live');
  expect(development.read('files/a.csv')).toBe('tried');
  expect(production.read('files-production/a.csv')).toBe('live');
});

test('a write to a connection that is shared from a protected environment must be agreed to', async () => {
  const [first, other] = await twoSites();
  other.workspace.connections.share('db');
  other.database('own');
  const into = (connection, parameters) =>
    copy('customer', 'copied', { write: { connection }, parameters });
  first.save('mapping', 'reads', into('own'));
  first.save('mapping', 'open', into('$$TO', [{ name: 'TO', type: 'name', value: 'own' }]));
  first.save('workflow', 'wf', inTurn(logging('a')));
  const reasonFor = (write) => protectionOf(other.workspace, write);
  expect(await reasonFor({ name: 'm' })).toBeUndefined();
  const { runId } = await other.succeed('m');
  changeEnvironment(first.project, { protected: true });
  for (const write of [
    { name: 'm' },
    { name: 'wf' },
    { name: 'open' },
    { runId },
    { connection: 'db' },
    {},
  ])
    expect(await reasonFor(write)).toBe(
      'production shares db with development, which is protected',
    );
  for (const write of [{ name: 'reads' }, { connection: 'own' }])
    expect(await reasonFor(write)).toBeUndefined();
});

test('an environment stays while it has a run, and a schedule that lists a removed one is not valid', async () => {
  const [development, production] = await twoSites();
  const schedule = { cron: '0 2 * * *', timeZone: 'UTC', environments: ['production'] };
  development.save('workflow', 'wf', { schedule, tasks: [held('a')] });
  const run = production.start('wf');
  await production.started('a');
  await expect(removeIdleEnvironment(production.workspace)).rejects.toThrow(
    'is going on in production',
  );
  production.write('a');
  await run.finished;
  expect(development.problems('wf')).toEqual([]);
  await removeIdleEnvironment(production.workspace);
  expect(development.problems('wf')).toEqual([
    expect.stringContaining('The schedule lists production'),
  ]);
});

test.each([load('m'), logging('m')])(
  'a restart does not keep a $kind task whose connection has moved',
  async (task) => {
    const [site] = await twoSites();
    site.save('workflow', 'wf', inTurn(task, shell('b', 'test -e mended')));
    const failed = await site.run('wf');
    site.write('mended');
    await giveDatabase(site);
    await expect(site.restart(failed)).rejects.toThrow(
      'Connection db led somewhere else when m ran',
    );
    const forced = await site.monitor.restart(failed.runId, { trigger: 'designer', force: true });
    expect((await forced.finished).status).toBe('succeeded');
  },
);
