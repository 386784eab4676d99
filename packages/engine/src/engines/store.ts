import type { Materialisation, RefusedTable, Relation } from '@rowloom/compiler';
import type { Timer } from '@rowloom/connectors';
import { type Bindings, duckdb, Printer, quoteName } from '@rowloom/sql';
import type { Cell } from '@rowloom/values';
import type { Executor } from '../executor.ts';

/** Where the tables of a computation are, and where its queries run. */
export interface Store {
  /** It is to be asked for again once tables have changed. */
  printer(bindings?: Bindings): Printer;
  /** For small results. */
  rows(query: string): Promise<Cell[][]>;
  /** @param query must order its rows completely */
  stream(query: string): AsyncIterable<Cell[][]>;
  materialise(tables: readonly Materialisation[], printer: Printer, timed?: Timer): Promise<void>;
  /** SQL for the rows of a table. */
  table(relation: Relation): string;
  /** The number of its rows, if that is known without a query. */
  sizeOf(relation: Relation): number | undefined;
  /** @param values for each row, its origin and its ordinal in brackets */
  addRefused(table: RefusedTable, values: readonly string[]): Promise<void>;
}

const ROWS_AT_ONCE = 10_000;

export function embeddedStore(executor: Executor): Store {
  return {
    printer: (bindings) => new Printer(duckdb, bindings),
    rows: (query) => executor.rows(query),
    stream: (query) => executor.stream(query),
    materialise: (tables, printer, timed) => executor.materialise(tables, printer, timed),
    table: quoteName,
    sizeOf: () => undefined,
    addRefused: async ({ rows }, values) => {
      for (let at = 0; at < values.length; at += ROWS_AT_ONCE) {
        const some = values.slice(at, at + ROWS_AT_ONCE);
        await executor.run(`INSERT INTO ${quoteName(rows)} VALUES ${some.join(', ')}`);
      }
    },
  };
}
