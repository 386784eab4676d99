import type { Cell } from '@rowloom/values';

export const DISCREPANCIES = ['different', 'extra', 'missing'] as const;

/** `extra` rows are only in the new table, and `missing` ones only in the old. */
export type Discrepancy = (typeof DISCREPANCIES)[number];

export interface ComparedRow {
  readonly discrepancy: Discrepancy;
  /** Those of the new table, unless it lacks the row. */
  readonly values: readonly Cell[];
  /** By their positions, the cells for which the old table has another value. */
  readonly old?: Readonly<Record<number, Cell>>;
}

/** How a table or a file differs from one that it should equal. */
export interface Comparison {
  /** The rows are the same, and so are the columns that are not ignored. */
  readonly isEqual: boolean;
  readonly key: readonly string[];
  readonly counts: Readonly<Record<Discrepancy | 'equal', number>>;
  /** Those that both have, each with the number of rows that differ in it. */
  readonly columns: readonly {
    readonly name: string;
    readonly type: string;
    readonly different: number;
  }[];
  readonly extraColumns: readonly string[];
  readonly missingColumns: readonly string[];
  /** The files that have lines above their header, which are not compared. */
  readonly titled: readonly string[];
  /** The first of each discrepancy. */
  readonly rows: readonly ComparedRow[];
}

export const MOST_COMPARED_ROWS = 10_000;
