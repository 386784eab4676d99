import { likelyDynamic } from '@rowloom/mapping';
import { SOME_DATABASES, SQLITE } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { Bench, insert, lines } from './support.ts';

async function customers(kind, events) {
  const bench = await Bench.on(kind);
  await bench.src.exec(
    `CREATE TABLE events (code TEXT, city VARCHAR(8), credit DECIMAL(9,3)); ${insert('events', events)}`,
  );
  await bench.dwh.exec(`CREATE TABLE dim (id INTEGER PRIMARY KEY, code TEXT NOT NULL UNIQUE, city VARCHAR(4), credit DECIMAL(9,2));
    ${insert('dim', [
      [7, 'old', 'Oslo', 1],
      [40, 'far', 'Lima', 1],
    ])}`);
  await bench.source('src', 'events');
  const node = await bench.lookup('lkp', 'dim', {}, 'src');
  node.conditions = [{ column: 'lkp_code', operator: '=', input: 'code' }];
  node.dynamic = likelyDynamic(node);
  return { bench, node };
}

async function withTarget(bench) {
  bench.add('updateStrategy', 'upd', { expression: 'IIF(NewLookupRow = 1, DD_INSERT, DD_UPDATE)' });
  bench.add('filter', 'changed', { condition: 'NewLookupRow > 0' }, 'lkp');
  bench.wire('changed', 'upd');
  await bench.target('tgt', 'dim', {}, 'upd');
}

describe.each(SOME_DATABASES)('on $name', (kind) => {
  test.skipIf(!kind.available)(
    'a key that arrives twice is inserted and then updated',
    async () => {
      const events = [
        ['new', 'Rome', 5],
        ['old', 'Oslo', 1.001],
        ['new', 'Bern', 5],
        ['two', null, 2],
        ['old', 'Kiev', 1],
        ['new', 'Bern', 5],
      ];
      const { bench, node } = await customers(kind, events);
      expect(node.dynamic).toMatchObject({
        generatedKey: 'lkp_id',
        associations: [{ input: 'city' }, { input: 'credit' }],
      });
      await withTarget(bench);
      expect(await bench.values('lkp', 'lkp_id', 'NewLookupRow')).toEqual([
        '41|1',
        '7|0',
        '41|2',
        '42|1',
        '7|2',
        '41|0',
      ]);
      expect(await bench.run()).toMatchObject({ status: 'succeeded', inserted: 2 });
      expect(await lines(bench.dwh, 'SELECT id, code, city FROM dim ORDER BY id')).toEqual([
        '7|old|Kiev',
        '40|far|Lima',
        '41|new|Bern',
        '42|two|',
      ]);
    },
  );
});

test('a condition on the cached value lets only greater ones through, and old values are those before', async () => {
  const { bench, node } = await customers(SQLITE, [
    ['a', 'A', 5],
    ['a', 'B', 3],
    ['a', 'C', 4],
    ['a', 'D', 6],
    ['old', 'E', 2],
  ]);
  Object.assign(node.dynamic, { updateCondition: 'credit > lkp_credit', oldValues: true });
  expect(await bench.values('lkp', 'lkp_id', 'lkp_city', 'NewLookupRow')).toEqual([
    '41||1',
    '41|A|0',
    '41|A|0',
    '41|A|2',
    '7|Oslo|2',
  ]);
});

test('a bad row leaves the cache alone, and takes no key', async () => {
  const { bench } = await customers(SQLITE, [
    ['a', 'Timbuktu', 1],
    ['b', 'Rome', 1],
    ['a', 'Bern', 1],
  ]);
  expect(await bench.values('lkp', 'lkp_id', 'NewLookupRow')).toEqual([
    "lkp.city: 'Timbuktu' is longer than the 4 characters of string(4)",
    '41|1',
    '42|1',
  ]);
});

test('a generated key that outgrows its column is a bad row', async () => {
  const { bench, node } = await customers(SQLITE, [
    ['a', 'A', 1],
    ['old', 'A', 1],
  ]);
  await bench.dwh.exec("INSERT INTO dim VALUES (99, 'top', NULL, NULL)");
  node.columns[0].type = 'decimal(2,0)';
  expect(await bench.values('lkp', 'lkp_id')).toEqual([
    "lkp.lkp_id: '100' does not fit decimal(2,0)",
    '7',
  ]);
});
