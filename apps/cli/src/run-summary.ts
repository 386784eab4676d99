import {
  committedLoads,
  hasSucceeded,
  type RunReport,
  type TaskReport,
  whereComputed,
  whyNotUndoable,
  wroteNothing,
} from '@rowloom/mapping';
import { describeDiagnostic, formatCount } from '@rowloom/values';
import { printable, textTable } from './text-table.ts';

/** The names of tasks often differ only at their ends. */
const WIDEST_NAME = 100;

/** What follows a command that is proposed for a run or a plan. */
export function addressOfRun({ runId, environment }: RunReport): string {
  return environment ? `${runId} --env ${environment}` : runId;
}

export function secondsOf({
  startedAt,
  endedAt,
}: {
  startedAt?: string;
  endedAt?: string;
}): string {
  return startedAt && endedAt
    ? `${((Date.parse(endedAt) - Date.parse(startedAt)) / 1000).toFixed(1)} s`
    : '';
}

/** A task that was cancelled has failed, but that word would send its reader looking for a fault. */
export function standingOfTask({ status, error }: TaskReport): string {
  return error?.code === 'cancelled' ? 'cancelled' : status;
}

function rowsOf(task: TaskReport): string[][] {
  const { name, keptFrom, variant, tables, read, kind } = task;
  const state =
    keptFrom && hasSucceeded(task)
      ? 'kept'
      : `${standingOfTask(task)}${variant ? ` (${variant})` : ''}`;
  const head = [
    name,
    state,
    keptFrom ? '' : secondsOf(task),
    kind === 'mapping' && task.queries.length > 0 ? formatCount(read) : '',
  ];
  if (tables.length === 0) return [head];
  return tables.map(({ table, inserted, updated, deleted, rejected }, index) => [
    ...(index === 0 ? head : head.map(() => '')),
    table,
    ...[inserted, updated, deleted, rejected].map(formatCount),
  ]);
}

export function notesOf(task: TaskReport, address: string): string[] {
  const { name, state = [], rejectFile, notes = [], warnings, keptFrom } = task;
  const where = keptFrom ? undefined : whereComputed(task);
  const moved = keptFrom ? [] : state.filter(({ before, after }) => before !== after);
  return [
    ...(where ? [`${name}: ${where}`] : []),
    ...moved.map(
      ({ kind, label, before, after }) =>
        `${name}: ${kind === 'watermark' ? `watermark ${label}` : label} ${before ?? 'none'} → ${after ?? 'none'}`,
    ),
    ...notes.map((note) => `note: ${name}: ${describeDiagnostic(note)}`),
    ...warnings.map(({ message }) => `warning: ${name}: ${message}`),
    ...(rejectFile
      ? [`${name}: for its rejected rows: rowloom rejects ${address} --task ${name}`]
      : []),
  ];
}

/** The run's own error tells of one task only. */
export function otherFailuresOf({ tasks, error: told = '', cancelled }: RunReport): string[] {
  return tasks.flatMap(({ name, kind, error }) => {
    if (!error || kind === 'workflow' || (cancelled && error.message === told)) return [];
    const [cause, line] = [describeDiagnostic(error), `${name}: ${describeDiagnostic(error)}`];
    return told.startsWith(line) || (told === cause && tasks.length === 1) ? [] : `failed: ${line}`;
  });
}

export function summaryLines(report: RunReport): string[] {
  const { tasks, name, status, read, runId, kind } = report;
  const header = [
    'task',
    'status',
    'took',
    'read',
    'table',
    'inserted',
    'updated',
    'deleted',
    'rejected',
  ];
  const ending = {
    warning: 'ended with a warning',
    running: 'is running',
    failed: report.cancelled ? 'was cancelled' : 'failed',
    succeeded: 'succeeded',
  }[status];
  const [took, notUndoable] = [secondsOf(report), whyNotUndoable(report)];
  const isResumable =
    status === 'failed' &&
    !wroteNothing(report) &&
    (kind === 'workflow' || tasks.some((task) => task.isResumable));
  return [
    ...(tasks.some(({ startedAt }) => startedAt)
      ? textTable(header, tasks.flatMap(rowsOf), WIDEST_NAME)
      : []),
    ...[
      ...tasks.flatMap((task) => notesOf(task, addressOfRun(report))),
      ...otherFailuresOf(report),
    ].map(printable),
    `${name} ${ending}${took && ` in ${took}`}: ${wroteNothing(report) ? 'nothing was written' : `${formatCount(read)} read`} (run ${runId}).`,
    ...(report.undoneAt ? [`It was undone at ${report.undoneAt}.`] : []),
    ...(notUndoable && committedLoads(report).length > 0
      ? [printable(`It cannot be undone: ${notUndoable}.`)]
      : []),
    ...(isResumable
      ? [`To go on from where it failed: rowloom restart ${addressOfRun(report)}`]
      : []),
  ];
}
