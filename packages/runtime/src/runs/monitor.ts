import {
  isInDoubt,
  obstacleToApply,
  type PlanReport,
  type RunReport,
  type RunSummary,
} from '@rowloom/mapping';
import type { RunFilter } from '@rowloom/project';
import { RowloomError } from '@rowloom/values';
import { ActivePlan } from '../plans/active-plan.ts';
import { isPlanId, PlanStore } from '../plans/plan-store.ts';
import { type UndoOptions, undoRun } from '../undo/undo-run.ts';
import type { Runnable } from '../validate.ts';
import type { Workspace } from '../workspace.ts';
import { ActiveRun } from './active-run.ts';
import { requireAllowed } from './admission.ts';
import { settleCrashes } from './crashes.ts';
import { requireSamePlaces } from './places.ts';
import { RunQueue } from './queue.ts';
import { RejectedRows } from './rejects.ts';
import { requireLatest, requireStages, tasksToRepeat, tasksToResume } from './restarts.ts';
import type { RunOptions } from './run-context.ts';

/** What the runs of one process share, whatever their environments. */
export interface Dispatch {
  readonly queue: RunQueue;
  onStart?(run: ActiveRun): void;
}

/** Starts runs, and tells how those of the project stand, wherever they were started. */
export class Monitor {
  readonly #workspace: Workspace;
  readonly #dispatch: Dispatch;
  readonly #active = new Map<string, ActiveRun>();
  readonly #planning = new Map<string, ActivePlan>();
  #settling: Promise<void> | undefined;

  constructor(
    workspace: Workspace,
    dispatch: Dispatch = { queue: new RunQueue(workspace.project) },
  ) {
    this.#workspace = workspace;
    this.#dispatch = dispatch;
  }

  get isFull(): boolean {
    return this.#dispatch.queue.isFull;
  }

  start(item: Runnable, options: RunOptions): ActiveRun {
    requireAllowed(this.#workspace, item, options);
    const run = new ActiveRun(this.#workspace, item, options, this.#dispatch.queue);
    const { runId } = run.report;
    this.#active.set(runId, run);
    const forget = (): boolean => this.#active.delete(runId);
    run.finished.then(forget, forget);
    this.#dispatch.onStart?.(run);
    return run;
  }

  plan(item: Runnable, options: RunOptions): ActivePlan {
    requireAllowed(this.#workspace, item, options);
    const plan = new ActivePlan(this.#workspace, item, options, this.#dispatch.queue);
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
    return new RejectedRows(this.#workspace.project, await this.reportOf(id), task);
  }

  /** The run from which a restart of this one carries on. A restart that was refused has changed nothing. */
  async restartedFor(runId: string): Promise<RunReport> {
    const run = await this.get(runId);
    return run.restartOf && run.neverBegan ? this.restartedFor(run.restartOf) : run;
  }

  /** Carries on from the failed tasks of a run. Those that succeeded are not repeated. */
  async restart(
    asked: string,
    options: Omit<RunOptions, 'choices' | 'restartOf'> & { readonly repeat?: boolean },
  ): Promise<ActiveRun> {
    const run = await this.restartedFor(asked);
    const { runId } = run;
    if (run.status !== 'failed')
      throw new RowloomError(
        'not-failed',
        `Run ${runId} has not failed, so there is nothing to restart.`,
      );
    const repeated = options.repeat ? tasksToRepeat(run.tasks) : undefined;
    // What was agreed to is the plan, and none of it has been written.
    if (run.planId && !run.tasks.some((task) => task.committed || isInDoubt(task)))
      return this.apply(run.planId, { ...options, repeated });
    const workspace = this.#workspace;
    await (await workspace.store()).history.requireUnrestarted(runId);
    const tasks = await tasksToResume(run, workspace, options.repeat);
    const recheck = async (): Promise<void> => {
      if ((await this.get(runId)).undoneAt)
        throw new RowloomError('undone', `Run ${runId} has been undone. Start a new run.`);
      await requireLatest(run, workspace);
      await requireStages(run, workspace);
      if (!options.force) requireSamePlaces(tasks, workspace);
    };
    await recheck();
    return this.start(run, {
      ...options,
      recheck,
      repeated,
      choices: run.choices,
      isValuesOnly: run.isValuesOnly,
      restartOf: { ...run, tasks },
    });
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

  /** Returns the run. A plan that has ended is left as it is, and nothing is returned. */
  async cancel(runId: string): Promise<RunSummary | undefined> {
    const own = this.#active.get(runId) ?? this.#planning.get(runId);
    own?.cancel();
    if (own || isPlanId(runId)) return own?.report;
    const run = await this.get(runId);
    if (await (await this.#workspace.store()).history.askToCancel(runId)) return run;
    throw new RowloomError('not-running', `Run ${runId} has ended.`);
  }

  /** Resolves when the runs and plans that it has started have ended. */
  async idle(): Promise<void> {
    await Promise.allSettled(this.#own().map((run) => run.finished));
  }

  /** Cancels the runs that it has started, and waits for them to end. */
  async close(): Promise<void> {
    for (const run of this.#own()) run.cancel();
    await this.idle();
  }

  #own(): (ActiveRun | ActivePlan)[] {
    return [...this.#active.values(), ...this.#planning.values()];
  }

  #settle(): Promise<void> {
    this.#settling ??= settleCrashes(this.#workspace).finally(() => {
      this.#settling = undefined;
    });
    return this.#settling;
  }
}
