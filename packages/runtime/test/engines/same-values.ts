import { readFileSync } from 'node:fs';
import { compile, FIELD, obstacleTo } from '@rowloom/compiler';
import { mappingSchema } from '@rowloom/mapping';
import { fields, fromTable, postgresEngine, select, sql, trinoEngine } from '@rowloom/sql';
import { sharedFile, temporaryFolder } from '@rowloom/testing';
import { expect, test } from 'vitest';
import { bindingsOf } from '../../../engine/src/bindings.ts';
import { describeTables } from '../../../engine/src/catalogue.ts';
import { Computation } from '../../../engine/src/computation.ts';
import { Engines } from '../../../engine/src/engines/engines.ts';
import { keepReads } from '../../../engine/src/engines/remote-reads.ts';
import { Executor } from '../../../engine/src/executor.ts';
import { analyseIn } from '../../../engine/src/prepared-load.ts';
import { Readers } from '../../../engine/src/readers.ts';
import {
  COLUMNS,
  combine,
  LITERALS,
  typeOf,
} from '../../../engine/test/model/random-expressions.ts';
import { insert } from '../../../engine/test/support.ts';
import { contentsOf, SEED } from './places.ts';

const TIMEOUT = { timeout: 3_000_000 };
const AT_ONCE = 20;
const DIALECTS = { database: postgresEngine(), trino: trinoEngine() };
/** An engine may give up on a rare value. Any other failure of its own is a mistake in a translation. */
const RARE = /cannot compute exactly/;

/** Values for the columns of the random expressions, in their order, that every engine can hold. */
const ROWS = [
  [
    2147483648,
    '1234567.0000000005',
    '9'.repeat(20),
    '0.9999',
    '-0.5',
    '2.5',
    ' 12.5x',
    'ǅéß',
    '2024-02-29 12:00:00.123456',
    '1969-12-31',
    1,
  ],
  [
    -1,
    '1.5',
    3,
    '-0.0001',
    '0.25',
    '-0.1',
    '2024-02-29',
    '03/09/2024 12:05:07',
    '1969-12-31 23:59:59.999999',
    '2024-01-31',
    0,
  ],
  [0, 0, 0, 0, 0, 0, '', ' ', '0100-01-01 00:00:00', '1582-10-10', 0],
  [
    2,
    '-12',
    16,
    '0.5',
    '0.1',
    '123456.789',
    'é\\$1(😀a',
    '-1.5e2',
    '2023-12-31 00:00:00.5',
    '9000-12-31',
    1,
  ],
  Array(11).fill(null),
];

/** Keeps the texts of a preview from being what an engine refuses. That of a double may then have further digits. */
function showingResults(plan) {
  const definitions = plan.stage.operators.flatMap((one) => one.definitions ?? []);
  for (const { ports } of plan.stage.taps)
    for (const { name, port } of ports)
      for (const one of definitions.filter((definition) => definition.name === name))
        one.value =
          port === 'result' ? sql.call('shown', one.value, sql.integer(1e6)) : sql.text('');
  return plan;
}

/** Computes expressions over one table, each in a node of its own, with no table between. */
class Comparison {
  accepted = 0;

  static async at(place, rows) {
    const bench = await place.bench();
    const types = Object.entries(COLUMNS).map(
      ([name, [type]]) => `${name} ${{ string: 'text', double: 'float8' }[type] ?? type}`,
    );
    await bench.src.exec(`CREATE TABLE t (${types.join(', ')}); ${insert('t', rows)}`);
    await bench.source('src', 't');
    bench.add('target', 'tgt', { connection: 'dwh', table: 'none' });
    return Object.assign(new Comparison(), { place, bench, base: bench.mapping });
  }

  async expectSame(expressions) {
    const fit = [];
    for (const expression of expressions) {
      const { analysis, catalogue, options } = await this.#prepare([expression]);
      if (!analysis.nodes.get('e0').runnable) continue;
      if (
        !obstacleTo(
          showingResults(compile(analysis, catalogue, options)),
          DIALECTS[this.place.engine],
        )
      )
        fit.push(expression);
    }
    const differences = [];
    for (let at = 0; at < fit.length; at += AT_ONCE)
      differences.push(...(await this.#differences(fit.slice(at, at + AT_ONCE))));
    expect(differences).toEqual([]);
  }

  async #differences(expressions) {
    const found = await this.#values(expressions, this.place.options).catch((error) => error);
    if (found instanceof Error && expressions.length > 1) {
      const first = await this.#differences(expressions.slice(0, expressions.length >> 1));
      return [...first, ...(await this.#differences(expressions.slice(expressions.length >> 1)))];
    }
    if (found instanceof Error)
      return RARE.test(found.message) ? [] : [`${expressions}: ${found.message}`];
    const wanted = await this.#values(expressions, { engine: 'embedded' });
    this.accepted += expressions.length;
    return wanted.flatMap(([at, row, ...cells], index) => {
      const isDouble = typeOf(expressions[at])?.kind === 'double';
      const [own, other] = [cells, found[index]?.slice(2)].map(([error, value]) =>
        JSON.stringify([error, isDouble && value ? String(Number(value)) : value]),
      );
      return own === other ? [] : `${expressions[at]} in row ${row}: ${other} for ${own}`;
    });
  }

  async #prepare(expressions) {
    const { bench } = this;
    bench.mapping = structuredClone(this.base);
    const names = expressions.map(
      (result, at) => bench.expression(`e${at}`, { result }, 'src').name,
    );
    const load = { name: 'test', mapping: mappingSchema.parse(bench.mapping) };
    const analysis = analyseIn(bench, load);
    if (!this.catalogue) {
      const readers = new Readers(bench);
      this.catalogue = (await describeTables(analysis, new Set(['src']), bench, readers)).catalogue;
      await readers.close();
    }
    const options = { nodes: new Set(['src', ...names]), taps: new Set(names) };
    return { load, analysis, catalogue: this.catalogue, options };
  }

  async #values(expressions, own) {
    const { load, analysis, catalogue, options } = await this.#prepare(expressions);
    const [readers, executor] = [new Readers(this.bench), await Executor.open(temporaryFolder())];
    const engines = new Engines({ request: { ...this.bench, ...own }, readers });
    const elsewhere = async (plan) => {
      const store = await engines.storeFor(showingResults(plan), catalogue, executor);
      if (store) store.bench.keep = async (query) => ({ table: `(${query})`, rows: 1 });
      if (store) store.bench.drop = async () => {};
      return store && { store, extracted: await keepReads(plan, store, {}) };
    };
    try {
      engines.choose({ load, analysis });
      const computation = await Computation.start(
        analysis,
        catalogue,
        { ...options, elsewhere },
        executor,
        readers,
      );
      await computation.transform(bindingsOf(load, 1_700_000_000_123_456n));
      const { taps } = computation.stage;
      const parts = taps.map(({ key, rows, ports }) =>
        select({
          columns: [
            { value: sql.text(key.slice(1)) },
            ...fields(FIELD.row, FIELD.error, ports.at(-1).name),
          ],
          from: fromTable(rows),
        }),
      );
      const relations = taps.map(({ rows }) => rows);
      const found = await computation.store.rows(
        computation.sqlOver(relations, [], { kind: 'union', parts }),
      );
      return found
        .map(([at, row, error, value]) => [at, row, error ?? undefined, error ? undefined : value])
        .sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    } finally {
      await Promise.all([readers.close(), engines.close(), executor.close()]);
    }
  }
}

/** @param share one in so many of the cases is tried */
export function sameValues(place, share) {
  const some = (all) => all.filter((_, at) => (at + SEED) % share === 0);
  const casesFile = sharedFile('reference/expression-cases.jsonl');

  test.skipIf(!casesFile)('the reference cases in ../shared give the same', TIMEOUT, async () => {
    const lines = readFileSync(casesFile, 'utf8').trim().split('\n');
    const cases = some(lines.map((line) => JSON.parse(line).expr));
    const comparison = await Comparison.at(place, ROWS.slice(0, 1));
    await comparison.expectSame(cases);
    expect(comparison.accepted).toBeGreaterThan(cases.length / 3);
  });

  test('random expressions give the same values and errors', TIMEOUT, async () => {
    const columns = Object.keys(COLUMNS);
    const atoms = [...columns, ...columns, ...columns, ...LITERALS];
    const shallow = combine(atoms, SEED, 4);
    const all = some([...shallow, ...combine([...shallow, ...atoms, ...atoms], SEED + 1, 2)]);
    const comparison = await Comparison.at(place, ROWS);
    await comparison.expectSame(all);
    expect(comparison.accepted).toBeGreaterThan(all.length / 5);
  });

  test('the 25 commonest functions are accepted, and give the same', TIMEOUT, async () => {
    const ofRows = [
      "IIF(ISNULL(s), 'none', DECODE(i, 0, 'zero', 2, CHR(65), SUBSTR(s, -3, 2)))",
      "LPAD(LTRIM(RTRIM(z)), 6, '*') || LENGTH(s) || INSTR(s, '2') || IS_SPACES(z)",
      'IIF(IS_NUMBER(z), TO_DECIMAL(z, 2), TO_INTEGER(s))',
      "TO_CHAR(IIF(IS_DATE(s, 'YYYY-MM-DD'), TO_DATE(s, 'YYYY-MM-DD'), TRUNC(t)), 'DD MON YYYY')",
      "IIF(i = 2, ABORT('no'), TO_CHAR(TRUNC(ABS(d), 1) * SIGN(i)))",
    ];
    const comparison = await Comparison.at(place, ROWS);
    await comparison.expectSame(ofRows);
    expect(comparison.accepted).toBe(ofRows.length);

    const { bench } = comparison;
    bench.mapping = {
      ...structuredClone(comparison.base),
      parameters: [{ name: 'last', type: 'bigint', value: '0', aggregation: 'max' }],
    };
    bench.mapping.nodes.pop();
    bench.expression('exp', { kept: 'SETVARIABLE($$last, i)' }, 'src');
    const outputs = Object.entries({ n: 'COUNT(s)', total: 'SUM(d)', most: 'MAX(kept)' });
    bench.add(
      'aggregator',
      'agg',
      { outputs: outputs.map(([name, expression]) => ({ name, expression })) },
      'exp',
    );
    await bench.dwh.exec('CREATE TABLE totals (n INTEGER, total NUMERIC, most BIGINT)');
    await bench.target('tgt', 'totals', {}, 'agg');
    await bench.run(place.options);
    expect((await contentsOf(bench.dwh)).totals).toEqual([
      '["4","1234556.5000000005","2147483648"]',
    ]);
  });
}
