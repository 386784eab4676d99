import {
  columnTypesOf,
  type Materialisation,
  type RefusedTable,
  type Relation,
  type Stage,
} from '@rowloom/compiler';
import { type Kept, type Timer, UNTIMED, type Workbench } from '@rowloom/connectors';
import {
  type Bindings,
  EnginePrinter,
  type LetterCases,
  type Printer,
  quoteName,
} from '@rowloom/sql';
import { type Cell, type DataType, present } from '@rowloom/values';
import { atNode } from '../environment.ts';
import type { Store } from './store.ts';

const ROWS_AT_ONCE = 10_000;

/** The tables of a stage in an engine other than the embedded one. */
export class RemoteStore<Bench extends Workbench = Workbench> implements Store {
  readonly bench: Bench;
  readonly #types: ReadonlyMap<string, DataType>;
  readonly #cases: LetterCases | undefined;
  readonly #kept = new Map<Relation, Kept>();
  /** Those that are no tables, and are computed wherever they are read. */
  readonly #queries = new Map<Relation, string>();

  constructor(bench: Bench, stage: Stage, cases?: LetterCases) {
    const { rows, origin, row } = stage.refused;
    this.bench = bench;
    this.#types = columnTypesOf(stage);
    this.#cases = cases;
    this.addEmpty(rows, [origin, row]);
  }

  add(relation: Relation, kept: Kept): void {
    this.#kept.set(relation, kept);
  }

  addEmpty(relation: Relation, columns: readonly string[]): void {
    const { valueType } = this.bench.dialect();
    const nulls = columns.map(
      (name) => `CAST(NULL AS ${valueType(this.typeOf(name))}) AS ${quoteName(name)}`,
    );
    this.addQuery(relation, `SELECT ${nulls.join(', ')} WHERE false`);
  }

  addQuery(relation: Relation, query: string): void {
    this.#queries.set(relation, `(${query})`);
  }

  typeOf(column: string): DataType {
    return present(this.#types.get(column), column);
  }

  printer(bindings?: Bindings): Printer {
    const names = {
      kindOf: (column: string) => this.typeOf(column).kind,
      stored: (relation: Relation) => this.#stored(relation),
    };
    return new EnginePrinter(this.bench.dialect(this.#cases), names, bindings);
  }

  rows(query: string): Promise<Cell[][]> {
    return this.bench.rows(query);
  }

  stream(query: string): AsyncIterable<Cell[][]> {
    return this.bench.stream(query);
  }

  async materialise(
    tables: readonly Materialisation[],
    printer: Printer,
    timed: Timer = UNTIMED,
  ): Promise<void> {
    for (const one of tables) {
      const query = present('query' in one ? (one.numbered ?? one.query) : undefined);
      await timed(one.node, () => this.#keep(one.table, printer.query(query))).catch((error) => {
        throw atNode(one.node, error);
      });
      for (const spent of one.frees) await this.#drop(spent);
    }
  }

  table(relation: Relation): string {
    return present(this.#stored(relation), relation);
  }

  sizeOf(relation: Relation): number | undefined {
    return this.#kept.get(relation)?.rows;
  }

  async addRefused({ rows, origin, row }: RefusedTable, values: readonly string[]): Promise<void> {
    for (let at = 0; at < values.length; at += ROWS_AT_ONCE) {
      const given = `(VALUES ${values.slice(at, at + ROWS_AT_ONCE).join(', ')}) given (a, b)`;
      const earlier = `SELECT ${quoteName(origin)}, ${quoteName(row)} FROM ${this.table(rows)} earlier`;
      await this.#keep(rows, `${earlier} UNION ALL SELECT a, CAST(b AS BIGINT) FROM ${given}`);
    }
  }

  /** Once a planner is told that a table is empty, joining it costs nothing. */
  #stored(relation: Relation): string | undefined {
    const kept = this.#kept.get(relation);
    if (!kept) return this.#queries.get(relation);
    return kept.rows > 0 ? kept.table : `(SELECT * FROM ${kept.table} none WHERE false)`;
  }

  async #keep(relation: Relation, query: string): Promise<void> {
    const kept = await this.bench.keep(query);
    await this.#drop(relation);
    this.add(relation, kept);
  }

  async #drop(relation: Relation): Promise<void> {
    const kept = this.#kept.get(relation);
    this.#kept.delete(relation);
    if (kept) await this.bench.drop(kept.table);
  }
}
