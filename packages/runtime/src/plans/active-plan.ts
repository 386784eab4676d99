import {
  engineOfRun,
  NO_TOTALS,
  type PlanReport,
  sumTotals,
  whyNotUndoable,
} from '@rowloom/mapping';
import { type Diagnostic, describeDiagnostic, RowloomError, toDiagnostic } from '@rowloom/values';
import { CANCELLED, WorkflowRun } from '@rowloom/workflow';
import { LoadRequests } from '../load-requests.ts';
import { admittedPlan, sqlTaskIn } from '../runs/admission.ts';
import { Branches } from '../runs/branches.ts';
import type { RunQueue } from '../runs/queue.ts';
import type { RunOptions } from '../runs/run-context.ts';
import type { Runnable } from '../validate.ts';
import type { Workspace } from '../workspace.ts';
import { PlanPerformer } from './plan-performer.ts';
import { newPlanId, PlanStore } from './plan-store.ts';

type Begun = [WorkflowRun, PlanPerformer];

/** The making of one plan. It is saved in the project, and is not in the history of runs. */
export class ActivePlan {
  /** It rejects if the plan could not begin, as for a mapping with errors. One that is queued reports that instead. */
  readonly begun: Promise<void>;
  readonly finished: Promise<PlanReport>;
  readonly #controller = new AbortController();
  #summary: Omit<PlanReport, 'tasks'>;
  #run: WorkflowRun | undefined;

  constructor(workspace: Workspace, item: Runnable, options: RunOptions, queue: RunQueue) {
    const turn = queue.enter(this.#controller.signal);
    const startedAt = new Date().toISOString();
    const { trigger, user, choices = {}, force } = options;
    const { kind, name } = item;
    this.#summary = {
      runId: newPlanId(startedAt),
      status: 'running',
      engine: engineOfRun([], choices.engine),
      ...NO_TOTALS,
      kind,
      name,
      environment: workspace.project.shownEnvironment,
      trigger,
      user,
      isQueued: turn.wait && true,
      choices,
      force,
      startedAt,
      approximate: [],
    };
    const branches = new Branches(workspace.workers);
    const begin = (): Promise<Begun> => this.#begin(workspace, item, options, branches);
    const carryOut = (parts: Begun): Promise<PlanReport> => this.#carryOut(parts, workspace);
    const begun = turn.wait ? turn.wait.then(begin) : begin();
    const refuse = (error: unknown): PlanReport => {
      if (!turn.wait) throw error;
      return this.#end('failed', toDiagnostic(error), workspace);
    };
    this.begun = turn.wait ? Promise.resolve() : begun.then(() => {});
    this.finished = begun.then(carryOut, refuse).finally(() => branches.close().finally(turn.end));
    // Whoever waits for only one of the two learns of a failure by that.
    for (const promise of [this.begun, this.finished]) promise.catch(() => {});
  }

  get report(): PlanReport {
    const tasks = this.#run?.reports.all ?? [];
    const report = {
      ...this.#summary,
      ...sumTotals(tasks.filter(({ kind }) => kind === 'mapping')),
      engine: engineOfRun(tasks, this.#summary.choices.engine),
      tasks,
    };
    return { ...report, notUndoable: whyNotUndoable(report) };
  }

  cancel(): void {
    this.#controller.abort(new RowloomError(CANCELLED, 'The plan was cancelled.'));
  }

  async #begin(
    workspace: Workspace,
    item: Runnable,
    options: RunOptions,
    branches: Branches,
  ): Promise<Begun> {
    branches.warm();
    const { runId, name, startedAt } = this.#summary;
    const { state } = await workspace.store();
    const plan = admittedPlan(workspace, item, options, await state.all());
    const performer = new PlanPerformer({
      workspace,
      plan,
      options,
      branches,
      facts: { project: workspace.name, workflow: name, runId, startedAt },
      requests: new LoadRequests(workspace, plan),
      record: () => Promise.resolve(),
    });
    this.#summary = { ...this.#summary, isQueued: undefined, notUndoable: sqlTaskIn(plan) };
    this.#run = new WorkflowRun(plan, performer, { onChange: (task) => options.onChange?.(task) });
    return [this.#run, performer];
  }

  async #carryOut([run, performer]: Begun, workspace: Workspace): Promise<PlanReport> {
    const { status, error } = await run.carryOut(this.#controller.signal);
    const cause =
      (this.#summary.kind === 'mapping' ? run.reports.all[0]?.error : undefined) ?? error;
    this.#summary = { ...this.#summary, approximate: performer.approximate };
    return this.#end(status, cause, workspace);
  }

  #end(
    status: PlanReport['status'],
    cause: Diagnostic | undefined,
    { project }: Workspace,
  ): PlanReport {
    this.#summary = {
      ...this.#summary,
      status,
      isQueued: undefined,
      cancelled: cause?.code === CANCELLED || undefined,
      error: cause && describeDiagnostic(cause),
      endedAt: new Date().toISOString(),
    };
    new PlanStore(project).save(this.report);
    return this.report;
  }
}
