import type { Cell, Diagnostic } from '@rowloom/values';
import type { Home } from '../incremental/saved-state.ts';
import type { TableAddress } from '../nodes/table-settings.ts';
import type { TaskKind } from '../tasks/task.ts';
import type { AuditEvent } from '../team/audit.ts';
import type { Engine, EngineChoice } from './engines.ts';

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
  /** Of the deleted, those that went when the table was emptied. */
  readonly emptied?: number;
  /** It is a file that the rows are added to. */
  readonly isAppended?: boolean;
  /** Updates and deletes that found no row. */
  readonly missed: number;
  /** Inserts that the database accepted and did not store. */
  readonly skipped: number;
  /** Operations that were merged into another one on the same key. */
  readonly folded: number;
}

/** Rows that left each output group and reached each target, by `node` or `node.group`. */
export type RowCounts = Readonly<Record<string, number>>;

/** A plan compares where a run writes. */
export type Phase =
  | 'connecting'
  | 'locking'
  | 'reading'
  | 'transforming'
  | 'comparing'
  | 'writing'
  | 'checking'
  | 'committing';

/**
 * The milliseconds that each node spent on reading, computing and writing. Reads overlap, and nodes that are
 * computed in one query have their time with the last of them.
 */
export type NodeTimes = Readonly<Record<string, Partial<Record<NodeWork, number>>>>;
export type NodeWork = 'read' | 'compute' | 'write';

export interface Progress {
  readonly phase: Phase;
  /** Rows read or written so far in this phase. */
  readonly rows: number;
  /** All that this phase has to write, once that is known. */
  readonly total?: number;
  readonly counts: RowCounts;
  /** Why the load cannot be undone, as soon as that is known. */
  readonly notUndoable?: string;
}

export type RunStatus = 'running' | 'succeeded' | 'warning' | 'failed';

export interface ShownParameter {
  readonly name: string;
  readonly value: Cell;
  /** The scope that gave its value. Absent if none did. */
  readonly origin?: string;
}

/** What a load found saved, and what it left. NULL is nothing. */
export interface StateChange {
  /** Its name in the state table. */
  readonly name: string;
  readonly kind: 'watermark' | 'variable' | 'refresh';
  readonly label: string;
  readonly before: Cell;
  readonly after: Cell;
  /** What was read, or why the value did not move. */
  readonly remark?: string;
}

/** What one source read under a watermark, from which the next watermark is made. */
export interface Reading {
  readonly watermark: string;
  readonly source: string;
  readonly kind: 'time' | 'number';
  /** Tells one selection of rows from another. */
  readonly selection: string;
  /** It did not go by the saved watermark, which was for another selection. */
  readonly isFresh: boolean;
  readonly greatest: Cell;
  /** Where the next read must start at the latest. NULL is from the beginning. */
  readonly reachBack?: Cell;
  /** The transactions that had written and were still open. */
  readonly open: readonly string[];
}

/** Where a load leaves its mark when it commits, by which the outcome can be told after a crash. */
export interface Receipt {
  readonly name: string;
  readonly mark: string;
  readonly homes: readonly Home[];
}

export interface TaskReport extends Totals {
  /** Within a workflow that another runs, it follows the name of the task that does so, and a dot. */
  readonly name: string;
  readonly kind: TaskKind;
  readonly mapping?: string;
  readonly status: RunStatus | 'waiting' | 'skipped' | 'disabled';
  /** For a disabled task, the status of the task before it. */
  readonly statusBefore?: TaskReport['status'];
  readonly startedAt?: string;
  readonly endedAt?: string;
  readonly attempt?: number;
  /** Why it was skipped, or what it waits for. */
  readonly remark?: string;
  /** The run in which it succeeded, if this one is a restart that did not repeat it. */
  readonly keptFrom?: string;
  readonly progress?: Progress;
  readonly counts: RowCounts;
  readonly tables: readonly TableReport[];
  readonly warnings: readonly Diagnostic[];
  /** What is worth knowing, and says nothing against the result. */
  readonly notes?: readonly Diagnostic[];
  readonly error?: Diagnostic;
  /** Of the rejected, the bad rows that its error limit allowed. */
  readonly bad?: number;
  /** The file that has its rejects or, if bad rows have failed it, the first of those. */
  readonly rejectFile?: string;
  /** Why its load cannot be undone, as a clause. */
  readonly notUndoable?: string;
  readonly undone?: boolean;
  /** The tables of its lookups. */
  readonly lookedUp?: readonly TableAddress[];
  /** Those of its targets and of its saved values. */
  readonly connections?: readonly string[];
  /** A digest of where each connection that it used led. */
  readonly places?: Readonly<Record<string, string>>;
  /** If only some of its databases commit, the next run writes the rest. */
  readonly isResumable?: boolean;
  /** The next value of each shared sequence that it drew from, by its name in the state. */
  readonly counters?: Readonly<Record<string, string>>;
  /** Its load is committed, even if something after that failed. */
  readonly committed?: boolean;
  readonly receipt?: Receipt;
  /** The SQL that was sent to read each source and lookup, and that of its scripts. */
  readonly queries: readonly { readonly node: string; readonly sql: string }[];
  readonly phaseMilliseconds: Partial<Record<Phase, number>>;
  readonly nodeMilliseconds?: NodeTimes;
  readonly engine?: Engine;
  /** Why it was not computed inside the database, if the choice was Rowloom's. */
  readonly whyEmbedded?: { readonly node?: string; readonly message: string };
  /** Which of a task's two variants ran. */
  readonly variant?: 'full' | 'incremental';
  readonly parameters?: readonly ShownParameter[];
  readonly state?: readonly StateChange[];
  readonly readings?: readonly Reading[];
  /** The values that it gave to variables of its workflow. */
  readonly assigned?: Readonly<Record<string, Cell>>;
  readonly condition?: boolean;
  /** For a task that runs a workflow, the rows that the tasks of that wrote. */
  readonly written?: number;
  /** The end of what its commands printed. */
  readonly output?: string;
}

export function blankTask(
  { name, kind, mapping }: Pick<TaskReport, 'name' | 'kind' | 'mapping'>,
  status: TaskReport['status'],
): TaskReport {
  const nothing = { counts: {}, tables: [], warnings: [], queries: [], phaseMilliseconds: {} };
  return { name, kind, mapping, status, ...NO_TOTALS, ...nothing };
}

/** Emptying a table writes no row. */
export function rowsWritten({ written, tables }: TaskReport): number {
  const ofTable = ({ inserted, updated, deleted, emptied = 0 }: TableReport): number =>
    inserted + updated + deleted - emptied;
  return written ?? tables.reduce((sum, table) => sum + ofTable(table), 0);
}

export function hasSucceeded({ status }: Pick<TaskReport, 'status'>): boolean {
  return status === 'succeeded' || status === 'warning';
}

/** A range of a cursor's values to load again. No watermark moves. */
export interface Backfill {
  readonly from?: string;
  readonly to?: string;
  /** Only the sources with this watermark, if it is given. */
  readonly watermark?: string;
}

/** What a run was asked for. A restart asks for the same. */
export interface RunChoices {
  readonly parameters?: Readonly<Record<string, string | null>>;
  readonly parameterFile?: string;
  readonly full?: boolean;
  readonly backfill?: Backfill;
  /** For every task, in place of its own. */
  readonly errorLimit?: number;
  readonly engine?: EngineChoice;
}

export interface RunSummary extends Totals {
  readonly runId: string;
  readonly status: RunStatus;
  readonly engine: Engine | 'mixed';
  readonly kind: 'mapping' | 'workflow';
  readonly name: string;
  /** Absent if the project had only one. */
  readonly environment?: string;
  readonly trigger: AuditEvent['via'];
  /** Who started it, on a server with sign-in. */
  readonly user?: string;
  /** What its caller named the request, so that sending it again starts nothing. */
  readonly requestKey?: string;
  /** It waits for other runs to end. Its status is `running` meanwhile. */
  readonly isQueued?: boolean;
  /** It was refused or cancelled before its first task. */
  readonly neverBegan?: boolean;
  /** Its parameters may not name a connection, a table, a column or a file. */
  readonly isValuesOnly?: boolean;
  readonly choices: RunChoices;
  readonly restartOf?: string;
  /** The plan that it applies. */
  readonly planId?: string;
  /** Why it cannot be undone, as a clause, if that was known at its start. */
  readonly notUndoable?: string;
  readonly undoneAt?: string;
  readonly startedAt: string;
  readonly endedAt?: string;
  readonly error?: string;
  readonly cancelled?: boolean;
}

export interface RunReport extends RunSummary {
  readonly tasks: readonly TaskReport[];
}

/** The codes of the failures after which a task may have written something. */
export const PARTLY_COMMITTED = 'partly-committed';
export const COMMIT_UNKNOWN = 'commit-unknown';
export const COMMIT_UNKNOWN_ADVICE =
  'It was committing, so the target has either all of the load or none.';

/** The task that runs a workflow has the totals of that, which are not counted again. Nor are those that a restart kept. */
export function totalsOfRun(tasks: readonly TaskReport[]): Totals {
  return sumTotals(
    tasks
      .filter(({ kind, keptFrom }) => kind === 'mapping' && !keptFrom)
      .filter(({ committed, status }) => committed || status === 'failed')
      .map((task) => (task.committed ? task : { read: task.read })),
  );
}

export function isInDoubt({ error }: Pick<TaskReport, 'error'>): boolean {
  return error?.code === PARTLY_COMMITTED || error?.code === COMMIT_UNKNOWN;
}

/** Whether a run failed and is known to have left every target as it was. */
export function wroteNothing({ status, tasks }: RunReport): boolean {
  const mayHaveWritten = (task: TaskReport): boolean =>
    task.committed === true || isInDoubt(task) || task.output !== undefined;
  return status === 'failed' && !tasks.some(mayHaveWritten);
}
