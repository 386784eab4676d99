import { followInHeadings } from '@rowloom/mapping';
import { expect, test } from 'vitest';
import {
  duplicateFile,
  editSaved,
  findRunnable,
  listSaved,
  renameItem,
  usersOf,
} from '../src/index.ts';
import { call, copy, inTurn, load, Site, source, target, text } from './site.ts';

const ONCE = "TO_CHAR($LastRunTime, 'YYYY') = '1970'";

test('a load keeps its state and its runs through renames, and shares them with nothing', async () => {
  const site = await Site.open();
  const once = copy('customer', 'result', {
    read: { filter: `city = $$CITY AND ${ONCE}` },
    parameters: [text('CITY', 'Oslo')],
  });
  const count = async () => (await site.rows('result')).length;
  site.save('mapping', 'm', once);
  site.write('own.par', '[Home.WF:own.ST:m]\n$$CITY=Rome\n');
  site.save('workflow', 'own', { parameterFile: 'own.par', tasks: [load('m')] });
  site.save('workflow', 'parent', inTurn(call('own')));
  for (const name of ['m', 'parent']) await site.succeed(name);
  expect(await site.rows('result')).toEqual(['1 Oslo', '2 Rome']);

  await renameItem(site.workspace, { kind: 'mapping', from: 'm', to: 'n' });
  await renameItem(site.workspace, { kind: 'mapping', from: 'n', to: 'o' });
  await renameItem(site.workspace, { kind: 'workflow', from: 'own', to: 'mine' });
  const { history } = await site.workspace.store();
  expect(await history.list({ mapping: 'o', limit: 9 })).toMatchObject([
    { name: 'parent' },
    { name: 'o' },
  ]);
  expect(site.read('own.par')).toContain('[Home.WF:mine.ST:o]');
  await site.db.exec('DELETE FROM result');
  for (const name of ['o', 'parent']) await site.succeed(name);
  expect(await count()).toBe(0);

  duplicateFile(site.project, { kind: 'mapping', from: 'o', to: 'twin' });
  duplicateFile(site.project, { kind: 'mapping', from: 'o', to: 'm' });
  for (const name of ['twin', 'm']) {
    await site.db.exec('DELETE FROM result');
    await site.succeed(name);
    expect(await count()).toBe(1);
  }
});

test('a sequence and a variable of a workflow go on after a rename', async () => {
  const site = await Site.open();
  site.save('mapping', 'm', {
    nodes: [
      source('customer'),
      target('result'),
      { kind: 'sequence', name: 'seq', start: 10, increment: 1 },
    ],
    links: [
      { from: 'seq.NEXTVAL', to: 'tgt.id' },
      { from: 'src.city', to: 'tgt.city' },
    ],
  });
  site.save('workflow', 'w', {
    parameters: [{ name: 'N', type: 'integer', value: '0', persistent: true }],
    tasks: [
      load('m'),
      { kind: 'assignment', name: 'add', assignments: [{ variable: 'N', expression: '$$N + 1' }] },
    ],
  });
  await site.succeed('w');
  await site.db.exec('DELETE FROM result');
  await renameItem(site.workspace, { kind: 'mapping', from: 'm', to: 'n' });
  await renameItem(site.workspace, { kind: 'workflow', from: 'w', to: 'v' });
  await site.succeed('v');
  expect(await site.rows('result')).toEqual(['13 Oslo', '14 Rome', "15 L'Aquila"]);
  expect(await listSaved(site.workspace)).toMatchObject([{ label: '$$N', value: '2' }]);
});

test('calls of a function follow it, unless any step of the rename fails', async () => {
  const site = await Site.open();
  const expressionOf = (name) => site.project.read('function', name).content.expression;
  const renaming = { kind: 'function', from: 'one', to: 'unit' };
  site.save('function', 'one', { parameters: [], expression: "'1'" });
  site.save('function', 'two', { parameters: [], expression: ":udf.ONE() || ':UDF.one()'" });
  expect(usersOf(site.project, 'function', 'one')).toEqual([{ kind: 'function', name: 'two' }]);

  site.write('folders.json', '{');
  await expect(renameItem(site.workspace, renaming)).rejects.toThrow('folders.json is damaged');
  expect(site.project.list('function')).toEqual(['one', 'two']);
  expect(expressionOf('two')).toBe(":udf.ONE() || ':UDF.one()'");

  site.write('folders.json', '{ "formatVersion": 1, "folders": {} }');
  await renameItem(site.workspace, renaming);
  expect(expressionOf('two')).toBe(":UDF.unit() || ':UDF.one()'");
});

test('only the headings of a parameter file follow a rename', () => {
  const renaming = { kind: 'workflow', from: 'w', to: 'v' };
  expect(followInHeadings('[w.WF:w.ST:w]\r\n$$A=[w]\n[w.w]\n[ww]', renaming)).toBe(
    '[w.WF:v.ST:w]\r\n$$A=[w]\n[w.v]\n[ww]',
  );
  expect(followInHeadings('[F.WF:W] ; for w', renaming)).toBe('[F.WF:v] ; for w');
});

test('a copy by hand of a renamed mapping does not run on its saved values', async () => {
  const site = await Site.open();
  site.save('mapping', 'm', copy('customer', 'result'));
  await renameItem(site.workspace, { kind: 'mapping', from: 'm', to: 'n' });
  site.write('mappings/twin.json', site.read('mappings/n.json'));
  expect((await site.run('twin')).error).toContain(
    'twin and n would both keep their saved values as m',
  );
  site.write('mappings/twin.json', site.read('mappings/n.json').replace('"m"', '"m-2"'));
  expect([...site.problems('twin'), ...site.problems('n')]).toEqual([]);
});

test.each([
  ['mapping', copy('customer', 'result', { read: { filter: 'SYSDATE > $LastRunTime' } })],
  [
    'workflow',
    {
      parameters: [{ name: 'N', type: 'integer', value: '0', persistent: true }],
      tasks: [{ kind: 'timer', name: 't', seconds: 0 }],
    },
  ],
])('a %s that arrives under the old name of a renamed one is refused', async (kind, content) => {
  const site = await Site.open();
  site.save(kind, 'old', content);
  await renameItem(site.workspace, { kind, from: 'old', to: 'renamed' });
  site.save(kind, 'old', content);
  site.save('workflow', 'caller', { tasks: [{ kind, name: 'task', [kind]: 'old' }] });
  const clash = 'would both keep their saved values as old';
  for (const name of ['old', 'renamed', 'caller']) {
    expect((await site.run(name)).error).toContain(clash);
    expect(site.problems(name).join()).toContain(clash);
  }
  const plan = site.monitor.plan(findRunnable(site.workspace, 'old'), { trigger: 'designer' });
  await expect(plan.finished).rejects.toThrow(clash);
  const [{ name }] = await listSaved(site.workspace);
  await expect(editSaved(site.workspace, name, null)).rejects.toThrow(clash);
});
