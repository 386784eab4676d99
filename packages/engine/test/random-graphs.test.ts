import { KIND_NAMES } from '@rowloom/mapping';
import { IS_THOROUGH, SQLITE } from '@rowloom/testing';
import { expect, test } from 'vitest';
import { adoptGraph, graphOf, SMALL } from './model/seeded-graphs.ts';
import { Bench } from './support.ts';

/** DuckDB gives a thread 122,880 rows at a time. */
const LARGE = { source: () => 130_000, most: 400_000 };
const FIRST_SEED = Number(process.env.ROWLOOM_TEST_SEED ?? 1);
const GRAPHS = Number(process.env.ROWLOOM_TEST_GRAPHS ?? 24);

async function expectModelled({ graph, expected }, threadCounts) {
  const bench = await Bench.on(SQLITE);
  await adoptGraph(bench, graph);
  for (const threads of threadCounts) {
    const { tables, counts } = await bench.run({ threads });
    for (const { key, table, count, inserted, rejected } of expected) {
      const stored = await bench.dwh.rows(`SELECT * FROM ${table} ORDER BY rowid`);
      const wrong = inserted.findIndex(
        (row, at) => JSON.stringify(row) !== JSON.stringify(stored[at]),
      );
      expect([stored.length, wrong, stored[wrong]], key).toEqual([
        inserted.length,
        -1,
        inserted[wrong],
      ]);
      expect([counts[key], tables.find((one) => one.table === table).rejected], key).toEqual([
        count,
        rejected,
      ]);
      await bench.dwh.exec(`DROP TABLE ${table}`);
    }
    await bench.dwh.exec('DROP TABLE rowloom_state');
  }
}

const SEEDS = Array.from({ length: GRAPHS }, (_, at) => FIRST_SEED + at);

test.each(SEEDS)(
  'the random graph %i gives the rows of the row-by-row model, in their order',
  (seed) => expectModelled(graphOf(seed, SMALL), [1 + (seed % 4)]),
);

test('the random graphs have every kind of node that rows pass', () => {
  const kinds = new Set(
    SEEDS.flatMap((seed) => graphOf(seed, SMALL).graph.mapping.nodes.map(({ kind }) => kind)),
  );
  expect(
    KIND_NAMES.filter((kind) => !kinds.has(kind) && !/^mapplet.|procedure/.test(kind)),
  ).toEqual([]);
});

test.each([
  ['union', 'sorter', 'dynamicLookup', 'aggregator'],
  ...(IS_THOROUGH ? [['normalizer', 'expression', 'joiner', 'sql']] : []),
])(
  '%s, %s, %s and %s keep the order of many rows on five threads',
  { timeout: 120_000 },
  (...kinds) => expectModelled(graphOf(FIRST_SEED, LARGE, kinds), IS_THOROUGH ? [1, 5] : [5]),
);
