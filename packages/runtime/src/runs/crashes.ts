import {
  COMMIT_UNKNOWN,
  COMMIT_UNKNOWN_ADVICE,
  hasSucceeded,
  NO_TOTALS,
  PARTLY_COMMITTED,
  type RunReport,
  type TaskReport,
  totalsOfRun,
} from '@rowloom/mapping';
import type { Diagnostic } from '@rowloom/values';
import type { Workspace } from '../workspace.ts';

const STOPPED = 'Rowloom was stopped during the run.';

/** A task's report without what it was about to commit. */
export function uncommitted(task: TaskReport, error: Diagnostic): TaskReport {
  const state = task.state?.map((one) => ({ ...one, after: one.before }));
  const nothing = {
    ...NO_TOTALS,
    read: task.read,
    tables: [],
    warnings: [],
    readings: undefined,
    assigned: undefined,
  };
  return {
    ...task,
    ...nothing,
    state,
    status: 'failed',
    progress: undefined,
    committed: false,
    error,
  };
}

function committed(task: TaskReport): TaskReport {
  const status = task.warnings.length > 0 ? 'warning' : 'succeeded';
  return { ...task, status, progress: undefined, committed: true, error: undefined };
}

/** For each home of the task's receipt, whether it has the load. Empty if that cannot be told. */
async function findReceipt(
  { receipt, tables }: TaskReport,
  workspace: Workspace,
): Promise<boolean[]> {
  if (!receipt || receipt.homes.length === 0) return [];
  const connections = workspace.settingsOf(receipt.homes.map(({ connection }) => connection));
  const ask = (): Promise<boolean[]> =>
    workspace.workers.call('readReceipt', { receipt, connections });
  const found = await ask();
  if (!found.includes(false)) return found;
  // A database may still be carrying out the commit of a process that has gone.
  await workspace.workers.call('awaitWriters', { tables, connections });
  return ask();
}

/**
 * Asks the targets what became of a load that was committing when its process or its connection went.
 * @param task with all that the load was about to commit
 */
export async function outcomeOf(
  task: TaskReport,
  cause: string,
  workspace: Workspace,
): Promise<TaskReport> {
  const homes = task.receipt?.homes ?? [];
  const found = await findReceipt(task, workspace).catch((): boolean[] => []);
  const error = (code: string, message: string): Diagnostic => ({
    code,
    severity: 'error',
    message: `${cause} ${message}`,
  });
  // Files take their places before any database commits, and keep no receipt.
  const appended = found.includes(true) ? undefined : task.tables.find((one) => one.isAppended);
  const advice = appended
    ? `It was committing, so its rows may have been appended to ${appended.table}.`
    : COMMIT_UNKNOWN_ADVICE;
  if (found.length === 0 || appended)
    return {
      ...task,
      status: 'failed',
      progress: undefined,
      committed: undefined,
      error: error(COMMIT_UNKNOWN, advice),
    };
  if (!found.includes(false)) return committed(task);
  const done = homes.filter((_, index) => found[index]).map(({ connection }) => connection);
  return done.length > 0
    ? uncommitted(
        task,
        error(PARTLY_COMMITTED, `Only the changes to ${done.join(', ')} were committed.`),
      )
    : uncommitted(task, error('interrupted', `The load of ${task.name} was not committed.`));
}

async function settledTask(
  task: TaskReport,
  endedAt: string | undefined,
  workspace: Workspace,
): Promise<TaskReport> {
  if (task.status === 'waiting') return { ...task, status: 'skipped', remark: STOPPED };
  if (task.status !== 'running') return task;
  const failed = (message: string): TaskReport => ({
    ...task,
    endedAt,
    status: 'failed',
    progress: undefined,
    error: { code: 'interrupted', severity: 'error', message: `${STOPPED} ${message}`.trim() },
  });
  const isCommitting =
    task.progress?.phase === 'committing' && (task.kind === 'sql' || task.receipt);
  if (!task.committed && !isCommitting)
    return failed(['mapping', 'sql'].includes(task.kind) ? `${task.name} wrote nothing.` : '');
  const ended = { ...task, endedAt };
  const outcome = task.committed ? committed(ended) : await outcomeOf(ended, STOPPED, workspace);
  // A task that has more to do after its load says so in its remark.
  if (!outcome.committed || !task.remark) return { ...outcome, remark: undefined };
  const message = `The load of ${task.name} was committed, but its command did not finish.`;
  return { ...failed(message), committed: true, remark: undefined };
}

/** With variables to save, a run is not over when its last task is. */
function isWhole(tasks: readonly TaskReport[]): boolean {
  return (
    tasks.every((task) => hasSucceeded(task) || task.status === 'disabled') &&
    tasks.every(({ assigned = {} }) => Object.keys(assigned).length === 0)
  );
}

async function settledRun(run: RunReport, workspace: Workspace): Promise<RunReport> {
  const tasks: TaskReport[] = [];
  for (const task of run.tasks) tasks.push(await settledTask(task, run.endedAt, workspace));
  const settled = {
    ...run,
    ...totalsOfRun(tasks),
    tasks,
    isQueued: undefined,
    neverBegan: run.isQueued,
  };
  if (!run.isQueued && isWhole(tasks))
    return {
      ...settled,
      status: tasks.some(({ status }) => status === 'warning') ? 'warning' : 'succeeded',
    };
  const cut = tasks.findLast(({ error }, index) => error && run.tasks[index]?.status === 'running');
  return { ...settled, status: 'failed', error: cut?.error?.message ?? STOPPED };
}

/** Records what really happened in each run whose process died. */
export async function settleCrashes(workspace: Workspace): Promise<void> {
  const { history } = await workspace.store();
  for (const run of await history.abandoned()) {
    const settled = await settledRun(run, workspace);
    if (!(await history.settle(settled))) continue;
    for (const [index, task] of settled.tasks.entries())
      if (task.committed && !run.tasks[index]?.committed)
        await logChanges(task, run.runId, workspace);
  }
}

export async function logChanges(
  { state = [] }: TaskReport,
  runId: string,
  workspace: Workspace,
): Promise<void> {
  const store = await workspace.store();
  for (const { name, before, after } of state)
    if (before !== after)
      await store.state.log(name, { at: new Date().toISOString(), before, after, runId });
}
