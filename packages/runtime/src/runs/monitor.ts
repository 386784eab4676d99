import {
  COMMIT_UNKNOWN,
  isInDoubt,
  isSameTable,
  obstacleToApply,
  PARTLY_COMMITTED,
  type PlanReport,
  type Reading,
  type RunReport,
  type RunSummary,
  type TableReport,
  type TaskReport,
} from '@rowloom/mapping';
import type { RunFilter } from '@rowloom/project';
import { RowloomError } from '@rowloom/values';
import { ActivePlan } from '../plans/active-plan.ts';
import { isPlanId, PlanStore } from '../plans/plan-store.ts';
import { type UndoOptions, undoRun } from '../undo/undo-run.ts';
import type { Runnable } from '../validate.ts';
import type { Workspace } from '../workspace.ts';
import { ActiveRun } from './active-run.ts';
import { outcomeOf, settleCrashes } from './crashes.ts';
import { requireSamePlaces } from './places.ts';
import { RejectedRows } from './rejects.ts';
import type { RunOptions } from './run-context.ts';

const MOST_AT_ONCE = 8;

/** Any other watermark has its owner in its name too. */
function isShared({ watermark }: Reading): boolean {
  return watermark.split('/').length === 2;
}

function emptiedBy({ tables }: TaskReport): TableReport[] {
  return tables.filter(({ emptied }) => emptied !== undefined);
}

/** Starts runs, and tells how those of the project stand, wherever they were started. */
export class Monitor {
  readonly #workspace: Workspace;
  readonly #active = new Map<string, ActiveRun>();
  readonly #planning = new Map<string, ActivePlan>();
  #settling: Promise<void> | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  get isFull(): boolean {
    return this.#active.size + this.#planning.size >= MOST_AT_ONCE;
  }

  start(item: Runnable, options: RunOptions): ActiveRun {
    this.#requireRoom();
    const run = new ActiveRun(this.#workspace, item, options);
    const { runId } = run.report;
    this.#active.set(runId, run);
    const forget = (): boolean => this.#active.delete(runId);
    run.finished.then(forget, forget);
    return run;
  }

  plan(item: Runnable, options: RunOptions): ActivePlan {
    this.#requireRoom();
    const plan = new ActivePlan(this.#workspace, item, options);
    const { runId } = plan.report;
    this.#planning.set(runId, plan);
    const forget = (): boolean => this.#planning.delete(runId);
    plan.finished.then(forget, forget);
    return plan;
  }

  getPlan(planId: string): PlanReport {
    return (
      this.#planning.get(planId)?.report ?? new PlanStore(this.#workspace.project).read(planId)
    );
  }

  /** Starts a run that writes just what a plan has. */
  apply(planId: string, options: Omit<RunOptions, 'choices' | 'force' | 'plan'>): ActiveRun {
    const plan = this.getPlan(planId);
    const obstacle = obstacleToApply(plan);
    if (obstacle)
      throw new RowloomError('not-applicable', `The plan cannot be applied. ${obstacle}`);
    return this.start(plan, { ...options, plan, choices: plan.choices, force: plan.force });
  }

  async undo(runId: string, options?: UndoOptions): Promise<RunReport> {
    if (isPlanId(runId))
      throw new RowloomError('not-found', `${runId} is a plan. Undo the run that applied it.`);
    return undoRun(this.#workspace, await this.get(runId), options);
  }

  /** @param id that of a run or of a plan */
  async reportOf(id: string): Promise<RunReport> {
    return isPlanId(id) ? this.getPlan(id) : await this.get(id);
  }

  async rejects(id: string, task?: string): Promise<RejectedRows> {
    return new RejectedRows(await this.reportOf(id), task);
  }

  /** Carries on from the failed tasks of a run. Those that succeeded are not repeated. */
  async restart(
    runId: string,
    options: Omit<RunOptions, 'choices' | 'restartOf'> & { readonly repeat?: boolean },
  ): Promise<ActiveRun> {
    const run = await this.get(runId);
    if (run.status !== 'failed')
      throw new RowloomError(
        'not-failed',
        `Run ${runId} has not failed, so there is nothing to restart.`,
      );
    if (run.undoneAt)
      throw new RowloomError('undone', `Run ${runId} has been undone. Start a new run.`);
    // A restart that was refused has changed nothing.
    if (run.restartOf && run.tasks.length === 0) return this.restart(run.restartOf, options);
    const tasks: TaskReport[] = [];
    for (const task of run.tasks) tasks.push(await this.#askedAgain(task));
    const doubtful = tasks.find(
      (task) => isInDoubt(task) && !(task.isResumable && task.error?.code === PARTLY_COMMITTED),
    );
    if (doubtful && !options.repeat) {
      const message = `${doubtful.name} may have committed some of its work, which a restart would do again. Look at its targets, and then restart with --repeat or start a new run.`;
      throw new RowloomError('in-doubt', message);
    }
    await this.#checkLatest(run);
    await this.#checkStages(run);
    if (!options.force) requireSamePlaces(tasks, this.#workspace);
    return this.start(run, { ...options, choices: run.choices, restartOf: { ...run, tasks } });
  }

  /** The targets may by now tell what they could not at the time. The rest of the task is still to do. */
  async #askedAgain(task: TaskReport): Promise<TaskReport> {
    if (task.error?.code !== COMMIT_UNKNOWN || !task.receipt) return task;
    return { ...(await outcomeOf(task, '', this.#workspace)), status: 'failed' };
  }

  /** A later run has overwritten what the tasks that succeeded had left for the others. */
  async #checkLatest({ kind, name, runId, tasks }: RunReport): Promise<void> {
    if (kind !== 'workflow' || tasks.length === 0) return;
    const latest = await (await this.#workspace.store()).history.lastBegun(name);
    if (latest === runId) return;
    const message = `${name} has been run since, as run ${latest}. Only its latest run can be restarted.`;
    throw new RowloomError('not-latest', message);
  }

  /** A shared watermark would advance past the rows that a stage has lost since. */
  async #checkStages(run: RunReport): Promise<void> {
    const staging = run.tasks.filter((task) => task.committed && task.readings?.some(isShared));
    if (staging.length === 0) return;
    for (const later of await (await this.#workspace.store()).history.loadsSince(run)) {
      const [stage] = staging
        .filter(({ endedAt = '' }) => endedAt < (later.endedAt ?? ''))
        .flatMap(emptiedBy)
        .filter((table) => emptiedBy(later).some((other) => isSameTable(table, other)));
      if (!stage) continue;
      const message = `Run ${later.runId} has since replaced the rows that this run left in ${stage.table}. Start a new run, which brings them again.`;
      throw new RowloomError('not-latest', message);
    }
  }

  async get(runId: string): Promise<RunReport> {
    await this.#settle();
    return this.#active.get(runId)?.report ?? (await this.#workspace.store()).history.get(runId);
  }

  async list(filter: RunFilter): Promise<RunSummary[]> {
    await this.#settle();
    return (await this.#workspace.store()).history.list(filter);
  }

  async latest(filter: Omit<RunFilter, 'limit'>): Promise<RunReport | undefined> {
    const [run] = await this.list({ ...filter, limit: 1 });
    return run && this.get(run.runId);
  }

  async cancel(runId: string): Promise<void> {
    const own = this.#active.get(runId) ?? this.#planning.get(runId);
    if (own) return own.cancel();
    if (isPlanId(runId)) return;
    await this.get(runId);
    if (!(await (await this.#workspace.store()).history.askToCancel(runId)))
      throw new RowloomError('not-running', `Run ${runId} has ended.`);
  }

  /** Cancels the runs that it has started, and waits for them to end. */
  async close(): Promise<void> {
    const runs = [...this.#active.values(), ...this.#planning.values()];
    for (const run of runs) run.cancel();
    await Promise.allSettled(runs.map((run) => run.finished));
  }

  #requireRoom(): void {
    if (this.isFull)
      throw new RowloomError(
        'too-many-runs',
        `${MOST_AT_ONCE} runs are going on. Wait for one to end.`,
      );
  }

  #settle(): Promise<void> {
    this.#settling ??= settleCrashes(this.#workspace).finally(() => {
      this.#settling = undefined;
    });
    return this.#settling;
  }
}
