import { ALL_DATABASES, SOME_DATABASES } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { fixGraph } from '../src/index.ts';
import { column, Demo, sqlOf } from './demo-jobs.ts';

const MAX_DATE = 'variable/india_variable/MAXDATE';
const wrote = (read, inserted, updated = 0) => ({ read, inserted, updated, deleted: 0 });

/** The time of day in Kolkata at a time in UTC, to the second. */
function inKolkata(utc) {
  const time = new Date(`${utc.replace(' ', 'T')}Z`);
  return time.toLocaleString('sv', { timeZone: 'Asia/Kolkata' });
}

for (const kind of ALL_DATABASES) {
  describe.skipIf(!kind.available)(`the incremental load by variable on ${kind.name}`, () => {
    test('each of the three ways loads 9 rows, and then the one that changed', async () => {
      const demo = await Demo.on(kind, 'india');
      const first = await demo.run('wf_india');
      expect(first.tasks).toMatchObject({
        india_last_run: wrote(9, 9),
        india_variable: { read: 9, tables: [{ inserted: 9 }, { inserted: 9 }] },
        india_watermark: wrote(9, 9),
      });
      expect(sqlOf(first.tasks.india_last_run, 'src_EMP')).toMatch(/WHERE .*'1970-01-01 05:30:00/);
      expect(sqlOf(first.tasks.india_variable, 'src_EMP')).toMatch(/WHERE .*'1970-01-01 00:00:00/);
      const running = [10, 12, 12, 20, 20, 25, 25, 40, 40].map(
        (minute) => `2024-05-06 09:${minute}:00.000000`,
      );
      expect(demo.file('max_date.csv')).toBe(['OutMaxDate', ...running, ''].join('\n'));
      expect(await demo.saved(MAX_DATE)).toBe('2024-05-06 09:40:00.000000');
      const lastRun = await demo.saved('refresh/india_last_run');
      const started = `${lastRun.replace(' ', 'T')}Z`;
      expect(first.startedAt <= started && started <= first.endedAt).toBe(true);

      await demo.nextDay();
      const { tasks } = await demo.run('wf_india');
      expect(tasks).toMatchObject({
        india_last_run: wrote(1, 1),
        india_variable: { read: 1, tables: [{ inserted: 1 }, { inserted: 1 }] },
        india_watermark: wrote(9, 0, 1),
      });
      expect(sqlOf(tasks.india_last_run, 'src_EMP')).toContain(inKolkata(lastRun));
      expect(sqlOf(tasks.india_variable, 'src_EMP')).toContain('2024-05-06 09:40:00');
      expect(sqlOf(tasks.india_watermark, 'src_EMP')).toContain('2024-05-06 08:40:00');
      const karen = (table) =>
        column(demo.warehouse, `SELECT IS_ACTIVE FROM ${table} WHERE EMPLOYEE_ID = 108 ORDER BY 1`);
      expect(await karen('EMP_BY_LAST_RUN')).toEqual(['N', 'Y']);
      expect(await karen('EMP_BY_VARIABLE')).toEqual(['N', 'Y']);
      expect(await karen('EMP_COPY')).toEqual(['N']);
      expect(await column(demo.warehouse, 'SELECT count(*) FROM EMP_COPY')).toEqual(['9']);
      const [stamp] = await column(demo.source, 'SELECT max(MODIFIED_DATE) FROM EMP');
      const latest = (stamp.includes('.') ? stamp : `${stamp}.`).padEnd(26, '0');
      expect(demo.file('max_date.csv')).toBe(`OutMaxDate\n${latest}\n`);
      expect(await demo.saved(MAX_DATE)).toBe(latest);

      // Had the last run's time been taken as UTC, this change would be read for five and a half hours.
      expect((await demo.run('wf_india')).tasks).toMatchObject({
        india_last_run: wrote(0, 0),
        india_variable: wrote(0, 0),
        india_watermark: wrote(1, 0),
      });
      expect(await demo.saved(MAX_DATE)).toBe(latest);
    });

    if (!SOME_DATABASES.includes(kind)) return;

    test('a failed run leaves the values and the file alone, and the next loads the change', async () => {
      const demo = await Demo.on(kind, 'india');
      const names = [MAX_DATE, 'refresh/india_last_run', 'watermark/india_watermark/src_EMP'];
      const kept = async () => {
        const values = [demo.file('max_date.csv')];
        for (const name of names) values.push(await demo.saved(name));
        return values;
      };
      await demo.run('wf_india');
      const before = await kept();
      await demo.source.exec("UPDATE EMP SET NAME = 'Pat' WHERE EMPLOYEE_ID = 108");
      const tables = ['EMP_BY_LAST_RUN', 'EMP_BY_VARIABLE', 'EMP_COPY'];
      for (const table of tables)
        await demo.warehouse.exec(`CREATE UNIQUE INDEX ${table}_name ON ${table} (NAME)`);

      const failed = await demo.attempt('wf_india');
      expect(Object.values(failed.tasks).map(({ error }) => error.code)).toEqual(
        tables.map(() => 'bad-row'),
      );
      expect(await kept()).toEqual(before);

      for (const table of tables) await demo.warehouse.exec(`DROP INDEX ${table}_name`);
      expect((await demo.run('wf_india')).tasks).toMatchObject({
        india_last_run: wrote(1, 1),
        india_variable: { read: 1 },
        india_watermark: wrote(9, 0, 1),
      });
    });

    test('the filters work as they are printed, by the day, and in a full run', async () => {
      const demo = await Demo.on(kind, 'india');
      const filterBy = (name, filter) =>
        demo.editNode('mapping', name, 'src_EMP', (node) => Object.assign(node, { filter }));
      filterBy(
        'india_variable',
        'EMP.MODIFIED_DATE>TO_TIMESTAMP(‘$$MaxDate’,’YYYY-MM-DD HH24:MI.SSXFF’)',
      );
      const codes = () => demo.problems('india_variable').map(({ code }) => code);
      expect(codes()).toContain('typographic');
      fixGraph(demo.workspace, 'mapping', 'india_variable', ['typographic']);
      expect(codes()).toEqual(['strict-watermark']);
      filterBy('india_last_run', 'MODIFIED_DATE > $LastRunDate');
      const reads = async (choices) => {
        const { tasks } = await demo.run('wf_india', choices);
        return [tasks.india_last_run.read, tasks.india_variable.read];
      };
      expect(await reads()).toEqual([9, 9]);
      await demo.nextDay();
      expect(await reads()).toEqual([1, 1]);
      expect(await reads({ full: true })).toEqual([9, 0]);
    });

    test('a strict comparison loses a tie, which the lint says and its fix puts right', async () => {
      const demo = await Demo.on(kind, 'india');
      const warning = { code: 'strict-watermark', severity: 'warning', node: 'src_EMP' };
      expect(demo.problems('india_last_run')).toMatchObject([warning]);
      expect(demo.problems('india_variable')).toMatchObject([warning]);
      expect(demo.problems('india_watermark')).toEqual([]);
      await demo.run('india_variable');
      await demo.source.exec(
        "INSERT INTO EMP VALUES (109, 'Tied', 1, 30, 'Y', '2024-05-06 09:40:00')",
      );
      expect(await demo.run('india_variable')).toMatchObject(wrote(0, 0));

      fixGraph(demo.workspace, 'mapping', 'india_variable', ['strict-watermark']);
      expect(demo.problems('india_variable')).toMatchObject([{ code: 'inserted-again' }]);
      demo.editNode('mapping', 'india_variable', 'tgt_EMP_BY_VARIABLE', ({ columns }) => {
        columns[0].key = true;
      });
      fixGraph(demo.workspace, 'mapping', 'india_variable', ['inserted-again']);
      expect(demo.problems('india_variable')).toEqual([]);
      await demo.run('india_variable');
      expect(
        await demo.warehouse.rows('SELECT count(*), max(EMPLOYEE_ID) FROM EMP_BY_VARIABLE'),
      ).toEqual([['10', '109']]);
    });
  });
}
