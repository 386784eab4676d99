import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { findRunnable, newMapping } from '../src/index.ts';
import { copy, inTurn, link, load, logging, Site, shell, statuses, text } from './site.ts';

async function copying() {
  const site = await Site.open();
  await site.db.exec(
    'CREATE TABLE first (id INTEGER, city TEXT); CREATE TABLE second AS SELECT * FROM first',
  );
  site.save('mapping', 'one', copy('customer', 'first'));
  site.save('mapping', 'two', copy('customer', 'second'));
  const plan = (name) =>
    site.monitor.plan(findRunnable(site.workspace, name), { trigger: 'designer' }).finished;
  return { site, plan };
}

describe('The plan of a workflow', () => {
  test('follows its conditions by the planned counts, and is applied and undone whole', async () => {
    const { site, plan } = await copying();
    const count = {
      kind: 'assignment',
      name: 'count',
      assignments: [{ variable: 'SEEN', expression: "$$SEEN || 'x'" }],
    };
    site.save('workflow', 'flow', {
      parameters: [text('SEEN', '', { persistent: true })],
      tasks: [
        load('one', { commandAfter: 'touch after' }),
        load('two'),
        count,
        shell('never', 'false'),
      ],
      links: [
        link('one', 'two', '$one.TgtSuccessRows = 3'),
        link('two', 'count'),
        link('one', 'never', '$one.TgtSuccessRows = 0'),
      ],
    });
    const planned = await plan('flow');
    expect(planned).toMatchObject({ status: 'succeeded', inserted: 6, approximate: [] });
    expect(statuses(planned)).toMatchObject({ two: 'succeeded', never: 'skipped' });
    expect([site.read('after'), await site.monitor.list({ limit: 5 })]).toEqual([undefined, []]);

    await site.db.exec('DELETE FROM customer');
    const run = await site.monitor.apply(planned.runId, { trigger: 'designer' }).finished;
    expect(run).toMatchObject({ status: 'succeeded', inserted: 6, planId: planned.runId });
    expect([site.read('after'), (await site.rows('second')).length]).toEqual(['', 3]);
    const seen = async () =>
      JSON.parse((await (await site.workspace.store()).state.all())['variable/workflow flow/SEEN'])
        .value;
    expect(await seen()).toBe('x');
    await site.monitor.undo(run.runId);
    expect([await site.rows('first'), await site.rows('second'), await seen()]).toEqual([
      [],
      [],
      null,
    ]);
  });

  test('is approximate, and cannot be applied, if a task reads what another writes or runs SQL', async () => {
    const { site, plan } = await copying();
    await site.succeed('one');
    site.save('mapping', 'two', copy('first', 'second'));
    site.save('workflow', 'flow', inTurn(load('one'), load('two'), logging('note')));
    const planned = await plan('flow');
    expect(planned.approximate).toEqual([
      'note: A plan runs none of your SQL.',
      'In a run, two will also see what one has written to first.',
    ]);
    expect([planned.notUndoable, await site.log()]).toEqual(['it has the SQL task note', []]);
    expect(() => site.monitor.apply(planned.runId, { trigger: 'designer' })).toThrow(
      'It is approximate',
    );
    await expect(site.monitor.undo((await site.succeed('flow')).runId)).rejects.toThrow(
      'it has the SQL task note',
    );
  });

  test('is refused once its connection leads elsewhere, and only the last three are kept', async () => {
    const { site, plan } = await copying();
    const plans = [await plan('one'), await plan('one'), await plan('one'), await plan('one')];
    expect(() => site.monitor.getPlan(plans[0].runId)).toThrow('The project has no plan');
    site.connect('db', site.database('other').url);
    const run = await site.monitor.apply(plans[1].runId, { trigger: 'designer' }).finished;
    expect(run.error).toBe('Connection db led somewhere else when the plan was made.');
  });
});

describe('Undo', () => {
  test('takes runs back from the latest of a table, and passes over those that wrote nothing', async () => {
    const { site } = await copying();
    site.save('mapping', 'also', copy('customer', 'first'));
    const [one, also] = [await site.succeed('one'), await site.succeed('also')];
    await site.succeed('two');
    await site.db.exec('DELETE FROM customer');
    await site.succeed('one');
    await expect(site.monitor.undo(one.runId)).rejects.toThrow(
      `run ${also.runId} has written to first since. Undo that first.`,
    );
    await site.monitor.undo(also.runId);
    await site.monitor.undo(one.runId);
    expect([await site.rows('first'), (await site.rows('second')).length]).toEqual([[], 3]);
    await expect(site.monitor.undo(one.runId)).rejects.toThrow('it has been undone already');
  });

  test('keeps no more than the project allows, and drops the oldest first', async () => {
    const { site } = await copying();
    const first = await site.succeed('one');
    site.write('rowloom.json', JSON.stringify({ formatVersion: 1, undo: { days: 0 } }));
    const second = await site.succeed('two');
    expect(readdirSync(join(site.root, '.rowloom/undo'))).toEqual([second.runId]);
    await expect(site.monitor.undo(first.runId)).rejects.toThrow('its undo data is gone');
  });
});

describe('Undo among other runs', () => {
  const table = (name) => ({ connection: 'db', table: name });
  const template = (site, kind, name, from, options) =>
    newMapping(site.workspace, {
      kind,
      name,
      source: table(from),
      target: table(name),
      key: ['id'],
      createTarget: true,
      ...options,
    });

  test('of a run that wrote nothing does not bring back the watermark of one that was undone', async () => {
    const site = await Site.open();
    await site.db.exec(
      "CREATE TABLE w (id INTEGER, at TIMESTAMP); INSERT INTO w VALUES (1, '2020-01-01 00:00:00')",
    );
    await template(site, 'scd1', 'copied', 'w', { changedAt: 'at' });
    await site.succeed('copied');
    await site.db.exec(
      "INSERT INTO w VALUES (2, '2020-02-01 00:00:00'), (3, '2020-03-01 00:00:00')",
    );
    const runs = [await site.succeed('copied'), await site.succeed('copied')];
    for (const { runId } of runs) await site.monitor.undo(runId);
    expect(await site.succeed('copied')).toMatchObject({ inserted: 2 });
  });

  test('is refused if a version that it opens again would not be the only current one', async () => {
    const site = await Site.open();
    await template(site, 'scd2', 'dim', 'customer', { deletes: true });
    await site.succeed('dim');
    await site.db.exec('DELETE FROM customer WHERE id = 1');
    const { runId } = await site.succeed('dim');
    await site.db.exec("INSERT INTO dim VALUES (9, 1, 'Oslo', '2090-01-01 00:00:00', NULL)");
    const before = await site.rows('dim');
    await expect(site.monitor.undo(runId)).rejects.toThrow(
      'would leave dim with more than one current row for id = 1',
    );
    expect(await site.rows('dim')).toEqual(before);
  });

  test('waits for a later load that has looked its rows up, unless it is forced', async () => {
    const site = await Site.open();
    await site.db.exec(
      'CREATE TABLE sale (id INTEGER PRIMARY KEY, buyer INTEGER); INSERT INTO sale VALUES (1, 3), (2, 8)',
    );
    await template(site, 'scd1', 'dim', 'customer', {
      surrogateKey: 'sk',
      unknownMember: true,
      unknownKey: 0,
    });
    const { runId } = await site.succeed('dim');
    const facts = (key) =>
      template(site, 'fact', 'fact', 'sale', {
        dimensions: [{ ...table('dim'), into: 'sk', key }],
      });
    await expect(facts()).rejects.toThrow('The key of dim is id, and so is that of sale itself.');
    expect(await facts(['buyer=id'])).toEqual([]);
    const later = await site.succeed('fact');
    expect(await site.rows('fact')).toEqual(['1 3 3', '2 8 0']);
    await expect(site.monitor.undo(runId)).rejects.toThrow(
      `run ${later.runId} has looked up dim since`,
    );
    await site.monitor.undo(runId, { force: true });
    expect(await site.rows('dim')).toEqual([]);
  });

  test('a stale plan of a workflow writes none of its tasks', async () => {
    const { site, plan } = await copying();
    site.save('workflow', 'flow', inTurn(load('one'), load('two')));
    const { runId } = await plan('flow');
    await site.db.exec('ALTER TABLE second ADD COLUMN more TEXT');
    const run = await site.monitor.apply(runId, { trigger: 'designer' }).finished;
    expect(run.error).toContain('two: The plan is out of date');
    expect(await site.rows('first')).toEqual([]);
  });
});
