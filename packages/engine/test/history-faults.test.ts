import { DATABASES, POSTGRES, SOME_DATABASES, SQLITE } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { loadShops, shops } from './shops.ts';
import { Bench, insert, lines } from './support.ts';

const NOTHING = { status: 'succeeded', inserted: 0, updated: 0, deleted: 0 };
const BY_ID = { key: ['id'] };
const on = (day, time = '00:00:00') => ({ clock: `2025-05-0${day} ${time}` });
const many = (count, seen = 0) => Array.from({ length: count }, (_, id) => [id, 'a', 'x', seen]);

/** Each key has a note for each day, and is to end with these versions. */
const NOTES = [
  { days: [null, 'Leeds', null, null], versions: [null, 'Leeds', null] },
  { days: [null, '', ' fragile', 'fragile'], versions: [null, '', ' fragile', 'fragile'] },
  { days: ['mcleod', 'McLeod', 'McLeod', 'McLeod'], versions: ['mcleod', 'McLeod'] },
];

for (const kind of DATABASES) {
  describe.skipIf(!kind.available)(`history and change detection on ${kind.name}`, () => {
    test('13, 16, 24(a). a change to or from NULL, of blanks or of case is a change', async () => {
      const bench = await shops(kind, 'scd2', []);
      for (const day of [0, 1, 2, 3])
        await loadShops(
          bench,
          NOTES.map(({ days }, id) => [id, 'a', days[day], 0]),
        );
      for (const [id, { versions }] of NOTES.entries()) {
        const stored = await bench.dwh.rows(`SELECT note FROM dim WHERE id = ${id} ORDER BY sk`);
        expect(stored.flat()).toEqual(versions);
      }
    });

    test('14. a key with a NULL part matches itself, also in the scan for deletes', async () => {
      const rows = [
        [12, null, 'x', 0],
        [null, null, 'x', 0],
      ];
      const bench = await shops(kind, 'scd2', rows, { deletes: true });
      expect(await bench.run()).toMatchObject({ inserted: 2 });
      expect(await bench.run()).toMatchObject(NOTHING);
      expect(await loadShops(bench, [rows[0]])).toMatchObject({ ...NOTHING, updated: 1 });
      expect(await lines(bench.dwh, 'SELECT id FROM dim WHERE valid_to IS NULL')).toEqual(['12']);
    });

    test('17. a key that leaves and comes back within one tick does not overlap itself', async () => {
      const bench = await shops(kind, 'scd2', []);
      await bench.dwh.exec(
        'CREATE TABLE d (sk BIGINT PRIMARY KEY, id INTEGER, valid_from TIMESTAMP(0), valid_to TIMESTAMP(0))',
      );
      await bench.template('scd2', 'shop', 'd', { ...BY_ID, deletes: true });
      for (const rows of [many(1), [], many(1)]) await loadShops(bench, rows, on(1));
      expect(await lines(bench.dwh, 'SELECT valid_from, valid_to FROM d ORDER BY sk')).toEqual([
        '2025-05-01 00:00:00|2025-05-01 00:00:01',
        '2025-05-01 00:00:01|',
      ]);
    });

    test.each(['scd1', 'scd2'])('18(b). an empty source does not empty a %s', async (template) => {
      const bench = await shops(kind, template, many(50), { deletes: true });
      await bench.run();
      const before = await lines(bench.dwh, 'SELECT * FROM dim ORDER BY sk');
      await bench.src.exec('DELETE FROM shop');
      expect((await bench.attempt()).error.code).toBe('guard');
      expect(await lines(bench.dwh, 'SELECT * FROM dim ORDER BY sk')).toEqual(before);
    });

    test('20. a version never ends before it starts, whether it changes or is retired', async () => {
      const bench = await shops(kind, 'scd2', many(3), { deletes: true });
      await bench.run(on(1, '19:00:00'));
      await bench.dwh.exec("UPDATE dim SET valid_from = '2999-01-01 00:00:00' WHERE id = 2");
      await bench.src.exec('DELETE FROM shop WHERE id = 0');
      expect(await bench.run(on(1, '11:00:00'))).toMatchObject({ status: 'warning', updated: 1 });
      await bench.src.exec("UPDATE shop SET note = 'y' WHERE id = 1");
      await bench.run(on(1, '11:00:00'));
      const [start, tick] = ['2025-05-01 19:00:00', '2025-05-01 19:00:00.000001'];
      expect(
        await lines(bench.dwh, 'SELECT id, valid_from, valid_to FROM dim WHERE id < 2 ORDER BY sk'),
      ).toEqual([`0|${start}|${tick}`, `1|${start}|${tick}`, `1|${tick}|`]);
      await bench.src.exec("UPDATE shop SET note = 'y' WHERE id = 2");
      expect((await bench.attempt()).error.message).toContain(
        'starts at 2999-01-01 00:00:00, more than a day from now',
      );
    });

    test.each(['TIMESTAMP', 'DATE', 'TEXT'])(
      '21. a far-future end of type %s is open, as is NULL beside it',
      async (type) => {
        const bench = await shops(kind, 'scd2', many(2));
        await bench.dwh.exec(`CREATE TABLE d (sk BIGINT PRIMARY KEY, id INTEGER, note TEXT, valid_from ${type}, valid_to ${type});
          INSERT INTO d VALUES (1, 0, 'old', '2020-01-01', '2999-12-31'), (2, 1, 'old', '2020-01-01', NULL)`);
        await bench.template('scd2', 'shop', 'd', { ...BY_ID, openEnd: '2999-12-31' });
        expect(await bench.run(on(1))).toMatchObject({ inserted: 2, updated: 2 });
        for (const day of [2, 3]) expect(await bench.run(on(day))).toMatchObject(NOTHING);
        const ends = 'SELECT note, substr(CAST(valid_to AS TEXT), 1, 10) FROM d ORDER BY sk';
        expect(await lines(bench.dwh, ends)).toEqual([
          ...Array(2).fill('old|2025-05-01'),
          ...Array(2).fill('x|2999-12-31'),
        ]);
      },
    );

    test('24(b). keys that the target takes for one are a collision, and neither overwrites the other', async () => {
      const bench = await shops(kind, 'scd1', [[1, 'kx1', 'first', 0]]);
      await bench.dwh.exec(
        kind === SQLITE
          ? 'CREATE TABLE d (aisle TEXT COLLATE NOCASE PRIMARY KEY, note TEXT)'
          : 'CREATE TABLE d (aisle TEXT, note TEXT); CREATE UNIQUE INDEX ON d (lower(aisle))',
      );
      await bench.template('scd1', 'shop', 'd', { key: ['aisle'] });
      await bench.run();
      await bench.src.exec(insert('shop', [[2, 'KX1', 'second', 0]]));
      expect((await bench.attempt()).error.message).toMatch(/KX1/);
      expect(await lines(bench.dwh, 'SELECT * FROM d')).toEqual(['kx1|first']);
    });

    test.each([
      ['scd1', { deletes: true }],
      ['scd2', { deletes: true, changedAt: 'n', orderBy: 'n' }],
    ])(
      '25. padding, rounding and cut times are no change and no absence (%s)',
      async (name, options) => {
        const bench = await Bench.on(kind);
        await bench.src.exec(`CREATE TABLE t (code VARCHAR(9), price DECIMAL(9,4), at TIMESTAMP, ref TEXT, n INTEGER, cost DECIMAL(9,4), seen TEXT, r DOUBLE PRECISION);
        INSERT INTO t VALUES ('N7', 1.005, '2024-01-01 10:00:00.6', '007', 1, 2.345, '2024-01-01T10:00:00.6', 1.123456789),
          ('N8 ', NULL, NULL, NULL, 1, NULL, NULL, NULL)`);
        await bench.dwh.exec(`CREATE TABLE d (sk BIGINT PRIMARY KEY, code CHAR(5), price DECIMAL(5,2), at TIMESTAMP(0), ref INTEGER,
        cost DECIMAL(5,2), seen TIMESTAMP(0), r REAL, valid_from TIMESTAMP, valid_to TIMESTAMP)`);
        await bench.template(name, 't', 'd', { ...options, key: ['code', 'price', 'at', 'ref'] });
        expect(await bench.run()).toMatchObject({ inserted: 2 });
        expect(await bench.run()).toMatchObject(NOTHING);
        expect(
          await lines(bench.dwh, "SELECT price, at, ref, cost, seen FROM d WHERE code = 'N7'"),
        ).toEqual(['1.01|2024-01-01 10:00:00|7|2.35|2024-01-01 10:00:00']);
        await bench.src.exec("DELETE FROM t WHERE code = 'N7'");
        const { updated, deleted } = await bench.run();
        expect(updated + deleted).toBe(1);
      },
    );
  });
}

// The engine decides these, whatever the connector.
for (const kind of SOME_DATABASES) {
  describe.skipIf(!kind.available)(`versions of rows from ${kind.name}`, () => {
    test('15. keys that the source has twice stop the run, and are named', async () => {
      const twice = [
        [30, null, 'bronze', 900],
        [30, null, 'silver', 930],
      ];
      const bench = await shops(kind, 'scd2', [[1, 'a', 'x', 0], ...twice]);
      expect((await bench.attempt({ errorLimit: 100 })).error).toMatchObject({
        code: 'aborted',
        message: expect.stringMatching(
          /^Row 2 .*'30, NULL' is the key of more than one row\. There/,
        ),
      });
      await bench.src.exec(insert('shop', [...many(12), ...many(12)]));
      const named = Array.from({ length: 10 }, (_, id) => `'${id}, a'`).join(', ');
      expect((await bench.attempt()).error.message).toContain(
        `13 keys are repeated: ${named} and 3 more.`,
      );
    });

    test.each(['scd1', 'scd2'])('15. with an order, %s takes the latest row', async (template) => {
      const bench = await shops(kind, template, [], { orderBy: 'seen' });
      const rows = [
        [30, null, 'silver', 930],
        [30, null, 'unstamped', null],
        [30, null, 'bronze', 900],
        [30, null, 'copper', 900],
        [30, null, 'silver', 930],
      ];
      await loadShops(bench, rows);
      expect(await lines(bench.dwh, 'SELECT id, note FROM dim')).toEqual(['30|silver']);
      await expect(loadShops(bench, [...rows, [30, null, 'gold', 930]])).rejects.toThrow(
        /\(id = 30, aisle = NULL\).* differ, but tie on the greatest seen/,
      );
    });

    test.each([undefined, 'seen'])(
      '17. a key that comes back unchanged gets the next version (changed at %s)',
      async (changedAt) => {
        const options = { ...BY_ID, deletes: true, changedAt, versionColumn: 'version' };
        const bench = await shops(kind, 'scd2', [], options);
        const [route, other] = [
          [9, 'a', 'x', 1],
          [1, 'a', 'x', 50_000],
        ];
        await loadShops(bench, [route, other], on(1));
        await loadShops(bench, [other], on(2));
        await loadShops(bench, [route, other], on(3));
        expect(
          await lines(
            bench.dwh,
            'SELECT version, valid_from, valid_to FROM dim WHERE id = 9 ORDER BY sk',
          ),
        ).toEqual(['1|2025-05-01 00:00:00|2025-05-02 00:00:00', '2|2025-05-03 00:00:00|']);
      },
    );

    test('18(a). an incremental read retires only what the scan of all keys lacks', async () => {
      const rows = many(50).with(0, [0, 'a', 'x', 50_000]).with(1, [1, 'a', 'x', 50_000]);
      const bench = await shops(kind, 'scd2', rows, { deletes: true, changedAt: 'seen' });
      await bench.run();
      expect(await bench.run()).toMatchObject({ ...NOTHING, counts: { src_shop: 2 } });
      expect(await loadShops(bench, rows.slice(0, -1))).toMatchObject({ ...NOTHING, updated: 1 });
    });

    test('18. a row that is filtered out or bad is not absent, and changes nothing', async () => {
      const bench = await shops(kind, 'scd2', many(3));
      await bench.dwh.exec(`CREATE TABLE d (sk BIGINT PRIMARY KEY, id INTEGER, note VARCHAR(4),
        valid_from TIMESTAMP, valid_to TIMESTAMP)`);
      await bench.template('scd2', 'shop', 'd', { ...BY_ID, deletes: true });
      await bench.run();
      bench.mapping.nodes[0].filter = 'id != 1';
      await bench.src.exec("UPDATE shop SET note = 'too long' WHERE id = 2");
      expect(await bench.run({ errorLimit: 5 })).toMatchObject({
        ...NOTHING,
        status: 'warning',
        rejected: 1,
      });
    });

    test('19. one instant ends a version and starts the next', async () => {
      const bench = await shops(kind, 'scd2', []);
      await loadShops(bench, [[1, 'a', 'old', 800]], on(1, '09:00:00'));
      await loadShops(bench, [[1, 'a', 'new', 1400]], on(1, '18:00:00'));
      const validAt = (time) =>
        lines(
          bench.dwh,
          `SELECT note FROM dim WHERE valid_from <= '2025-05-01 ${time}' AND (valid_to IS NULL OR '2025-05-01 ${time}' < valid_to)`,
        );
      for (const time of ['14:00:00', '16:00:00']) expect(await validAt(time)).toEqual(['old']);
      expect(await validAt('18:00:00')).toEqual(['new']);
    });

    test('the unknown member is inserted once, even from an empty source, and stays', async () => {
      const options = { ...BY_ID, deletes: true, unknownMember: true, currentFlag: 'is_current' };
      const bench = await shops(kind, 'scd2', [], options);
      expect(await bench.run()).toMatchObject({ ...NOTHING, inserted: 1 });
      expect(await loadShops(bench, many(1))).toMatchObject({ ...NOTHING, inserted: 1 });
      expect(await loadShops(bench, [])).toMatchObject({ ...NOTHING, updated: 1 });
      expect(
        await lines(bench.dwh, 'SELECT sk, id, note, valid_from FROM dim WHERE is_current'),
      ).toEqual(['-1||Unknown|1900-01-01 00:00:00']);
      await expect(loadShops(bench, [[null, 'a', 'x', 0]])).rejects.toThrow(
        'The key is that of the unknown member',
      );
    });
  });
}

test('15. keys that cannot be read are bad rows, and not one repeated key', async () => {
  const bench = await shops(SQLITE, 'scd1', [
    ['one', 'a', 'x', 0],
    ['two', 'a', 'x', 0],
  ]);
  expect((await bench.attempt()).error.code).toBe('bad-row');
});

test.skipIf(!POSTGRES.available)(
  '25. a key from a CHAR column equals its unpadded twin',
  async () => {
    const bench = await Bench.on(POSTGRES, SQLITE);
    await bench.src.exec("CREATE TABLE t (code char(5) PRIMARY KEY); INSERT INTO t VALUES ('N7')");
    await bench.dwh.exec(
      "CREATE TABLE d (code TEXT PRIMARY KEY); INSERT INTO d VALUES ('N7'), ('N8')",
    );
    await bench.template('scd1', 't', 'd', { deletes: true });
    expect(await bench.run()).toMatchObject({ ...NOTHING, deleted: 1 });
    expect(await lines(bench.dwh, 'SELECT code FROM d')).toEqual(['N7']);
  },
);
