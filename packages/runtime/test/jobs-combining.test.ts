import { SOME_DATABASES } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { Demo } from './demo-jobs.ts';

/** The two databases write a decimal with different numbers of zeros. */
async function linesOf({ warehouse }, table, order) {
  const rows = await warehouse.rows(`SELECT * FROM ${table} ORDER BY ${order}`);
  return rows.map((row) =>
    row.map((value) => value?.replace(/(\.\d*[1-9])0+$|\.0+$/, '$1')).join('|'),
  );
}

describe.each(SOME_DATABASES)("the demo's shop on $name", (kind) => {
  test.skipIf(!kind.available)(
    'gives what its guides say, in the first run and the second',
    async () => {
      const demo = await Demo.on(kind, 'shop');
      expect(demo.problems('wf_shop')).toEqual([]);
      for (const inserted of [3, 0]) {
        expect((await demo.run('wf_shop')).tasks.shop_prices).toMatchObject({
          inserted,
          updated: 0,
        });
        expect(await linesOf(demo, 'CATEGORY_TOTAL', 'RUNNING_TOTAL')).toEqual([
          'Looms|3|909||399|909',
          'Yarn|6|367|208|54|1276',
          'Tools|2|54||27|1330',
          'Other|1|25||25|1355',
        ]);
        expect((await linesOf(demo, 'QUARTER_PLAN', '1, 2')).slice(3, 7)).toEqual([
          'Leeds|4|1500',
          'Lyon|1|600',
          'Lyon|2|650',
          'Lyon|3|',
        ]);
        expect(await linesOf(demo, 'PRICE', '1')).toEqual([
          '1|WOOL|6.9|2024-03-04',
          '2|SILK|15|2024-01-08',
          '3|SHUT|18|2024-03-04',
        ]);
        expect((await linesOf(demo, 'PRODUCT_SOLD', 'SOLD DESC')).slice(0, 2)).toEqual([
          'WOOL|Wool, 100 g|18',
          'SILK|Silk, 50 g|6',
        ]);
        expect(await linesOf(demo, 'PART_USE', '1')).toEqual([
          'Beam|4|Leeds, Lyon',
          'Bobbin|3|Leeds, Lyon',
          'Heddle|200|Leeds',
          'Peg|60|Lyon',
          'Shaft|4|Leeds',
        ]);
      }
    },
  );
});
