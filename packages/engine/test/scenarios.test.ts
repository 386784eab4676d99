import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { mappingSchema } from '@rowloom/mapping';
import { ALL_DATABASES, REPOSITORY } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { Bench, lines } from './support.ts';

const demoFile = (path) => readFileSync(join(REPOSITORY, 'examples/demo', path), 'utf8');

async function demoOn(kind, name) {
  const bench = await Bench.on(kind);
  await bench.src.exec(demoFile('sql/hr.sql'));
  await bench.dwh.exec(demoFile('sql/warehouse.sql'));
  bench.connections = { hr: bench.connections.src, warehouse: bench.connections.dwh };
  bench.mapping = mappingSchema.parse(JSON.parse(demoFile(`mappings/${name}.json`)));
  return bench;
}

const NOTHING = { status: 'succeeded', inserted: 0, updated: 0, deleted: 0, rejected: 0 };
const DEPARTMENT_30 = 'INSERT INTO EMP_DIM_SRC SELECT * FROM EMP WHERE DEPTNO = 30';

for (const kind of ALL_DATABASES) {
  describe.skipIf(!kind.available)(`the demo's jobs on ${kind.name}`, () => {
    test('SCD type 1', async () => {
      const bench = await demoOn(kind, 'emp_type1');
      const { src, dwh } = bench;
      expect(await bench.run()).toMatchObject({ ...NOTHING, read: 14, inserted: 14 });
      expect(await lines(dwh, 'SELECT SK FROM EMP_SCD1 ORDER BY EMPNO')).toEqual(
        Array.from({ length: 14 }, (_, index) => String(index + 1)),
      );

      expect(await bench.run()).toMatchObject(NOTHING);

      await src.exec(`UPDATE EMP SET SAL = 3100.25 WHERE EMPNO = 7566;
        INSERT INTO EMP (EMPNO, ENAME, SAL) VALUES (8000, 'NEWHIRE', 1000.75)`);
      expect(await bench.run()).toMatchObject({ ...NOTHING, inserted: 1, updated: 1 });
      expect(
        await lines(
          dwh,
          'SELECT SK, EMPNO, SAL FROM EMP_SCD1 WHERE EMPNO IN (7566, 8000) ORDER BY SK',
        ),
      ).toEqual(['4|7566|3100.25', '15|8000|1000.75']);

      await src.exec('UPDATE EMP SET COMM = 100 WHERE EMPNO = 7369');
      expect(await bench.run()).toMatchObject({ ...NOTHING, updated: 1 });
      expect(await lines(dwh, 'SELECT SK FROM EMP_SCD1 WHERE COMM = 100')).toEqual(['1']);
    });

    test('SCD type 2', async () => {
      const bench = await demoOn(kind, 'emp_type2');
      const { src, dwh } = bench;
      const size = () => lines(dwh, 'SELECT count(*), count(DISTINCT SID) FROM EMP_DIM2_TGT');
      const versions = () => dwh.rows('SELECT * FROM EMP_DIM2_TGT WHERE EMPNO = 7369 ORDER BY SID');
      const [DEPTNO, START, END] = [6, 7, 8];

      await bench.run();
      expect(await size()).toEqual(['8|8']);
      await src.exec(DEPARTMENT_30);
      await bench.run();
      expect(await size()).toEqual(['14|14']);
      expect(await bench.run()).toMatchObject(NOTHING);

      const [original] = await versions();
      await src.exec('UPDATE EMP_DIM_SRC SET DEPTNO = 10 WHERE EMPNO = 7369');
      expect(await bench.run()).toMatchObject({ ...NOTHING, inserted: 1, updated: 1 });
      expect(await size()).toEqual(['15|15']);
      const [first, second] = await versions();
      expect(first).toEqual(original.with(END, second[START]));
      expect([second[DEPTNO], second[END]]).toEqual(['10', null]);

      await src.exec('UPDATE EMP_DIM_SRC SET DEPTNO = 30 WHERE EMPNO = 7369');
      await bench.run();
      expect(await size()).toEqual(['16|16']);
      const after = await versions();
      expect(after.slice(0, 2)).toEqual([first, second.with(END, after[2][START])]);
      expect(after[2][END]).toBeNull();
      // The columns keep whole seconds, and these runs may well share one.
      expect(first[START] < second[START] && second[START] < after[2][START]).toBe(true);
    });

    test('a preview flags what the next run does, and consumes nothing', async () => {
      const bench = await demoOn(kind, 'emp_type2');
      await bench.run();
      await bench.src.exec(
        `${DEPARTMENT_30}; UPDATE EMP_DIM_SRC SET DEPTNO = 10 WHERE EMPNO = 7369`,
      );
      const before = await lines(bench.dwh, 'SELECT * FROM rowloom_state');

      const { nodes, counts } = await bench.previewAll([
        'src_EMP_DIM_SRC',
        'rtr_changes.CHANGED',
        'tgt_new_version',
      ]);
      expect(nodes[0].totals).toEqual({
        insert: 7,
        update: 1,
        delete: 0,
        reject: 0,
        unwritten: 7,
        bad: 0,
      });
      expect(nodes[1].rows.map((row) => row.flags)).toEqual([['insert', 'update']]);
      expect(await lines(bench.dwh, 'SELECT * FROM rowloom_state')).toEqual(before);

      const report = await bench.run();
      expect({ ...report.counts, 'lkp_EMP_DIM2_TGT:missed': 6 }).toEqual(counts);
      expect(counts).toMatchObject({
        'rtr_changes.NEW': 6,
        'rtr_changes.CHANGED': 1,
        'rtr_changes.DEFAULT': 7,
      });
      expect(
        await lines(bench.dwh, 'SELECT max(SID) FROM EMP_DIM2_TGT WHERE EMPNO = 7369'),
      ).toEqual([nodes[2].rows[0].values[0]]);
    });
  });
}
