import { analyse, emptyMapping } from '@rowloom/mapping';
import { ALL_DATABASES, POSTGRES, SQLITE } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { Bench, lines } from './support.ts';

const ALL = 'SELECT sk FROM one UNION ALL SELECT sk FROM two ORDER BY sk';

async function twoTables(kind) {
  const bench = await Bench.on(SQLITE, kind);
  await bench.src.exec('CREATE TABLE t (id INTEGER); INSERT INTO t VALUES (1), (2)');
  await bench.dwh.exec(
    'CREATE TABLE one (sk INTEGER, id INTEGER); CREATE TABLE two (sk INTEGER, id INTEGER)',
  );
  return bench;
}

/** A mapping with a shared sequence for each table, as the options of a run. */
async function numbering(bench, ...tables) {
  bench.mapping = emptyMapping();
  await bench.source('src', 't');
  for (const table of tables) {
    bench.add('sequence', `seq_${table}`, { shared: 'ids' });
    await bench.target(table, table, {}, 'src');
    bench.link(`seq_${table}.NEXTVAL`, `${table}.sk`);
  }
  return { name: tables.join('_'), mapping: bench.mapping };
}

for (const kind of ALL_DATABASES)
  test.skipIf(!kind.available)(
    `two mappings draw from one shared sequence on ${kind.name}`,
    async () => {
      const bench = await twoTables(kind);
      for (const table of ['one', 'two']) await bench.run(await numbering(bench, table));
      expect(await lines(bench.dwh, ALL)).toEqual(['1', '2', '3', '4']);
    },
  );

test('two nodes of one mapping share a sequence, if they count alike', async () => {
  const bench = await twoTables(SQLITE);
  await bench.run(await numbering(bench, 'one', 'two'));
  await bench.run(await numbering(bench, 'two'));
  expect(await lines(bench.dwh, ALL)).toEqual(['1', '2', '3', '4', '5', '6']);

  const { mapping } = await numbering(bench, 'one', 'two');
  mapping.nodes[1].increment = 2;
  expect(analyse(mapping).diagnostics).toMatchObject([{ code: 'bad-sequence', node: 'seq_two' }]);
});

describe.skipIf(!POSTGRES.available)('a shared sequence on PostgreSQL', () => {
  test('keeps out a load into another table until the first has committed', async () => {
    const bench = await twoTables(POSTGRES);
    const [first, second] = [await numbering(bench, 'one'), await numbering(bench, 'two')];
    const meanwhile = [];
    await bench.attempt(first, {
      beforeCommit: async () => {
        meanwhile.push(await bench.attempt({ ...second, lockTimeoutMilliseconds: 50 }));
      },
    });
    expect(meanwhile).toMatchObject([{ error: { code: 'locked' } }]);
  });

  test('makes a plan stale once another mapping has drawn from it', async () => {
    const bench = await twoTables(POSTGRES);
    const plan = await bench.plan(await numbering(bench, 'one'));
    await bench.run(await numbering(bench, 'two'));
    expect((await plan.apply()).error.message).toContain('the keys that seq_one would give out');
  });
});
