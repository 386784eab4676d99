import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { RunRequest, RunResult } from '@rowloom/engine';
import { PARTLY_COMMITTED, STALE_PLAN } from '@rowloom/mapping';
import { type Diagnostic, describeDiagnostic, RowloomError } from '@rowloom/values';
import type { MappingStep } from '@rowloom/workflow';
import { PlanStore } from '../plans/plan-store.ts';
import { withScratch } from '../scratch.ts';
import { undoFolderOf, undoSettingsOf } from '../undo/retention.ts';
import type { JobListener } from '../worker/worker.ts';
import type { RunContext } from './run-context.ts';

/** These say nothing against a load itself, so it is worth trying again. */
const PASSING = [
  'connection-failed',
  'connection-lost',
  'locked',
  'commit-unknown',
  PARTLY_COMMITTED,
];

function restOf({ written = [] }: RunResult): string {
  return written
    .map(
      (one) =>
        `: ${one.inserted} inserted, ${one.updated} updated and ${one.deleted} deleted in ${one.table}`,
    )
    .join(';');
}

/** Has a worker write the load of one task: by computing it, from a plan, or as the rest of an earlier one. */
export class LoadJob {
  readonly #step: MappingStep;
  readonly #context: RunContext;
  readonly #signal: AbortSignal;
  readonly #request: Omit<RunRequest, 'scratch'>;

  constructor(
    step: MappingStep,
    request: Omit<RunRequest, 'scratch' | 'rejectPrefix'>,
    signal: AbortSignal,
    context: RunContext,
  ) {
    const { project } = context.workspace;
    const { runId } = context.facts;
    const undo = { ...undoSettingsOf(project), folder: undoFolderOf(project, runId, step.path) };
    this.#step = step;
    this.#context = context;
    this.#signal = signal;
    this.#request = {
      ...request,
      rejectPrefix: project.privatePath('rejects', `${runId}-${step.path}`),
      undo: context.notUndoable === undefined ? undo : undefined,
    };
  }

  async carryOut(listener: JobListener): Promise<RunResult> {
    const { options, workspace, branches } = this.#context;
    const { project } = workspace;
    if (options.plan) return this.#applyPlan(options.plan.runId, listener);
    const notes: Diagnostic[] = [];
    for (;;) {
      const request = await this.#freshRequest();
      const result = await withScratch(project, (scratch) =>
        branches.call('run', { ...request, scratch }, this.#signal, listener),
      );
      const { unfinished, report } = result;
      if (unfinished === undefined)
        return notes.length > 0
          ? { ...result, report: { ...report, notes: [...notes, ...(report.notes ?? [])] } }
          : result;
      const earlier = options.restartOf?.tasks.find(({ name }) => name === this.#step.path);
      const isRestart = earlier?.error?.code === PARTLY_COMMITTED;
      const rest = await this.#finish(unfinished, isRestart ? listener : {});
      if (isRestart && rest) return rest;
      const message = `An earlier run was committed in only some of its databases. The rest was ${rest ? `written first${restOf(rest)}` : 'given up'}.`;
      notes.push({ code: 'unfinished-load', severity: 'note', message });
    }
  }

  /** Another load may have saved state while this one waited. */
  async #freshRequest(): Promise<Omit<RunRequest, 'scratch'>> {
    const { state } = await this.#context.workspace.store();
    return { ...this.#request, savedState: await state.all() };
  }

  async #apply(folder: string, isRest: boolean, listener: JobListener): Promise<RunResult> {
    const { workspace, branches } = this.#context;
    const request = {
      ...(await this.#freshRequest()),
      folder,
      isRest,
      force: isRest || this.#request.force,
    };
    return withScratch(workspace.project, (scratch) =>
      branches.call('applySaved', { ...request, scratch }, this.#signal, listener),
    );
  }

  #applyPlan(planId: string, listener: JobListener): Promise<RunResult> {
    const folder = new PlanStore(this.#context.workspace.project).folderOf(planId, this.#step.path);
    if (existsSync(folder)) return this.#apply(folder, false, listener);
    throw new RowloomError(STALE_PLAN, 'The plan does not have this task. Make a new plan.');
  }

  /** Undefined if it cannot be finished, and the run is to go on without it. */
  async #finish(folder: string, listener: JobListener): Promise<RunResult | undefined> {
    const rest = await this.#apply(folder, true, listener);
    const { error } = rest.report;
    if (error && PASSING.includes(error.code)) throw RowloomError.from(error);
    if (error && !this.#request.force) {
      const cause = `An earlier run was committed in only some of its databases, and cannot be finished. ${describeDiagnostic(error)}`;
      throw new RowloomError(
        'guard',
        `${cause} To give up the rest of it, run with --force or Run anyway.`,
      );
    }
    await rm(folder, { recursive: true, force: true });
    return error ? undefined : rest;
  }
}
