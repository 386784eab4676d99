import { DATABASES } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { Bench, lines } from './support.ts';

for (const kind of DATABASES) {
  describe.skipIf(!kind.available)(`A plan of rows that ${kind.name} would refuse`, () => {
    async function offending() {
      const bench = await Bench.on(kind);
      await bench.src.exec(`CREATE TABLE s (id INTEGER, code TEXT, shop INTEGER, qty INTEGER, note TEXT);
        INSERT INTO s VALUES (1, 'a', 1, 1, 'fine'), (2, 'old', 1, 1, 'stored'), (3, 'c', 9, 1, 'orphan'),
          (4, 'd', 1, -1, 'negative'), (5, 'a', 1, 1, 'repeat'), (6, 'd', 1, 1, 'fine')`);
      await bench.dwh.exec(`CREATE TABLE shop (id INTEGER PRIMARY KEY); INSERT INTO shop VALUES (1);
        CREATE TABLE t (id INTEGER, code TEXT UNIQUE, shop INTEGER REFERENCES shop, qty INTEGER CHECK (qty > 0), note TEXT);
        INSERT INTO t VALUES (0, 'old', 1, 1, 'stored')`);
      await bench.source('src', 's');
      return { bench, target: await bench.target('tgt', 't', {}, 'src') };
    }

    test('fails as the run would or, within the error limit, rejects them and is applied', async () => {
      const { bench } = await offending();
      expect((await bench.plan()).report.error.message).toBe((await bench.attempt()).error.message);
      const plan = await bench.plan({ errorLimit: 4 });
      expect(plan.report).toMatchObject({ inserted: 2, rejected: 4 });
      expect(await plan.apply()).toMatchObject({ inserted: 2, rejected: 4 });
      expect(await lines(bench.dwh, 'SELECT id FROM t ORDER BY id')).toEqual(['0', '1', '6']);
    });

    test('does not go by rows that will be gone, or by a parent that is yet to be loaded', async () => {
      const { bench, target } = await offending();
      await bench.src.exec('DELETE FROM s WHERE id > 3');
      target.truncate = true;
      const { report } = await bench.plan({ writtenBefore: ['SHOP'] });
      expect(report).toMatchObject({ status: 'succeeded', inserted: 3, rejected: 0 });
    });
  });
}
