import { ALL_DATABASES, SQLITE } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { flagged, INSERT, insert, lines, UPDATE } from './support.ts';

const COLUMNS =
  'sk INTEGER, id TEXT, since TIMESTAMP, until TIMESTAMP, live INTEGER, version INTEGER';
const RANGES = {
  key: ['id'],
  surrogateKey: 'sk',
  validFrom: 'since',
  validTo: 'until',
  openEnd: '2999-12-31',
};
const day = (number) => (typeof number === 'number' ? `2020-01-0${number} 00:00:00` : number);
const version = (sk, id, since, until, live = null, number = null) => [
  sk,
  id,
  day(since),
  day(until),
  live,
  number,
];
const STORED = [
  version(1, 'a', 1, 3, 0, 1),
  version(2, 'a', 3, null, 1, 2),
  version(3, null, 1, null, 1, 1),
  version(8, 'broken', 1, null, 1, 1),
  version(8, 'broken', 2, null, 1, 1),
];

function dimension(kind, changes, { stored = STORED, history = RANGES, ...settings } = {}) {
  const table = `CREATE TABLE d (${COLUMNS}); ${insert('d', stored)}`;
  return flagged(
    kind,
    table,
    { d: changes },
    { columns: COLUMNS, sourceKind: SQLITE, key: ['sk'], history, ...settings },
  );
}

const FAULTS = [
  ['more than one current row for id = a', [[INSERT, ...version(4, 'a', 5, null)]]],
  [
    'more than one current row for id = a',
    [[INSERT, ...version(4, 'a', 5, '2999-12-31 00:00:00')]],
  ],
  ['more than one current row for id = NULL', [[INSERT, ...version(4, null, 5, null)]]],
  ['versions that overlap for id = a', [[UPDATE, ...version(1, 'a', 1, 4)]]],
  ['versions that overlap for id = a', [[INSERT, ...version(4, 'a', 5, 6)]]],
  [
    'a version that ends before it starts for id = b',
    [
      [INSERT, ...version(4, 'b', 5, 4)],
      [INSERT, ...version(5, 'b', 6, null)],
    ],
  ],
  ['no current row for id = a', [[UPDATE, ...version(2, 'a', 3, 4)]]],
  ['more than one row for sk = 2', [[INSERT, ...version(2, 'b', 5, null)]]],
  [
    'more than one current row for id = a',
    [[INSERT, ...version(4, 'a', 5, null, 1)]],
    { key: ['id'], currentFlag: 'live' },
  ],
  [
    'the same version twice for id = a',
    [[INSERT, ...version(4, 'a', 5, null, 1, 2)]],
    { key: ['id'], version: 'version' },
  ],
  [
    'more than one row for id, live = (a, 1)',
    [[INSERT, ...version(4, 'a', 5, null, 1)]],
    { key: ['id', 'live'] },
  ],
];

const FIRST_FAULTS = [
  ['more than one current row for id = a', [version(1, 'a', 1, null), version(2, 'a', 2, null)]],
  ['a version that ends before it starts for id = a', [version(1, 'a', 2, 1)]],
  ['more than one row for sk = 1', [version(1, 'a', 1, null), version(1, 'b', 1, null)]],
];

async function failureOf(bench, changes) {
  await bench.src.exec(`DELETE FROM d; ${insert('d', changes)}`);
  return (await bench.attempt()).error;
}

for (const kind of ALL_DATABASES) {
  describe.skipIf(!kind.available)(`History checks on ${kind.name}`, () => {
    test('refuse to leave each fault', async () => {
      const bench = await dimension(kind, []);
      for (const [fault, changes, history = RANGES] of FAULTS) {
        bench.mapping.nodes.at(-1).history = history;
        expect.soft(await failureOf(bench, changes)).toMatchObject({
          code: 'history',
          message: expect.stringContaining(`d with ${fault}.`),
        });
      }
      expect(await lines(bench.dwh, 'SELECT count(*), count(until) FROM d')).toEqual([
        `${STORED.length}|1`,
      ]);
    });

    test('pass a sound change, and do not look at the keys that it leaves alone', async () => {
      const bench = await dimension(kind, [
        [UPDATE, ...version(2, 'a', 3, 5)],
        [INSERT, ...version(4, 'a', 5, null)],
        [INSERT, ...version(5, 'A', 5, null)],
      ]);
      expect(await bench.run()).toMatchObject({ inserted: 2, updated: 1 });
    });

    test('refuse a first load with each fault', async () => {
      const bench = await dimension(kind, [], { stored: [], retires: true });
      for (const [fault, rows] of FIRST_FAULTS) {
        const { message } = await failureOf(
          bench,
          rows.map((row) => [INSERT, ...row]),
        );
        expect.soft(message).toContain(fault);
      }
    });

    test('come after post-SQL, which may close the old versions', async () => {
      const bench = await dimension(kind, [[INSERT, ...version(4, 'a', 5, null)]]);
      const postSql = [{ sql: `UPDATE d SET until = '${day(5)}' WHERE sk = 2` }];
      expect(await bench.run({ variant: { postSql } })).toMatchObject({ inserted: 1 });
    });

    test('a guard stops a run that retires most of the current rows, however many old ones there are', async () => {
      const keys = Array.from({ length: 30 }, (_, at) => at + 1);
      const stored = keys.flatMap((key) => [
        version(-key, `k${key}`, 1, 2),
        version(key, `k${key}`, 2, null),
      ]);
      const closing = keys.slice(0, 16).map((key) => [UPDATE, ...version(key, `k${key}`, 2, 3)]);
      const bench = await dimension(kind, closing, { stored, retires: true });
      for (const { error } of [(await bench.plan()).report, await bench.attempt()])
        expect(error.message).toMatch(/^This run would retire 16 of the 30 current rows of /);
      expect(await bench.run({ force: true })).toMatchObject({ updated: 16 });
    });
  });
}
