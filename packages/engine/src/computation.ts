import {
  type Catalogue,
  type CompileOptions,
  compile,
  FIELD,
  type Operator,
  type Plan,
  type Read,
  type Relation,
  type Stage,
  StageQueries,
} from '@rowloom/compiler';
import type { Timer } from '@rowloom/connectors';
import type { Analysis, RowCounts, TableShape, TaskReport } from '@rowloom/mapping';
import { prefixOf } from '@rowloom/mapping';
import {
  type Bindings,
  fields,
  fromTable,
  type Printer,
  type Query,
  quoteName,
  type Scalar,
  type Select,
  type Step,
  select,
  sql,
} from '@rowloom/sql';
import { type Cell, present } from '@rowloom/values';
import { embeddedStore, type Store } from './engines/store.ts';
import type { Executor } from './executor.ts';
import { type Extracted, Extraction, type ExtractOptions } from './extract.ts';
import { UnreadableValue } from './landing.ts';
import { constantsOf } from './prepared-load.ts';
import type { Readers } from './readers.ts';

const LONGEST_SHOWN = 4000;

export type QueryParts = Omit<Select, 'kind' | 'from'>;

export interface ComputeOptions extends CompileOptions, ExtractOptions {
  /** Changes a read before it is fetched. */
  adapt?(read: Read): Promise<Read>;
  /** Has another engine keep the reads, if one is to compute. */
  elsewhere?(plan: Plan): Promise<{ store: Store; extracted: Extracted[] } | undefined>;
}

function isEnforced({ columns, joined = {} }: TableShape): boolean {
  return columns.some(({ enforced }) => enforced) || Object.values(joined).some(isEnforced);
}

function unenforced({ columns, joined, ...shape }: TableShape): TableShape {
  const others = Object.entries(joined ?? {}).map(([name, one]) => [name, unenforced(one)]);
  return {
    ...shape,
    columns: columns.map((column) => ({ ...column, enforced: false })),
    joined: joined && Object.fromEntries(others),
  };
}

/** A plan and its rows in an engine. Previews and runs are both views of one of these. */
export class Computation {
  readonly plan: Plan;
  readonly stage: Stage;
  /** It has the rows only if it is the store too. */
  readonly executor: Executor;
  readonly store: Store;
  readonly extracted: readonly Extracted[];
  readonly #queries: StageQueries;
  #printer: Printer;

  private constructor(
    plan: Plan,
    executor: Executor,
    extracted: readonly Extracted[],
    store = embeddedStore(executor),
  ) {
    this.store = store;
    this.#printer = store.printer();
    this.plan = plan;
    this.stage = plan.stage;
    this.executor = executor;
    this.extracted = extracted;
    this.#queries = new StageQueries(this.stage);
  }

  /** Compiles a mapping and fetches what it reads. */
  static async start(
    analysis: Analysis,
    catalogue: Catalogue,
    options: ComputeOptions,
    executor: Executor,
    readers: Readers,
  ): Promise<Computation> {
    const constants = await constantsOf(analysis, options.nodes, executor);
    const compiled = compile(analysis, catalogue, { ...options, constants });
    const { refused } = compiled.stage;
    const reads = await Promise.all(
      compiled.stage.reads.map((read) => options.adapt?.(read) ?? read),
    );
    const plan = { ...compiled, stage: { ...compiled.stage, reads } };
    const remote = await options.elsewhere?.(plan);
    if (remote) return new Computation(plan, executor, remote.extracted, remote.store);
    if (plan.stage.changeSets.length > 0)
      await executor.run(
        `CREATE OR REPLACE TABLE ${quoteName(refused.rows)} (${refused.origin} INTEGER, ${refused.row} BIGINT)`,
      );
    try {
      return new Computation(
        plan,
        executor,
        await new Extraction(executor, readers, options).all(plan.stage.reads),
      );
    } catch (error) {
      const node = error instanceof UnreadableValue ? present(error.place.node) : undefined;
      const shape = node === undefined ? undefined : catalogue.get(node);
      if (node === undefined || !shape || !isEnforced(shape)) throw error;
      // Read again as text, which lets the plan name the row and the value.
      return Computation.start(
        analysis,
        new Map(catalogue).set(node, unenforced(shape)),
        options,
        executor,
        readers,
      );
    }
  }

  /** Computes every relation that the plan keeps. May be repeated with another clock. */
  async transform(bindings: Bindings, timed?: Timer): Promise<void> {
    this.#printer = this.store.printer(bindings);
    await this.store.materialise(this.#queries.materialisations(), this.#printer, timed);
  }

  /** The same computation, of which another store has some relations as tables. */
  movedTo(store: Store, relations: readonly Relation[]): Computation {
    const operators = this.stage.operators.map((one): Operator => {
      const { id, node, output } = one;
      return relations.includes(id) ? { kind: 'scan', id, node, output, columns: output } : one;
    });
    const plan = { ...this.plan, stage: { ...this.stage, operators } };
    return new Computation(plan, this.executor, this.extracted, store);
  }

  sql(relation: Relation, parts: QueryParts): string {
    return this.#printer.query(this.#queries.from(relation, parts));
  }

  /** The SQL of a node, and of those within it if it is a mapplet. */
  sqlOf(name: string): string {
    const tapped = this.stage.taps.flatMap(({ rows }) => [rows, `${rows}_rows`, `${rows}_table`]);
    const isOwn = (node: string): boolean => node === name || node.startsWith(prefixOf(name));
    const steps = this.#queries.stepsWhere(({ id, node }) => isOwn(node) && !tapped.includes(id));
    const written = this.stage.operators.flatMap((one) =>
      one.kind === 'query' && isOwn(one.node) ? one.text : [],
    );
    const printed = steps.map(
      (step) => `${quoteName(step.name)} AS (\n${this.#printer.query(step.query)}\n)`,
    );
    return [...written, printed.join(',\n')].join('\n\n').trim();
  }

  rows(relation: Relation, parts: QueryParts): Promise<Cell[][]> {
    return this.store.rows(this.sql(relation, parts));
  }

  /** A query that reads some relations, and has steps of its own. */
  sqlOver(relations: readonly Relation[], steps: readonly Step[], result: Query): string {
    return this.#printer.query(this.#queries.over(relations, result, steps));
  }

  /** The number of rows in each relation, by one query. */
  async sizes(wanted: readonly Relation[]): Promise<Map<Relation, number>> {
    const sizes = new Map<Relation, number>();
    for (const relation of wanted) {
      const size = this.store.sizeOf(relation);
      if (size !== undefined) sizes.set(relation, size);
    }
    const relations = [...new Set(wanted)].filter((relation) => !sizes.has(relation));
    if (relations.length === 0) return sizes;
    const parts = relations.map((relation) =>
      select({
        columns: [{ value: sql.text(relation) }, { value: sql.call('countRows') }],
        from: fromTable(relation),
      }),
    );
    const query: Query = this.#queries.over(relations, { kind: 'union', parts });
    const rows = await this.store.rows(this.#printer.query(query));
    for (const [relation, count] of rows) sizes.set(present(relation), Number(count));
    return sizes;
  }

  /** The number of source rows that are in any of the relations. */
  async distinctRows(relations: readonly Relation[], where?: Scalar): Promise<number> {
    const parts = relations.map((one) =>
      select({ columns: fields(FIELD.origin, FIELD.row), from: fromTable(one), where }),
    );
    const all = this.#printer.query(this.#queries.over(relations, { kind: 'union', parts }));
    const [[count] = []] = await this.store.rows(
      `SELECT count(*) FROM (SELECT DISTINCT * FROM (${all}) AS a) AS b`,
    );
    return Number(count);
  }

  /** The SQL that was sent. A lookup's list of keys can be long, and is cut. */
  get queries(): TaskReport['queries'] {
    return this.extracted.flatMap(({ node, sql: text }) =>
      text === undefined
        ? []
        : { node, sql: text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)} …` : text },
    );
  }

  async measures(): Promise<Map<string, Cell>> {
    const values = new Map<string, Cell>();
    for (const { key, rows, column } of this.stage.measures)
      values.set(key, (await this.rows(rows, { columns: fields(column) }))[0]?.[0] ?? null);
    return values;
  }

  async counts(): Promise<RowCounts> {
    const { counts } = this.stage;
    const sizes = await this.sizes(
      counts.flatMap(({ rows, without }) => (without ? [rows, without] : [rows])),
    );
    const sizeOf = (relation: Relation | undefined): number =>
      relation ? present(sizes.get(relation)) : 0;
    return Object.fromEntries(
      counts.map(({ key, rows, without }) => [key, sizeOf(rows) - sizeOf(without)]),
    );
  }
}
