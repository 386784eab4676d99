import {
  COMMIT_UNKNOWN,
  isInDoubt,
  isSameTable,
  PARTLY_COMMITTED,
  type Reading,
  type RunReport,
  type TableReport,
  type TaskReport,
} from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import type { Workspace } from '../workspace.ts';
import { outcomeOf } from './crashes.ts';

/** Any other watermark has its owner in its name too. */
function isShared({ watermark }: Reading): boolean {
  return watermark.split('/').length === 2;
}

function emptiedBy({ tables }: TaskReport): TableReport[] {
  return tables.filter(({ emptied }) => emptied !== undefined);
}

/** The targets may by now tell what they could not at the time. The rest of the task is still to do. */
async function askedAgain(task: TaskReport, workspace: Workspace): Promise<TaskReport> {
  if (task.error?.code !== COMMIT_UNKNOWN || !task.receipt) return task;
  return { ...(await outcomeOf(task, '', workspace)), status: 'failed' };
}

/** Whether a restart would do again what a task may have committed. */
function needsRepeat(task: TaskReport): boolean {
  return isInDoubt(task) && !(task.isResumable && task.error?.code === PARTLY_COMMITTED);
}

/** What `--repeat` agrees to. */
export function tasksToRepeat(tasks: readonly TaskReport[]): string[] {
  return tasks.filter(needsRepeat).map(({ name }) => name);
}

/** @param repeat whether a task that may have committed is to be made again */
export async function tasksToResume(
  run: RunReport,
  workspace: Workspace,
  repeat = false,
): Promise<TaskReport[]> {
  const tasks: TaskReport[] = [];
  for (const task of run.tasks) tasks.push(await askedAgain(task, workspace));
  const doubtful = tasks.find(needsRepeat);
  if (!doubtful || repeat) return tasks;
  const message = `${doubtful.name} may have committed some of its work, which a restart would do again. Look at its targets, and then restart with --repeat or start a new run.`;
  throw new RowloomError('in-doubt', message);
}

/** A later run has overwritten what the tasks that succeeded had left for the others. */
export async function requireLatest(
  { kind, name, runId, tasks }: RunReport,
  workspace: Workspace,
): Promise<void> {
  if (kind !== 'workflow' || tasks.length === 0) return;
  const latest = await (await workspace.store()).history.lastBegun(name);
  if (latest === runId) return;
  const message = `${name} has been run since, as run ${latest}. Only its latest run can be restarted.`;
  throw new RowloomError('not-latest', message);
}

/** A shared watermark would advance past the rows that a stage has lost since. */
export async function requireStages(run: RunReport, workspace: Workspace): Promise<void> {
  const staging = run.tasks.filter((task) => task.committed && task.readings?.some(isShared));
  if (staging.length === 0) return;
  for (const later of await (await workspace.store()).history.loadsSince(run)) {
    const [stage] = staging
      .filter(({ endedAt = '' }) => endedAt < (later.endedAt ?? ''))
      .flatMap(emptiedBy)
      .filter((table) => emptiedBy(later).some((other) => isSameTable(table, other)));
    if (!stage) continue;
    const message = `Run ${later.runId} has since replaced the rows that this run left in ${stage.table}. Start a new run, which brings them again.`;
    throw new RowloomError('not-latest', message);
  }
}
