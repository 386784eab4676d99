import { ALL_DATABASES, IS_THOROUGH, SOME_DATABASES } from '@rowloom/testing';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { DimensionModel } from './model/dimension.ts';
import { Bench, insert, lines } from './support.ts';

const HISTORIES = Number(process.env.ROWLOOM_TEST_HISTORIES ?? 5);
const SEED = Number(process.env.ROWLOOM_TEST_SEED ?? 6);
const DAYS = IS_THOROUGH ? 5 : 4;
const ZONES = ['UTC', 'Pacific/Kiritimati', 'America/Denver'];

const maybe = (value) => fc.constantFrom(undefined, value);
const loading = {
  changedAt: maybe('stamp'),
  orderBy: maybe('seq'),
  deletes: maybe(true),
  unknownMember: maybe(true),
};
const type2 = fc
  .record({
    ...loading,
    dates: fc.constantFrom(true, true, false),
    openEnd: maybe('2999-12-31'),
    currentFlag: maybe('is_current'),
    versionColumn: maybe('version'),
    overwrite: maybe(['note']),
  })
  .filter(
    ({ dates, openEnd, currentFlag, versionColumn, deletes }) =>
      dates || (!openEnd && Boolean(currentFlag ?? (versionColumn && !deletes))),
  );
const TEMPLATES = ['scd1', 'scd2', 'scd2', 'scd2', 'scd3'];

/** Few keys and values, so that rows often stay as they are, leave and come back. */
const row = fc.record({
  id: fc.constantFrom(1, 2, null),
  aisle: fc.constantFrom('a', null),
  seq: fc.constantFrom(1, 2, 3),
  note: fc.constantFrom(null, '', 'x', 'x', 'X'),
  price: fc.constantFrom(null, 1.21, 1.24, 1.24, 1.26),
});
const day = fc.record({
  leaving: fc.array(row, { maxLength: 2 }),
  coming: fc.array(row, { minLength: 1, maxLength: 6 }),
  threads: fc.constantFrom(1, 2, 4),
  zone: fc.constantFrom(...ZONES),
});

/** The templates take turns, so that a few histories have them all. */
function historyOf(number, seed) {
  const name = TEMPLATES[number % TEMPLATES.length];
  const histories = fc.record({
    template: fc.tuple(fc.constant(name), name === 'scd2' ? type2 : fc.record(loading)),
    isKeyed: fc.boolean(),
    days: fc.array(day, { minLength: DAYS, maxLength: DAYS }),
  });
  return fc.sample(histories, { seed, numRuns: number + 1, unbiased: true }).at(-1);
}

async function benchFor(kind, [template, options], isKeyed) {
  const bench = await Bench.on(kind);
  await bench.src.exec(
    'CREATE TABLE shop (id INTEGER, aisle TEXT, seq INTEGER, note TEXT, price DECIMAL(5,2), stamp TIMESTAMP)',
  );
  await bench.dwh.exec(`CREATE TABLE dim (sk BIGINT NOT NULL ${isKeyed ? 'PRIMARY KEY' : ''}, id INTEGER, aisle TEXT, note TEXT,
    price DECIMAL(4,1), previous_note TEXT, valid_from TIMESTAMP(0), valid_to TIMESTAMP(0), is_current CHAR(1), version INTEGER)`);
  await bench.template(template, 'shop', 'dim', { ...options, key: ['id', 'aisle'] });
  return bench;
}

const keyOf = ({ id, aisle }) => `${id} ${aisle}`;

/** A key that comes back after a day away has an old stamp, if the load is one that must find it. */
function sourceAfter(before, { leaving, coming }, { orderBy, deletes, unknownMember }, today) {
  const identity = (one) => `${keyOf(one)} ${orderBy ? one.seq : ''}`;
  const [known, gone] = [before, leaving].map((rows) => new Set(rows.map(keyOf)));
  const rows = new Map(before.map((one) => [identity(one), one]));
  for (const one of coming) {
    const stamp = deletes && !known.has(keyOf(one)) ? '2001-01-01 00:00:00' : today;
    rows.set(identity(one), { ...one, stamp });
  }
  const isTaken = (one) => unknownMember && keyOf(one) === 'null null';
  return [...rows.values()].filter((one) => !gone.has(keyOf(one)) && !isTaken(one));
}

async function stored({ dwh }, model) {
  const names = model.columns.map(([name]) => name).join(', ');
  const found = new Map();
  for (const [id, aisle, ...values] of await dwh.rows(
    `SELECT id, aisle, ${names} FROM dim WHERE sk > 0 ORDER BY sk`,
  )) {
    const key = JSON.stringify([id === null ? null : Number(id), aisle]);
    found.set(key, [...(found.get(key) ?? []), values]);
  }
  return found;
}

const FAULTS = `SELECT 'surrogate key', a.sk FROM dim a GROUP BY a.sk HAVING count(*) > 1
  UNION ALL SELECT 'negative range', sk FROM dim WHERE valid_to <= valid_from
  UNION ALL SELECT 'overlap', a.sk FROM dim a JOIN dim b
    ON (a.id = b.id OR a.id IS NULL AND b.id IS NULL)
      AND (a.aisle = b.aisle OR a.aisle IS NULL AND b.aisle IS NULL) AND a.sk < b.sk
    WHERE coalesce(a.valid_to, '9999-01-01') > b.valid_from OR a.is_current = 'Y'`;

/** Each row that the router is given takes exactly one of its ways. */
function unaccounted({ counts }) {
  const ways = ['NEW', 'CHANGED', 'DEFAULT'].map((group) => counts[`rtr_changes.${group}`] ?? 0);
  return ways.reduce((rest, count) => rest - count, counts.exp_flags);
}

for (const [at, kind] of ALL_DATABASES.entries()) {
  const cases = Array.from(
    { length: SOME_DATABASES.includes(kind) ? HISTORIES : Math.min(HISTORIES, 2) },
    (_, number) => historyOf(number, SEED + at),
  );
  describe.skipIf(!kind.available)(`the invariants of a dimension on ${kind.name}`, () => {
    test.each(cases.map((one) => [JSON.stringify(one.template), one]))(
      'hold over a random history of %s',
      async (_, { template, isKeyed, days }) => {
        onTestFinished(() => vi.unstubAllEnvs());
        const [name, options] = template;
        const bench = await benchFor(kind, template, isKeyed);
        const model = new DimensionModel(name, options);
        let rows = [];
        for (const [number, { threads, zone, ...changes }] of days.entries()) {
          const clock = `2024-03-${10 + number} 02:30:00`;
          rows = sourceAfter(rows, changes, options, clock);
          const values = rows.map((one) => [
            one.id,
            one.aisle,
            one.seq,
            one.note,
            one.price,
            one.stamp,
          ]);
          await bench.src.exec(`DELETE FROM shop; ${insert('shop', values)}`);
          // Invariants 2 and 5: the model loads every row, and has neither zones nor threads.
          vi.stubEnv('TZ', zone);
          const report = await bench.run({ threads, clock });
          const totals = model.load(rows, clock);
          if (options.unknownMember && number === 0) totals.inserted++;
          expect(await stored(bench, model)).toEqual(model.rows);
          // Invariant 4.
          expect(report).toMatchObject({ status: 'succeeded', rejected: 0, ...totals });
          expect(unaccounted(report)).toBe(0);
          if (!options.changedAt) expect(report.counts.src_shop).toBe(rows.length);
          // Invariant 3.
          expect(await lines(bench.dwh, FAULTS)).toEqual([]);
        }
        // Invariant 1.
        expect(await bench.run()).toMatchObject({ inserted: 0, updated: 0, deleted: 0 });
        expect(await lines(bench.dwh, 'SELECT note FROM dim WHERE sk = -1')).toEqual(
          options.unknownMember ? ['Unknown'] : [],
        );
      },
    );
  });
}
