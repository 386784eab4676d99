import { TEMPLATE_KINDS } from '@rowloom/mapping';
import { DATABASES, IS_THOROUGH } from '@rowloom/testing';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Parcels } from './parcels.ts';
import { insert } from './support.ts';

const SERIES = Number(process.env.ROWLOOM_TEST_SERIES ?? 1);

/** A position counts from the start of the series, in look-backs. */
const CURSORS = {
  TIMESTAMP: {
    at: (position) =>
      new Date(Date.UTC(2025, 0, 1) + position * 3_600_000)
        .toISOString()
        .slice(0, 23)
        .replace('T', ' '),
    future: '2999-01-01 00:00:00',
  },
  BIGINT: { at: (position) => position * 1000 - 2000 },
};

const change = fc.record({
  id: fc.integer({ min: 1, max: 15 }),
  note: fc.constantFrom('a', 'b', '', null),
  stamp: fc.oneof(
    { weight: 4, arbitrary: fc.record({ ahead: fc.constantFrom(0, 0.125, 1, 3) }) },
    { weight: 3, arbitrary: fc.record({ late: fc.constantFrom(0.125, 0.5, 1) }) },
    fc.constant('none'),
    fc.constant('future'),
  ),
});

const rounds = fc.array(
  fc.record({
    changes: fc.array(change, { minLength: 1, maxLength: 8, size: 'max' }),
    fails: fc.constantFrom(false, false, false, true),
  }),
  { minLength: 4, maxLength: IS_THOROUGH ? 6 : 4 },
);

/** Writes the source as an application would, with a clock that never goes back. */
function writerOf({ src }, { at, future }, isInsertOnly) {
  const known = new Set();
  let clock = 0;
  return async ({ id, note, stamp }) => {
    clock += stamp.ahead ?? 0;
    const key = isInsertOnly ? known.size + 1 : id;
    known.add(key);
    const usual = at(clock - (stamp.late ?? 0));
    const value = stamp === 'none' ? null : stamp === 'future' ? (future ?? usual) : usual;
    await src.exec(
      `DELETE FROM parcel WHERE id = ${key}; ${insert('parcel', [[key, value, note]])}`,
    );
  };
}

async function expectOneFullLoad(parcels, template, series, cursor) {
  const write = writerOf(parcels, cursor, template === 'append');
  const failing = { beforeCommit: () => Promise.reject(new Error('stopped')) };
  for (const { changes, fails } of series) {
    for (const one of changes) await write(one);
    if (fails) expect((await parcels.attempt({}, failing)).status).toBe('failed');
    else await parcels.run();
  }
  if (series.at(-1).fails) await parcels.run();

  await parcels.template(template, 'parcel', 'whole', { createTarget: true });
  await parcels.run({ name: 'whole' });
  const where = template === 'scd2' ? 'WHERE valid_to IS NULL' : '';
  const current = (table) =>
    parcels.dwh.rows(`SELECT id, stamp, note FROM ${table} ${where} ORDER BY id`);
  expect(await current('loaded')).toEqual(await current('whole'));
}

const CASES = TEMPLATE_KINDS.filter((kind) => kind !== 'fact').flatMap((template) =>
  Object.keys(CURSORS).map((type) => ({ template, type })),
);

for (const [index, kind] of DATABASES.entries()) {
  describe.skipIf(!kind.available)(`any series of incremental runs on ${kind.name}`, () => {
    const cases = CASES.map((one, at) => ({ ...one, seed: 100 * index + at }));
    test.each(cases.filter((_, at) => IS_THOROUGH || at % 2 === index))(
      'of $template by a $type ends as one full load does',
      ({ template, type, seed }) =>
        fc.assert(
          fc.asyncProperty(rounds, async (series) => {
            const parcels = await Parcels.on(kind, { template, type });
            await expectOneFullLoad(parcels, template, series, CURSORS[type]);
          }),
          { seed, numRuns: SERIES, unbiased: true, endOnFailure: true },
        ),
    );
  });
}
