import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import {
  committedLoads,
  isSameTable,
  obstacleToUndo,
  type RunReport,
  stateName,
  type TableReport,
  type TaskReport,
  tableLabel,
} from '@rowloom/mapping';
import { type Cell, countOf, RowloomError } from '@rowloom/values';
import { saveInProject } from '../saved-state.ts';
import { withScratch } from '../scratch.ts';
import type { Workspace } from '../workspace.ts';
import { undoFolderOf, undoSettingsOf } from './retention.ts';

/** So many changes of a workflow's variable are looked through for that of the run. */
const CHANGES_SEARCHED = 1000;

const REFUSALS = ['changed-since', 'not-latest', 'wrong-connection', 'history'];
const OF_WORKFLOWS = stateName('variable', 'workflow ');

type Later = TaskReport & { readonly runId: string };

function written({ tables }: TaskReport): TableReport[] {
  return tables.filter(({ inserted, updated, deleted }) => inserted + updated + deleted > 0);
}

function obstacleIn(loads: readonly TaskReport[], others: readonly Later[]): string | undefined {
  for (const other of others.toReversed().filter(({ undone }) => !undone)) {
    const earlier = loads.filter(({ startedAt = '' }) => startedAt < (other.endedAt ?? ''));
    const isBefore = (load: TaskReport): boolean => (load.endedAt ?? '') <= (other.endedAt ?? '');
    const shared = earlier
      .filter(isBefore)
      .flatMap((load) =>
        written(other).filter(
          (table) =>
            load.receipt?.name === other.receipt?.name ||
            written(load).some((own) => isSameTable(own, table)),
        ),
      );
    if (shared[0])
      return `run ${other.runId} has written to ${tableLabel(shared[0])} since. Undo that first`;
  }
  return undefined;
}

/** A later load may have taken keys from the rows that would go, and no constraint need show it. */
function dependantOf(loads: readonly TaskReport[], others: readonly Later[]): string | undefined {
  for (const other of others.toReversed().filter((one) => !one.undone && written(one).length > 0)) {
    const [table] = loads
      .filter(({ endedAt = '' }) => endedAt <= (other.endedAt ?? ''))
      .flatMap(({ tables }) => tables)
      .filter((own) => own.inserted > 0 && other.lookedUp?.some((one) => isSameTable(one, own)));
    if (table)
      return `run ${other.runId} has looked up ${tableLabel(table)} since, and may have taken its keys. Undo that first, or use --force or Undo anyway`;
  }
  return undefined;
}

export interface UndoOptions {
  /** Even if a later run has looked up its rows. */
  readonly force?: boolean;
  readonly lockTimeoutMilliseconds?: number;
}

/** The variables of workflows are kept by the project, and so go back after the targets have. */
async function restoreVariables(workspace: Workspace, { runId }: RunReport): Promise<void> {
  const { state } = await workspace.store();
  const values: Record<string, Cell> = {};
  for (const name of Object.keys(await state.all())) {
    if (!name.startsWith(OF_WORKFLOWS)) continue;
    const change = (await state.changesOf(name, CHANGES_SEARCHED)).findLast(
      (one) => one.runId === runId,
    );
    if (change) values[name] = change.before;
  }
  await saveInProject(workspace, values, undefined);
}

async function record(
  workspace: Workspace,
  run: RunReport,
  loads: readonly TaskReport[],
): Promise<RunReport> {
  const { history, state } = await workspace.store();
  const at = new Date().toISOString();
  for (const { name, before, after } of loads.toReversed().flatMap((load) => load.state ?? []))
    if (before !== after) await state.log(name, { at, before: after, after: before });
  await restoreVariables(workspace, run);
  const tasks = run.tasks.map((task) => (loads.includes(task) ? { ...task, undone: true } : task));
  const undone = { ...run, tasks, undoneAt: at };
  await history.update(undone);
  await rm(undoFolderOf(workspace.project, run.runId), { recursive: true, force: true });
  return undone;
}

/** Restores the rows and the saved values that a run found. Sequences stay where they are. */
export async function undoRun(
  workspace: Workspace,
  run: RunReport,
  { force, lockTimeoutMilliseconds }: UndoOptions = {},
): Promise<RunReport> {
  const { project } = workspace;
  const { history, state } = await workspace.store();
  const refusal = (code: string, why: string): RowloomError =>
    new RowloomError(code, `Run ${run.runId} cannot be undone: ${why.replace(/\.?$/, '.')}`);
  const loads = committedLoads(run);
  const others = await history.loadsSince(run);
  const obstacle = obstacleToUndo(run) ?? obstacleIn(loads, others);
  if (obstacle) throw refusal('not-undoable', obstacle);
  const dependant = force ? undefined : dependantOf(loads, others);
  if (dependant) throw refusal('guard', dependant);
  const folders = loads.map(({ name }) => undoFolderOf(project, run.runId, name));
  if (!folders.every((folder) => existsSync(folder))) {
    const { days, megabytes } = undoSettingsOf(project);
    throw refusal(
      'not-undoable',
      `its undo data is gone. That is kept for ${countOf(days, 'day')}, up to ${megabytes} MB in all`,
    );
  }
  const request = {
    folders,
    harmless: others.flatMap((other) =>
      other.undone || written(other).length === 0 ? (other.receipt?.mark ?? []) : [],
    ),
    connections: workspace.settingsOf(loads.flatMap(({ connections = [] }) => connections)),
    savedState: await state.all(),
    lockTimeoutMilliseconds,
  };
  const unsaved = await withScratch(project, (scratch) =>
    workspace.workers.call('undo', { ...request, scratch }),
  ).catch((error) => {
    if (!(error instanceof RowloomError && REFUSALS.includes(error.code))) throw error;
    throw new RowloomError(error.code, `Run ${run.runId} cannot be undone. ${error.message}`);
  });
  await state.save(unsaved);
  return record(workspace, run, loads);
}
