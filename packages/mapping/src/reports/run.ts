import type { Diagnostic } from '@rowloom/values';
import type { TableAddress } from '../nodes/table-settings.ts';

export interface Totals {
  /** Rows that sources gave, after their filters. */
  readonly read: number;
  readonly inserted: number;
  readonly updated: number;
  /** Rows removed by emptying a table are among them. */
  readonly deleted: number;
  readonly rejected: number;
}

export const NO_TOTALS: Totals = { read: 0, inserted: 0, updated: 0, deleted: 0, rejected: 0 };

export function sumTotals(parts: readonly Partial<Totals>[]): Totals {
  const sum = (key: keyof Totals): number =>
    parts.reduce((total, part) => total + (part[key] ?? 0), 0);
  return {
    read: sum('read'),
    inserted: sum('inserted'),
    updated: sum('updated'),
    deleted: sum('deleted'),
    rejected: sum('rejected'),
  };
}

export interface TableReport extends TableAddress, Omit<Totals, 'read'> {
  /** Updates and deletes that found no row. */
  readonly missed: number;
  /** Inserts that the database accepted and did not store. */
  readonly skipped: number;
  /** Operations that were merged into another one on the same key. */
  readonly folded: number;
  /** The file that holds the rejected rows. */
  readonly rejectFile?: string;
}

/** Rows that left each output group and reached each target, by `node` or `node.group`. */
export type RowCounts = Readonly<Record<string, number>>;

export type Phase =
  'connecting' | 'locking' | 'reading' | 'transforming' | 'writing' | 'committing';

export interface Progress {
  readonly phase: Phase;
  /** Rows read or written so far in this phase. */
  readonly rows: number;
  readonly counts: RowCounts;
}

export type RunStatus = 'running' | 'succeeded' | 'warning' | 'failed';

export interface TaskReport extends Totals {
  readonly mapping: string;
  readonly status: RunStatus | 'waiting' | 'skipped';
  readonly progress?: Progress;
  readonly counts: RowCounts;
  readonly tables: readonly TableReport[];
  readonly warnings: readonly Diagnostic[];
  readonly error?: Diagnostic;
  /** The SQL that was sent to read each source and lookup. */
  readonly queries: readonly { readonly node: string; readonly sql: string }[];
  readonly phaseMilliseconds: Partial<Record<Phase, number>>;
}

export function blankTask(mapping: string, status: TaskReport['status']): TaskReport {
  return {
    mapping,
    status,
    ...NO_TOTALS,
    counts: {},
    tables: [],
    warnings: [],
    queries: [],
    phaseMilliseconds: {},
  };
}

export interface RunReport extends Totals {
  readonly runId: string;
  readonly status: RunStatus;
  readonly engine: 'embedded';
  readonly kind: 'mapping' | 'workflow';
  readonly name: string;
  readonly startedAt: string;
  readonly endedAt?: string;
  readonly error?: string;
  readonly tasks: readonly TaskReport[];
}

/** The codes of the failures after which a task may have written something. */
export const PARTLY_COMMITTED = 'partly-committed';
export const COMMIT_UNKNOWN = 'commit-unknown';
export const COMMIT_UNKNOWN_ADVICE =
  'It was committing, so the target has either all of the load or none.';

/** Whether a run failed and is known to have left every target as it was. */
export function wroteNothing({ status, tasks }: RunReport): boolean {
  const mayHaveWritten = ({ status: ended, error }: TaskReport): boolean =>
    ended === 'succeeded' ||
    ended === 'warning' ||
    error?.code === PARTLY_COMMITTED ||
    error?.code === COMMIT_UNKNOWN;
  return status === 'failed' && !tasks.some(mayHaveWritten);
}
