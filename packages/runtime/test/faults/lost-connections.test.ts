import { MARIADB, POSTGRES, rowloom, SQLITE } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { Site } from '../site.ts';
import { customers, DimensionLoad, generate } from './dimension-load.ts';
import { proxyFor } from './proxy.ts';

async function behindProxy(site, name, database) {
  const proxy = await proxyFor(database);
  site.connect(name, proxy.url);
  return proxy;
}

/** Each with the bytes by which it is told to commit. */
const SERVERS = new Map([
  [POSTGRES, 'COMMIT\0'],
  [MARIADB, '\x03COMMIT'],
]);

for (const [kind, commit] of SERVERS) {
  describe.skipIf(!kind.available)(`a connection to ${kind.name} that is dropped`, () => {
    test('in the middle of the source leaves the target as it was', async () => {
      const load = await DimensionLoad.between(kind, SQLITE);
      (await behindProxy(load.site, 'src', load.source)).dropAt('server', 'far ');
      expect((await rowloom(load.site.root, 'run', 'load')).status).toBe(1);
      expect(await load.expectRecovery()).toEqual({
        left: 'old',
        error: expect.stringMatching(/Connection src.*lost/),
      });
    });

    test('while the target is read, written or committed leaves all or nothing', async () => {
      const load = await DimensionLoad.between(kind, kind);
      const proxy = await behindProxy(load.site, 'dwh', load.target);
      const drops = [
        ['old', 'server', 'old 1500'],
        ['old', 'client', 'far '],
        ['old', 'client', commit],
        ['new', 'answer', commit],
      ];
      for (const [left, ...drop] of drops) {
        proxy.dropAt(...drop);
        const { status } = await rowloom(load.site.root, 'run', 'load');
        const error = left === 'old' ? expect.stringMatching(/Connection dwh.*lost/) : undefined;
        expect([drop, status, await load.expectRecovery()]).toEqual([
          drop,
          Number(left === 'old'),
          { left, error },
        ]);
      }
    });

    test('after 7 of 25 rows does not empty a copy (32)', async () => {
      const site = await Site.open();
      const source = site.database('src', await kind.open());
      const target = site.database('dwh', await kind.open());
      const table = 'CREATE TABLE customer (id INTEGER, city TEXT, stamp TIMESTAMP)';
      await source.exec(`${table}; ${customers(1, 25, 'new ', '2025-03-04 02:00:00')}`);
      await target.exec(`${table}; ${customers(1, 20, 'old ', '2025-03-01 02:00:00')}`);
      await generate(site, 'copy load --source src:customer --target dwh:customer');
      const old = await site.rows('customer', target);

      (await behindProxy(site, 'src', source)).dropAt('server', 'new 8');
      expect((await rowloom(site.root, 'run', 'load')).status).toBe(1);
      expect(await site.rows('customer', target)).toEqual(old);
      expect((await site.succeed('load')).inserted).toBe(25);
      expect(await site.rows('customer', target)).toEqual(await site.rows('customer', source));
    });
  });
}
