import { join } from 'node:path';
import { ALL_DATABASES } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { eventually, Site } from '../site.ts';
import { DimensionLoad, generate, start } from './dimension-load.ts';

/** Holds a run that has read its target until a second one waits for the lock. */
async function collide(site, name, other) {
  const first = start(site, name, { moment: 'transforming', until: join(site.root, 'gate') });
  await eventually(first.moments).toContain('transforming');
  const second = start(site, other);
  await eventually(second.moments).toContain('locking');
  site.write('gate');
  return Promise.all([first, second].map(async (run) => JSON.parse((await run.finished).stdout)));
}

for (const kind of ALL_DATABASES) {
  describe.skipIf(!kind.available)(`two processes on ${kind.name}`, () => {
    test('that start one load make each version once (22)', async () => {
      const load = await DimensionLoad.between(kind, kind);
      expect(await collide(load.site, 'load', 'load')).toMatchObject([
        { status: 'succeeded', ...load.changes },
        { status: 'succeeded', inserted: 0, updated: 0 },
      ]);
      expect(await load.content()).toEqual(load.new);
      expect(load.scratch()).toEqual([]);
    });

    test('that add rows to one dimension give them distinct keys (23)', async () => {
      const site = await Site.open();
      const dwh = site.database('dwh', await kind.open());
      await dwh.exec(`CREATE TABLE dim (sk BIGINT, id INTEGER, city TEXT, valid_from TIMESTAMP, valid_to TIMESTAMP);
        INSERT INTO dim VALUES (800, 9, 'Bern', '2025-01-01 00:00:00', NULL)`);
      await site.db.exec('CREATE TABLE prospect AS SELECT id + 3 AS id, city FROM customer');
      for (const table of ['customer', 'prospect'])
        await generate(site, `scd2 ${table} --source db:${table} --target dwh:dim --key id`);
      const runs = await collide(site, 'customer', 'prospect');
      expect(runs.map(({ inserted }) => inserted)).toEqual([3, 3]);
      const keys = await dwh.rows('SELECT sk FROM dim ORDER BY sk');
      expect(keys.join(' ')).toBe('800 801 802 803 804 805 806');
    });
  });
}
