import { applyFix } from '@rowloom/mapping';
import { ALL_DATABASES, SOME_DATABASES } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { editSaved, fixGraph } from '../src/index.ts';
import { column, Demo, sqlOf } from './demo-jobs.ts';

const REFRESH = 'refresh/sa_projects.pa_event';

async function expectCopied({ source, warehouse }) {
  for (const query of [
    'SELECT TASK_ID, PROJECT_ID, EVENT_NUM, EVENT_TYPE, BILL_AMOUNT FROM PA_EVENT ORDER BY 1, 2, 3',
    'SELECT CENTRE_ID, PERIOD_NUM, LINE_NUM, AMOUNT FROM PA_COST ORDER BY 1, 2, 3',
  ])
    expect(await warehouse.rows(query)).toEqual(await source.rows(query));
}

for (const kind of ALL_DATABASES) {
  describe.skipIf(!kind.available)(`the incremental load from a plan on ${kind.name}`, () => {
    test('a task loads in full, then incrementally, and in full again once its date is cleared', async () => {
      const demo = await Demo.on(kind, 'erp');
      expect(demo.problems('plan_projects')).toEqual([]);
      await demo.warehouse.exec("INSERT INTO PA_EVENT VALUES (9, 9, 9, 'Stray', 1, NULL)");
      const first = (await demo.run('plan_projects')).tasks;
      expect(first).toMatchObject({
        pa_event: { variant: 'full', read: 5, inserted: 5, updated: 0, deleted: 1 },
        pa_cost: { variant: 'full', read: 3, inserted: 3 },
        pa_billing: { read: 5, inserted: 5 },
      });
      expect(first.pa_event.endedAt <= first.pa_billing.startedAt).toBe(true);
      expect(sqlOf(first.pa_event, 'src_PA_EVENT')).not.toContain('WHERE');
      await expectCopied(demo);

      const refreshed = (await demo.saved(REFRESH)).slice(0, 19);
      await demo.nextDay();
      const { pa_event, pa_cost, pa_billing } = (await demo.run('plan_projects')).tasks;
      expect([pa_event, pa_cost, pa_billing]).toMatchObject([
        { variant: 'incremental', read: 2, inserted: 1, updated: 1, deleted: 0 },
        { variant: 'incremental', read: 1, inserted: 0, updated: 1, deleted: 0 },
        { read: 6, inserted: 6 },
      ]);
      await expectCopied(demo);
      expect(sqlOf(pa_event, 'src_PA_EVENT')).toContain(refreshed);
      expect(sqlOf(pa_event, 'lkp_target')).toContain(
        'SELECT TASK_ID AS LOOKUP_INPUT10, PROJECT_ID AS LOOKUP_INPUT11, EVENT_NUM AS LOOKUP_INPUT12 FROM PA_EVENT --',
      );
      expect(sqlOf(pa_cost, 'lkp_target')).toContain('LINE_NUM AS LOOKUP_INPUT12 FROM PA_COST --');
      expect(pa_event.parameters).toContainEqual({
        name: '$$LAST_EXTRACT_DATE',
        value: refreshed.replace(/^(\d+)-(\d+)-(\d+)/, '$2/$3/$1'),
        origin: 'the source system erp',
      });
      expect(pa_event.parameters).toContainEqual(
        expect.objectContaining({ value: 'PA_EVENT', origin: 'the task pa_event' }),
      );

      await editSaved(demo.workspace, REFRESH, null);
      expect((await demo.run('plan_projects')).tasks).toMatchObject({
        pa_event: { variant: 'full', read: 6, inserted: 6, updated: 0, deleted: 6 },
        pa_cost: { variant: 'incremental', deleted: 0 },
      });
      expect((await demo.run('plan_projects', { full: true })).tasks).toMatchObject({
        pa_cost: { variant: 'full', inserted: 3, deleted: 3 },
      });
      await expectCopied(demo);
    });

    if (!SOME_DATABASES.includes(kind)) return;

    test('the texts work as they are printed, once the editor has straightened them', async () => {
      const demo = await Demo.on(kind, 'erp');
      demo.edit('parameter', 'source.erp', ({ parameters }) => {
        parameters[1].value =
          "LAST_UPDATE_DATE > TO_DATE('@DAC_$$LAST_EXTRACT_DATE','MM/DD/YYYY HH24:MI:SS')";
      });
      demo.editNode('mapplet', 'find_row', 'lkp_target', (node) => {
        node.sql = node.sql.replace('--', '—');
      });
      demo.editNode('mapplet', 'find_row', 'exp_flag', ({ outputs }) => {
        outputs[0].expression = 'IIF(ISNULL(LOOKUP_INPUT10),’I’,’U’)';
      });
      demo.editNode('mapping', 'pa_event', 'upd_flag', (node) => {
        node.expression =
          'IIF(UPDATE_FLAG = ‘I’,DD_INSERT,IIF(UPDATE_FLAG = ‘U’,DD_UPDATE,DD_REJECT))';
      });
      const typographic = (name) =>
        demo.problems(name).filter(({ code }) => code === 'typographic');
      expect(typographic('find_row')).toMatchObject([
        { node: 'lkp_target', message: expect.stringContaining('dash') },
        { node: 'exp_flag', message: expect.stringContaining('quote') },
      ]);
      const [dash] = typographic('find_row');
      const asComment = dash.fixes.find(({ title }) => title.includes('comment'));
      demo.edit('mapplet', 'find_row', (mapplet) => applyFix(mapplet, dash, asComment));
      fixGraph(demo.workspace, 'mapplet', 'find_row', ['typographic']);
      expect(typographic('pa_event')).toMatchObject([{ node: 'upd_flag' }]);
      fixGraph(demo.workspace, 'mapping', 'pa_event', ['typographic']);
      expect(demo.problems('plan_projects')).toContainEqual(
        expect.objectContaining({ code: 'strict-watermark', severity: 'warning' }),
      );

      await demo.run('plan_projects');
      await editSaved(demo.workspace, REFRESH, '2024-05-02 14:20:00');
      await demo.nextDay();
      const { pa_event } = (await demo.run('plan_projects')).tasks;
      expect(pa_event).toMatchObject({ read: 2, inserted: 1, updated: 1 });
    });

    test('ISNULL of a concatenation takes a new row for an old one, and its lint puts that right', async () => {
      const demo = await Demo.on(kind, 'erp');
      demo.edit('mapplet', 'find_row', ({ nodes, links }) => {
        const { inputs, outputs } = nodes.find(({ name }) => name === 'exp_flag');
        for (const name of ['LOOKUP_INPUT11', 'LOOKUP_INPUT12']) {
          inputs.push({ name });
          links.push({ from: `lkp_target.${name}`, to: `exp_flag.${name}` });
        }
        outputs[0].expression =
          "IIF(ISNULL(to_char(LOOKUP_INPUT10)||'~'||to_char(LOOKUP_INPUT11)||'~'||\nLOOKUP_INPUT12),'I','U')";
      });
      await demo.run('plan_projects');
      await demo.nextDay();
      expect((await demo.attempt('plan_projects')).tasks.pa_event).toMatchObject({
        status: 'warning',
        tables: [{ inserted: 0, updated: 1, missed: 1 }],
      });

      expect(fixGraph(demo.workspace, 'mapplet', 'find_row', ['isnull-of-concatenation'])).toBe(1);
      await editSaved(demo.workspace, REFRESH, '2024-06-01');
      await demo.run('plan_projects');
      expect(await column(demo.warehouse, 'SELECT count(*) FROM PA_EVENT')).toEqual(['6']);
    });
  });
}
