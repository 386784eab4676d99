import type { ChangeSet, Instance } from '@rowloom/compiler';
import type { Rows } from '../connector.ts';

/** Rows of a change set that one statement can apply. */
export interface Batch {
  readonly operation: 'insert' | 'update' | 'delete';
  readonly instance: Instance;
  /** The columns that its rows set, the key among them. */
  readonly sets: readonly string[];
  /** The key columns that are NULL in all its rows. */
  readonly nullKey: readonly string[];
  /** Its rows are not expected to find a match. */
  readonly optional: boolean;
  readonly count: number;
  rows(columns: readonly string[]): Rows;
}

/** A change set, as the executor hands it to the writer. */
export interface Changes {
  readonly plan: ChangeSet;
  readonly batches: readonly Batch[];
  /** Every source of the table was read in full, and had no rows. */
  readonly fromEmptySources: boolean;
}

export interface Applied {
  inserted: number;
  updated: number;
  deleted: number;
  /** Updates and deletes that found no row. */
  missed: number;
}
