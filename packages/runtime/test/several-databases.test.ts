import { describe, expect, test } from 'vitest';
import { newMapping } from '../src/index.ts';
import { COLUMNS, Site, target } from './site.ts';

/** New customers go into `dim`, and by way of its lookup into a second database, which refuses to commit them. */
async function partlyCommitted() {
  const site = await Site.open();
  const second = site.database('second');
  await second.exec(`CREATE TABLE allowed (id INTEGER PRIMARY KEY);
    CREATE TABLE news (id INTEGER REFERENCES allowed DEFERRABLE INITIALLY DEFERRED, city TEXT)`);
  const [source, dim] = ['customer', 'dim'].map((table) => ({ connection: 'db', table }));
  await newMapping(site.workspace, {
    kind: 'append',
    name: 'both',
    source,
    target: dim,
    key: ['id'],
    createTarget: true,
  });
  const { content } = site.project.read('mapping', 'both');
  content.nodes.push(target('news', { name: 'news', connection: 'second' }));
  content.links.push(
    ...COLUMNS.map(({ name }) => ({ from: `rtr_changes.NEW.${name}`, to: `news.${name}` })),
  );
  site.save('mapping', 'both', content);
  const failed = await site.run('both');
  expect(failed.error).toContain('The changes to db were already committed.');
  const allow = () => second.exec('INSERT INTO allowed VALUES (1), (2), (3), (4)');
  const counts = async () => [
    (await site.rows('dim')).length,
    (await site.rows('news', second)).length,
  ];
  expect(await counts()).toEqual([3, 0]);
  await site.db.exec("INSERT INTO customer VALUES (4, 'Bern')");
  return { site, failed, allow, counts };
}

describe('A load that only one of its two databases has committed', () => {
  test('cannot be planned past', async () => {
    const { site, allow } = await partlyCommitted();
    await allow();
    const plan = () =>
      site.monitor.plan({ kind: 'mapping', name: 'both' }, { trigger: 'designer' }).finished;
    expect((await plan()).error).toContain('committed in only some of its databases');
    const [{ notes }] = (await site.succeed('both')).tasks;
    expect(notes[0].message).toContain('3 inserted, 0 updated and 0 deleted in news');
    expect(await plan()).toMatchObject({ status: 'succeeded', inserted: 0 });
  });

  test('is finished by a restart, which passes over that one', async () => {
    const { site, failed, allow, counts } = await partlyCommitted();
    await allow();
    expect(await site.restart(failed)).toMatchObject({ status: 'succeeded' });
    expect(await counts()).toEqual([3, 3]);
    const next = await site.succeed('both');
    expect(await counts()).toEqual([4, 4]);
    await site.monitor.undo(next.runId);
    expect(await counts()).toEqual([3, 3]);
  });

  test('is finished by the next run, before that loads', async () => {
    const { site, allow, counts } = await partlyCommitted();
    await allow();
    expect((await site.succeed('both')).tasks[0].notes[0].message).toContain(
      'The rest was written first',
    );
    expect(await counts()).toEqual([4, 4]);
  });

  test('stops every run while it cannot be finished, until it is given up', async () => {
    const { site, failed, counts } = await partlyCommitted();
    await expect(site.monitor.undo(failed.runId)).rejects.toThrow('only some of its targets');
    expect((await site.run('both')).error).toMatch(/cannot be finished.*FOREIGN KEY.*--force/);
    await site.db.exec('DELETE FROM customer WHERE id = 4');
    const forced = await site.monitor.start(failed, { trigger: 'designer', force: true }).finished;
    expect(forced.tasks[0].notes[0].message).toContain('given up');
    expect(await counts()).toEqual([3, 0]);
  });
});
