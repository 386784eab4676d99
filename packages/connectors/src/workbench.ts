import type { Read } from '@rowloom/compiler';
import { type EngineDialect, GIVES_UP, type LetterCases, UNTRANSLATABLE } from '@rowloom/sql';
import { type Cell, RowloomError } from '@rowloom/values';

/** A table that an engine has made for one run. */
export interface Kept {
  /** As that engine's SQL names it. */
  readonly table: string;
  readonly rows: number;
}

/** Where an engine other than the embedded one keeps the tables of a plan, and runs its queries. */
export interface Workbench {
  dialect(cases?: LetterCases): EngineDialect;
  keep(query: string): Promise<Kept>;
  /** @param query gives the columns of the read, in the SQL of its database */
  keepRead(read: Read, query: string): Promise<Kept>;
  drop(table: string): Promise<void>;
  /** For small results. */
  rows(query: string): Promise<Cell[][]>;
  stream(query: string): AsyncIterable<Cell[][]>;
}

/** The error for a statement of a plan, if the message of an engine is that it has met a value that it cannot be trusted with. */
export function gaveUp(engine: string, message: string): RowloomError | undefined {
  const value = new RegExp(`${GIVES_UP}([^"\\n]*)`).exec(message)?.[1];
  if (value === undefined) return undefined;
  return new RowloomError(
    UNTRANSLATABLE,
    `${engine} cannot compute exactly with ${value}, as the embedded engine can.`,
  );
}
