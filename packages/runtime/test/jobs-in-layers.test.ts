import { ALL_DATABASES, SOME_DATABASES } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { column, Demo, sqlOf } from './demo-jobs.ts';

const WATERMARK = 'watermark/sales';

async function idsIn({ warehouse }, table) {
  return (await column(warehouse, `SELECT ID FROM ${table} ORDER BY ID`)).join(' ');
}

function setLoad(demo, settings) {
  demo.editNode('mapping', 'sales_1_stage', 'src_SALES_MVT', ({ load }) =>
    Object.assign(load, settings),
  );
}

function sell({ source }, id, region, created) {
  const time = created === null ? 'NULL' : `'${created}'`;
  return source.exec(`INSERT INTO SALES_MVT VALUES (${id}, 'Reed', '${region}', 5, ${time})`);
}

for (const kind of ALL_DATABASES) {
  describe.skipIf(!kind.available)(`the fact through three layers on ${kind.name}`, () => {
    test('the first run has the rows of a full one, and later runs add only what is new', async () => {
      const demo = await Demo.on(kind, 'erp');
      expect(demo.problems('wf_sales')).toEqual([]);
      await sell(demo, 7, 'US', null);
      const { stage } = (await demo.run('wf_sales')).tasks;
      expect(sqlOf(stage, 'src_SALES_MVT')).toContain('1900-01-01 00:00:00');
      const all = 'SELECT * FROM SALES_MVT ORDER BY ID';
      expect(await demo.warehouse.rows(all.replace('SALES_MVT', 'DM_SALES'))).toEqual(
        await demo.source.rows(all),
      );
      expect(await demo.saved(WATERMARK)).toBe('2024-05-05 07:50:00');

      await demo.nextDay();
      const { tasks } = await demo.run('wf_sales');
      expect(tasks).toMatchObject({ dw: { inserted: 2 }, mart: { read: 4, inserted: 2 } });
      expect(sqlOf(tasks.stage, 'src_SALES_MVT')).toContain('2024-05-05 06:50:00');
      expect(await idsIn(demo, 'STG_SALES')).toBe('6 7 8 9');
      expect(await idsIn(demo, 'DM_SALES')).toBe('1 2 3 4 5 6 7 8 9');
      const latest = await column(demo.source, 'SELECT max(MVT_CREATED_DT) FROM SALES_MVT');
      expect([await demo.saved(WATERMARK)]).toEqual(latest);

      expect((await demo.run('wf_sales')).tasks).toMatchObject({
        dw: { inserted: 0 },
        mart: { inserted: 0 },
      });
      expect([await demo.saved(WATERMARK)]).toEqual(latest);
    });

    if (!SOME_DATABASES.includes(kind)) return;

    test('when the data mart fails the value stays, and a restart loads each fact once', async () => {
      const demo = await Demo.on(kind, 'erp');
      setLoad(demo, { incrementalCondition: 'WHERE MVT_CREATED_DT > &LAST_MAX_INCR_LOAD_DT' });
      await demo.run('wf_sales');
      await sell(demo, 7, 'EU', '2024-05-05 07:50:00');
      await sell(demo, 8, 'US', '2024-05-08 10:00:00');
      await demo.warehouse.exec('CREATE UNIQUE INDEX one_each ON DM_SALES (AMOUNT)');

      const failed = await demo.attempt('wf_sales');
      expect(failed.tasks).toMatchObject({ dw: { inserted: 2 }, mart: { status: 'failed' } });
      expect(await demo.saved(WATERMARK)).toBe('2024-05-05 07:50:00');
      expect(await idsIn(demo, 'DM_SALES')).toBe('1 2 3 4 5 6');

      await demo.warehouse.exec('DROP INDEX one_each');
      await sell(demo, 9, 'US', '2024-05-09 10:00:00');
      expect((await demo.restart(failed)).tasks).toMatchObject({
        stage: { keptFrom: failed.runId },
        dw: { keptFrom: failed.runId },
        mart: { status: 'succeeded', inserted: 2 },
      });
      expect(await idsIn(demo, 'DM_SALES')).toBe('1 2 3 4 5 6 7 8');
      expect(await demo.saved(WATERMARK)).toBe('2024-05-08 10:00:00');

      await demo.run('wf_sales');
      for (const table of ['DW_SALES', 'DM_SALES'])
        expect(await idsIn(demo, table)).toBe('1 2 3 4 5 6 7 8 9');
    });

    test('CONDITIONAL loads the rows that meet it, and INCREMENTAL then finds the others', async () => {
      const demo = await Demo.on(kind, 'erp');
      setLoad(demo, { type: 'conditional' });
      await demo.run('wf_sales');
      expect(await idsIn(demo, 'DM_SALES')).toBe('1 3 5');

      setLoad(demo, { type: 'incremental' });
      await demo.run('wf_sales');
      expect(await idsIn(demo, 'DM_SALES')).toBe('1 2 3 4 5 6');
    });

    test('FULL, and a backfill, bring a fact of any age as far as the data mart', async () => {
      const demo = await Demo.on(kind, 'erp');
      await demo.run('wf_sales');
      await sell(demo, 7, 'US', '2020-01-01 00:00:00');
      await sell(demo, 8, 'US', '2021-01-01 12:00:00');
      await demo.run('wf_sales', { backfill: { from: '2020-06-01', to: '2021-01-01' } });
      expect(await idsIn(demo, 'DM_SALES')).toBe('1 2 3 4 5 6 8');
      expect(await demo.saved(WATERMARK)).toBe('2024-05-05 07:50:00');

      setLoad(demo, { type: 'full' });
      const { stage } = (await demo.run('wf_sales')).tasks;
      expect(sqlOf(stage, 'src_SALES_MVT')).not.toContain('WHERE');
      expect(await idsIn(demo, 'DM_SALES')).toBe('1 2 3 4 5 6 7 8');
    });
  });
}
