import {
  blankTask,
  engineOfRun,
  NO_TOTALS,
  type RunReport,
  type RunSummary,
  type TaskReport,
  totalsOfRun,
} from '@rowloom/mapping';
import { type Diagnostic, describeDiagnostic, RowloomError, toDiagnostic } from '@rowloom/values';
import { CANCELLED, type WorkflowPlan, WorkflowRun } from '@rowloom/workflow';
import { LoadRequests } from '../load-requests.ts';
import { requireFresh } from '../plans/fresh-plan.ts';
import { trimUndoData } from '../undo/retention.ts';
import type { Runnable } from '../validate.ts';
import type { Workspace } from '../workspace.ts';
import { admittedPlan, sqlTaskIn } from './admission.ts';
import { Branches } from './branches.ts';
import { settleCrashes } from './crashes.ts';
import type { RunQueue, Turn } from './queue.ts';
import { announceRefusal } from './refusal.ts';
import type { RunContext, RunOptions } from './run-context.ts';
import { newRunId } from './run-id.ts';
import { TaskPerformer } from './task-performer.ts';

const RECORD_EVERY = 500;
const RECORD_QUEUED_EVERY = 2000;

/** Before it is admitted, only the run of a mapping knows its one task. */
function tasksOf(item: Runnable, standing: Pick<TaskReport, 'status' | 'error'>): TaskReport[] {
  if (item.kind !== 'mapping') return [];
  const task = blankTask({ ...item, kind: 'mapping', mapping: item.name }, standing.status);
  return [{ ...task, ...standing }];
}

/** One run of a workflow, or of a mapping as a workflow of one task. */
export class ActiveRun {
  /** Resolves when the start of the run is in the history. It rejects if the workflow is already running, or the run has been restarted. */
  readonly recorded: Promise<void>;
  /** Resolves when the run has ended and is in the history. */
  readonly finished: Promise<RunReport>;
  readonly #workspace: Workspace;
  readonly #options: RunOptions;
  readonly #branches: Branches;
  readonly #controller = new AbortController();
  readonly #unrecorded = new Map<string, TaskReport>();
  #summary: RunSummary;
  #tasks: () => readonly TaskReport[] = () => [];
  #recording: Promise<void> = Promise.resolve();
  /** A write that has not begun, and so will take in whatever changes before it does. */
  #queued: Promise<void> | undefined;

  constructor(workspace: Workspace, item: Runnable, options: RunOptions, queue: RunQueue) {
    const turn = queue.enter(this.#controller.signal);
    const startedAt = new Date().toISOString();
    const { trigger, user, requestKey, isValuesOnly, choices = {}, restartOf } = options;
    this.#workspace = workspace;
    this.#options = options;
    this.#branches = new Branches(workspace.workers);
    this.#summary = {
      runId: newRunId(startedAt),
      status: 'running',
      engine: engineOfRun([], choices.engine),
      ...NO_TOTALS,
      kind: item.kind,
      name: item.name,
      environment: workspace.project.shownEnvironment,
      trigger,
      user,
      requestKey,
      isValuesOnly: isValuesOnly || undefined,
      isQueued: turn.wait && true,
      choices,
      restartOf: restartOf?.runId,
      planId: options.plan?.runId,
      startedAt,
    };
    const started = turn.wait ? this.#enqueue(item) : this.#start(item);
    this.recorded = started.then(() => {});
    this.finished = started
      .then((run) => run ?? this.#startAfter(turn.wait, item))
      .then((run) => (run instanceof WorkflowRun ? this.#carryOut(run) : this.#announce(run)))
      .finally(() => this.#branches.close().finally(turn.end));
    // Whoever waits for only one of the two learns of a failure by that.
    for (const promise of [this.recorded, this.finished]) promise.catch(() => {});
  }

  get report(): RunReport {
    const tasks = this.#tasks();
    const engine = engineOfRun(tasks, this.#summary.choices.engine);
    return { ...this.#summary, ...totalsOfRun(tasks), engine, tasks };
  }

  /** Stops the run. A task that has begun to commit is left to finish. */
  cancel(): void {
    this.#controller.abort(new RowloomError(CANCELLED, 'The run was cancelled.'));
  }

  async #start(item: Runnable): Promise<WorkflowRun | Diagnostic> {
    this.#branches.warm();
    const { history } = await this.#workspace.store();
    await settleCrashes(this.#workspace);
    const run = await this.#admit(item).catch((error) => this.#refuse(item, error));
    await history.add(this.report);
    return run;
  }

  async #enqueue(item: Runnable): Promise<undefined> {
    const { history } = await this.#workspace.store();
    this.#tasks = () => tasksOf(item, { status: 'waiting' });
    await history.add(this.report);
    return undefined;
  }

  /** Files and saved values are read after the wait, since they may change during it. */
  async #startAfter(wait: Turn['wait'], item: Runnable): Promise<WorkflowRun | Diagnostic> {
    const { history } = await this.#workspace.store();
    const begin = async (): Promise<WorkflowRun> => {
      await this.#keptUp(async () => await wait, RECORD_QUEUED_EVERY);
      this.#summary = {
        ...this.#summary,
        isQueued: undefined,
        startedAt: new Date().toISOString(),
      };
      this.#branches.warm();
      await settleCrashes(this.#workspace);
      await this.#options.recheck?.();
      return this.#admit(item);
    };
    const run = await begin().catch((error) => this.#refuse(item, error));
    await this.#recording;
    await history.begin(this.report);
    return run;
  }

  /** No task starts unless all are valid, so that a mistake in the last does not leave a load half done. */
  async #admit(item: Runnable): Promise<WorkflowRun> {
    const { state } = await this.#workspace.store();
    const { plan, lockTimeoutMilliseconds } = this.#options;
    if (plan) await requireFresh(this.#workspace, plan, lockTimeoutMilliseconds);
    return this.#prepare(admittedPlan(this.#workspace, item, this.#options, await state.all()));
  }

  #refuse(item: Runnable, thrown: unknown): Diagnostic {
    if (!(thrown instanceof RowloomError)) throw thrown;
    const error = toDiagnostic(thrown);
    this.#tasks = () => tasksOf(item, { status: 'failed', error });
    this.#summary = { ...this.#ended('failed', error), neverBegan: true };
    return error;
  }

  /** While work goes on, the history follows the run, and may bring a request to cancel it. */
  async #keptUp<Result>(work: () => Promise<Result>, every = RECORD_EVERY): Promise<Result> {
    const { history } = await this.#workspace.store();
    const keepUp = async (): Promise<void> => {
      await this.#record();
      if (await history.isAskedToCancel(this.#summary.runId)) this.cancel();
    };
    const recorder = setInterval(() => keepUp().catch(() => {}), every);
    return work().finally(() => clearInterval(recorder));
  }

  async #announce(refusal: Diagnostic): Promise<RunReport> {
    const context = { workspace: this.#workspace, facts: this.#facts };
    const error =
      this.#summary.kind === 'workflow' && !this.#controller.signal.aborted
        ? await announceRefusal(refusal, this.#summary, context)
        : refusal;
    this.#summary = this.#ended('failed', error);
    await this.#record();
    return this.report;
  }

  get #facts(): RunContext['facts'] {
    const { name, runId, startedAt } = this.#summary;
    return { project: this.#workspace.name, workflow: name, runId, startedAt };
  }

  #prepare(plan: WorkflowPlan): WorkflowRun {
    const [workspace, options] = [this.#workspace, this.#options];
    const notUndoable = sqlTaskIn(plan);
    this.#summary = { ...this.#summary, notUndoable };
    const performer = new TaskPerformer({
      notUndoable,
      workspace,
      plan,
      options,
      facts: this.#facts,
      branches: this.#branches,
      requests: new LoadRequests(workspace, plan),
      record: () => this.#record(),
    });
    const onChange = (task: TaskReport): void => {
      this.#unrecorded.set(task.name, task);
      // After a crash, a restart must not take a task that has ended for one that has not.
      if (task.endedAt) this.#record().catch(() => {});
      options.onChange?.(task);
    };
    const run = new WorkflowRun(plan, performer, { restartOf: options.restartOf, onChange });
    this.#tasks = () => run.reports.all;
    return run;
  }

  async #carryOut(run: WorkflowRun): Promise<RunReport> {
    const { history } = await this.#workspace.store();
    const { status, error } = await this.#keptUp(() => run.carryOut(this.#controller.signal));
    const own = this.#summary.kind === 'mapping' ? this.#tasks()[0]?.error : undefined;
    const ended = this.#ended(status, own ?? error);
    await this.#recording;
    await history.update(
      { ...this.report, ...ended, ...totalsOfRun(this.#tasks()) },
      this.#unrecorded.values(),
    );
    const isRunning = async (id: string): Promise<boolean> =>
      (await history.get(id).catch(() => undefined))?.status === 'running';
    // The run has ended well or badly by now, whatever becomes of this.
    await trimUndoData(this.#workspace.project, ended.runId, isRunning).catch(() => {});
    this.#summary = ended;
    return this.report;
  }

  #ended(status: RunSummary['status'], error: Diagnostic | undefined): RunSummary {
    const cancelled = error?.code === CANCELLED || undefined;
    return {
      ...this.#summary,
      status,
      isQueued: undefined,
      cancelled,
      error: error && describeDiagnostic(error),
      endedAt: new Date().toISOString(),
    };
  }

  #record(): Promise<void> {
    const write = async (): Promise<void> => {
      const { history } = await this.#workspace.store();
      this.#queued = undefined;
      const changed = [...this.#unrecorded.values()];
      await history.update(this.report, changed);
      for (const task of changed)
        if (this.#unrecorded.get(task.name) === task) this.#unrecorded.delete(task.name);
    };
    this.#queued ??= this.#recording.then(write);
    this.#recording = this.#queued.catch(() => {});
    return this.#queued;
  }
}
