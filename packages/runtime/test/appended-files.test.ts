import { expect, test } from 'vitest';
import { findRunnable } from '../src/index.ts';
import { outcomeOf } from '../src/runs/crashes.ts';
import { copy, inTurn, load, Site, target, wired } from './site.ts';

test('a load that died between its appended file and its database is in doubt', async () => {
  const site = await Site.open();
  site.connect('out', 'file:out');
  const { nodes, links } = copy('customer', 'copied');
  site.save('mapping', 'm', {
    nodes: [...nodes, target('log.csv', { name: 'file', connection: 'out', append: true })],
    links: [...links, ...wired('src', 'file')],
  });
  const [task] = (await site.succeed('m')).tasks;
  const died = { ...task, receipt: { ...task.receipt, mark: 'never written' } };
  expect((await outcomeOf(died, 'It died.', site.workspace)).error).toMatchObject({
    code: 'commit-unknown',
    message: 'It died. It was committing, so its rows may have been appended to log.csv.',
  });
  expect((await outcomeOf(task, '', site.workspace)).committed).toBe(true);
});

/** The mapping `m` appends to a file, and then its database refuses to commit until `known` has rows. */
async function stoppingBetween() {
  const site = await Site.open();
  site.connect('out', 'file:out');
  await site.db.exec(`CREATE TABLE known (id INTEGER PRIMARY KEY);
    CREATE TABLE copied (id INTEGER REFERENCES known DEFERRABLE INITIALLY DEFERRED, city TEXT)`);
  const { nodes, links } = copy('customer', 'copied');
  site.save('mapping', 'm', {
    nodes: [...nodes, target('log.csv', { name: 'file', connection: 'out', append: true })],
    links: [...links, ...wired('src', 'file')],
  });
  return site;
}

test('rows that were appended before the database refused to commit are not appended again unasked', async () => {
  const site = await stoppingBetween();
  const plan = () =>
    site.monitor.plan({ kind: 'mapping', name: 'm' }, { trigger: 'designer' }).finished;
  await site.db.exec('INSERT INTO known VALUES (1), (2), (3)');
  const earlier = await plan();
  await site.db.exec('DELETE FROM known');
  expect((await site.run('m')).tasks[0].error.code).toBe('partly-committed');
  const once = site.read('out/log.csv');
  await site.db.exec('INSERT INTO known VALUES (1), (2), (3)');
  expect((await site.run('m')).error).toContain('may have appended to log.csv');
  expect((await plan()).error).toContain('may have appended to log.csv');
  const applied = await site.monitor.apply(earlier.runId, { trigger: 'designer' }).finished;
  expect(applied.error).toContain('may have appended to log.csv');
  expect(site.read('out/log.csv')).toBe(once);

  site.write('out/log.csv');
  const forced = site.monitor.start(findRunnable(site.workspace, 'm'), {
    trigger: 'designer',
    force: true,
  });
  expect((await forced.finished).error).toBeUndefined();
  expect(site.read('out/log.csv')).toBe(once);
  await site.succeed('m');
});

test('--repeat makes a stopped append again, but only --force lifts the guard for a later run', async () => {
  const site = await stoppingBetween();
  site.save('workflow', 'wf', inTurn(load('m')));
  const stopped = await site.run('wf');
  const once = site.read('out/log.csv');
  site.write('out/log.csv');
  expect((await site.restart(stopped, true)).tasks[0].error.code).toBe('partly-committed');
  await site.db.exec('INSERT INTO known VALUES (1), (2), (3)');
  const refused = await site.restart(await site.run('wf'), true);
  expect(refused.error).toContain('may have appended to log.csv');
  expect(site.read('out/log.csv')).toBe(once);

  site.write('out/log.csv');
  const forced = await site.monitor.restart(refused.runId, { trigger: 'designer', force: true });
  expect((await forced.finished).error).toBeUndefined();
  expect(site.read('out/log.csv')).toBe(once);
  expect(await site.rows('copied')).toHaveLength(3);
});
