import type { ChangeSet, Instance } from '@rowloom/compiler';
import type { KeyMatch, Scalar } from '@rowloom/sql';
import { present } from '@rowloom/values';
import type { HeldRows, NumberedRows, Rows } from '../connector.ts';
import type { RowEngine } from '../file/writing/file-rows.ts';

/** The rows whose ordinals in their source are above `after`, and not above `upTo`. */
export interface RowRange {
  readonly after: number;
  readonly upTo: number;
}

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
  readonly range: RowRange;
  /** Selects its rows from the net effect. */
  readonly where: Scalar;
  rows(columns: readonly string[], range: RowRange): Rows | HeldRows;
}

/** For what only the embedded engine does, as writing files. */
export function inExecutor(rows: Rows | HeldRows): Rows {
  return present('query' in rows ? undefined : rows, 'rows of the embedded engine');
}

/** The columns that an update sets. */
export function assignedBy({ sets, instance }: Pick<Batch, 'sets' | 'instance'>): string[] {
  return sets.filter((column) => !instance.key.includes(column));
}

/** Does some work, and notes how long a node took for it. */
export type Timer = <T>(node: string, task: () => Promise<T>) => Promise<T>;

export const UNTIMED: Timer = (_, task) => task();

/** A change set, as the executor hands it to the writer. */
export interface Changes {
  readonly plan: ChangeSet;
  readonly batches: readonly Batch[];
  /** What holds the rows. */
  readonly executor: RowEngine;
  /** The table gets no rows, and a source of it that was read in full had none. */
  readonly fromEmptySources: boolean;
  readonly rejected: number;
  /** The bad rows that the load has left out, at any node. */
  readonly bad: number;
  /** How many more it may leave out. */
  readonly room: number;
  readonly timed?: Timer;
  /** Whether the inserts are each the only and current row of a key, and differ in this column too. */
  areFirstVersions?(unique: string | undefined): Promise<boolean>;
}

export interface StagedBatch extends Pick<Changes, 'plan' | 'room' | 'timed'> {
  readonly batch: Batch;
  /** Absent for inserts, which go straight into the table, and for an override. */
  readonly match?: KeyMatch;
  /** The rows of an override. */
  readonly inOrder?: NumberedRows;
}

export interface Applied {
  inserted: number;
  updated: number;
  deleted: number;
  /** Of the deleted, those that went when the table was emptied. */
  emptied?: number;
  /** Updates and deletes that found no row. */
  missed: number;
  /** Inserts that the database accepted and did not store, as a trigger may decide. */
  skipped: number;
}
