import { SOME_DATABASES } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { Bench, insert, lines } from './support.ts';

const VERSIONS = [
  [1, 7, '2024-01-01 00:00:00', '2024-02-01 00:00:00'],
  [3, 7, '2024-02-01 00:00:00', '2024-03-01 00:00:00'],
  [2, 7, '2024-02-01 00:00:00', '2024-02-01 00:00:00'],
  [4, 7, '2024-04-01 00:00:00', null],
  [5, 8, '2024-01-01 00:00:00', '9999-12-31 00:00:00'],
];

/** What each sale is, its buyer and time, and the version that it should get. */
const SALES = [
  ['at the start', 7, '2024-01-01 00:00:00', '1'],
  ['just before the end', 7, '2024-01-31 23:59:59.999999', '1'],
  ['at the end, where an empty version lies', 7, '2024-02-01 00:00:00', '3'],
  ['while retired', 7, '2024-03-01 00:00:00', '-1'],
  ['in a version that ends in NULL', 7, '2030-01-01 00:00:00', '4'],
  ['in a version that ends in 9999', 8, '2030-01-01 00:00:00', '5'],
  ['older than all', 7, '2019-01-01 00:00:00', '1'],
  ['of a stranger', 9, '2024-01-15 00:00:00', '-1'],
  ['of nobody', null, '2024-01-15 00:00:00', '-1'],
  ['without a time', 7, null, '-1'],
];

async function sales(kind, options = {}) {
  const bench = await Bench.on(kind);
  const rows = SALES.map(([what, buyer, at], id) => [id, what, buyer, at, id === 0 ? 'N7' : 'N9']);
  await bench.src.exec(`CREATE TABLE sale (id INTEGER, what TEXT, buyer INTEGER, at TIMESTAMP, shop TEXT);
    ${insert('sale', rows)}`);
  await bench.dwh.exec(`CREATE TABLE customer (sk BIGINT PRIMARY KEY, id INTEGER, valid_from TIMESTAMP, valid_to TIMESTAMP);
    ${insert('customer', VERSIONS)}
    CREATE TABLE shop (sk BIGINT PRIMARY KEY, shop CHAR(4), is_current CHAR(1));
    INSERT INTO shop VALUES (20, 'N7', 'N'), (21, 'N7', 'Y');
    CREATE TABLE fact (id INTEGER, what TEXT, customer_sk INTEGER NOT NULL, shop_sk INTEGER NOT NULL)`);
  const dimension = async (table, settings) => ({
    ...settings,
    connection: 'dwh',
    table,
    into: `${table}_sk`,
    shape: await bench.shape('dwh', table),
  });
  const history = {
    key: ['shop'],
    surrogateKey: 'sk',
    currentFlag: 'is_current',
    currentValue: 'Y',
  };
  const dimensions = [
    await dimension('customer', { key: ['buyer=id'] }),
    await dimension('shop', { history }),
  ];
  await bench.template('fact', 'sale', 'fact', { dimensions, asOf: 'at', ...options });
  return bench;
}

for (const kind of SOME_DATABASES) {
  describe.skipIf(!kind.available)(`a fact load on ${kind.name}`, () => {
    test('gives each fact the version that was valid at its time, or else the unknown member', async () => {
      const bench = await sales(kind);
      for (const _ of [1, 2]) await bench.run();
      expect(
        await bench.dwh.rows('SELECT what, customer_sk, shop_sk FROM fact ORDER BY id'),
      ).toEqual(SALES.map(([what, , , version], id) => [what, version, id === 0 ? '21' : '-1']));
    });

    test('with a key, writes only what has changed, such as a member that came late', async () => {
      const options = {
        key: ['id'],
        earlyFacts: 'unknown',
        unknownKey: 0,
        changedAt: 'id',
        deletes: true,
      };
      const bench = await sales(kind, options);
      await bench.run();
      expect(await lines(bench.dwh, 'SELECT customer_sk FROM fact WHERE id IN (6, 7)')).toEqual([
        '0',
        '0',
      ]);
      await bench.dwh.exec(insert('customer', [[6, 9, '2024-01-01 00:00:00', null]]));
      await bench.src.exec('DELETE FROM sale WHERE id = 0');
      expect(await bench.run()).toMatchObject({ inserted: 0, updated: 1, deleted: 1 });
      expect(await lines(bench.dwh, 'SELECT customer_sk FROM fact WHERE id = 7')).toEqual(['6']);
    });
  });
}
