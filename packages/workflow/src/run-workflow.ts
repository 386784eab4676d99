import {
  type RunReport,
  type RunStatus,
  rowsWritten,
  sumTotals,
  type TaskOf,
  type TaskReport,
} from '@rowloom/mapping';
import {
  type Diagnostic,
  describeDiagnostic,
  groupBy,
  messageOf,
  present,
  RowloomError,
  toDiagnostic,
} from '@rowloom/values';
import { pause, within } from './attempts.ts';
import { handlesFailure, placeBefore } from './conditions.ts';
import { type Announcer, announced } from './failure-notice.ts';
import type { Flow, FlowLink, Step } from './flow.ts';
import { Gate } from './gate.ts';
import type { Performer } from './performer.ts';
import type { WorkflowPlan } from './plan.ts';
import { Reports } from './reports.ts';
import { carriedOver } from './restart.ts';
import { assign, copied, holds, isWorked, type Stage, work } from './task-run.ts';

export interface WorkflowOptions {
  /** The failed run that this one carries on from. */
  readonly restartOf?: RunReport;
  onChange(task: TaskReport): void;
}

/** One run of a valid workflow. Each task starts as soon as its links allow. */
export class WorkflowRun {
  readonly reports: Reports;
  readonly #flow: Flow;
  readonly #stage: Stage;

  constructor(
    { flow, scopes, loads }: WorkflowPlan,
    performer: Performer,
    { restartOf, onChange }: WorkflowOptions,
  ) {
    this.#flow = flow;
    this.reports = new Reports(flow, onChange, restartOf && carriedOver(flow, restartOf));
    this.#stage = { scopes, performer, gate: new Gate(), loads, reports: this.reports };
  }

  /** Resolves when every task has ended. */
  async carryOut(signal: AbortSignal): Promise<{ status: RunStatus; error?: Diagnostic }> {
    const error = await this.#runFlow(this.#flow, signal);
    return { error, status: error ? 'failed' : this.reports.statusOf(this.#flow) };
  }

  async #runFlow(flow: Flow, signal: AbortSignal): Promise<Diagnostic | undefined> {
    const linksTo = groupBy(flow.links, ({ to }) => to);
    const endings = new Map<string, Promise<Step>>();
    for (const step of flow.steps) {
      const { name } = step.task;
      // Every task is in the map before any looks for those that it follows.
      const ending = Promise.resolve().then(async () => {
        const links = (linksTo.get(name) ?? []).map(async (link) => ({
          link,
          from: await present(endings.get(link.from)),
        }));
        await this.#runStep(step, links, signal);
        return step;
      });
      endings.set(name, ending);
    }
    await Promise.all(endings.values());
    const { scopes, performer, reports } = this.#stage;
    const error =
      this.#failureOf(flow, signal) ?? (await this.#save(flow).then(() => undefined, toDiagnostic));
    const announcer: Announcer = {
      scopes,
      notify: (...notice) => performer.notify(...notice),
      reportOf: (path) => reports.get(path),
    };
    return error && announced(error, flow, announcer);
  }

  #failureOf(flow: Flow, signal: AbortSignal): Diagnostic | undefined {
    const isUndone = (step: Step): boolean =>
      ['skipped', 'failed'].includes(this.reports.of(step).status);
    if (signal.aborted && flow.steps.some(isUndone)) return toDiagnostic(signal.reason);
    const { name: node, kind, error } = this.reports.culpritOf(flow) ?? {};
    if (kind === 'workflow' && error?.node) return error;
    return (
      error && {
        ...error,
        message: describeDiagnostic(error),
        node,
        port: undefined,
        row: undefined,
      }
    );
  }

  async #save(flow: Flow): Promise<void> {
    const values = this.#stage.scopes.persistentIn(flow);
    if (Object.keys(values).length > 0) await this.#stage.performer.save(values);
    this.#stage.scopes.noteSaved(values);
  }

  async #runStep(
    step: Step,
    links: readonly Promise<Arrival>[],
    signal: AbortSignal,
  ): Promise<void> {
    const { reports } = this;
    if (reports.of(step).keptFrom) return this.#keep(step, links);
    try {
      const obstacle = await this.#obstacleOf(step, links, signal);
      if (obstacle) reports.skip(step, obstacle, step.task.mustRun);
      else if (step.task.disabled) await this.#passOver(step, links);
      else await this.#perform(step, signal);
    } catch (error) {
      const isUnstarted = reports.of(step).status === 'waiting';
      if (isUnstarted && signal.aborted) return reports.skip(step, messageOf(signal.reason));
      for (const one of isUnstarted ? (step.inner?.steps ?? []) : [])
        reports.skip(one, `${step.path} failed.`);
      reports.end(step, toDiagnostic(error));
    }
  }

  /** It gives the variables their values again, in its turn. */
  async #keep(step: Step, links: readonly Promise<Arrival>[]): Promise<void> {
    await Promise.all(links);
    const { assigned = {}, error } = this.reports.of(step);
    if (!error) this.#stage.scopes.assign(step, assigned);
  }

  /** Why a task is not to run, once its links say so. */
  async #obstacleOf(
    step: Step,
    links: readonly Promise<Arrival>[],
    signal: AbortSignal,
  ): Promise<string | undefined> {
    const verdicts = links.map(async (arrival) => this.#whyClosed(step, await arrival, signal));
    const settled = Promise.allSettled(verdicts);
    const firstOpen = new Promise<[]>((resolve) => {
      for (const verdict of step.task.anyLink ? verdicts : [])
        verdict.then(
          (why) => why ?? resolve([]),
          () => {},
        );
    });
    const outcomes = await Promise.race([firstOpen, settled]);
    signal.throwIfAborted();
    const reasons = outcomes.map((outcome) => {
      if (outcome.status === 'rejected') throw outcome.reason;
      return outcome.value;
    });
    return step.task.anyLink && reasons.includes(undefined) ? undefined : reasons.find(Boolean);
  }

  async #whyClosed(
    step: Step,
    { link, from }: Arrival,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    signal.throwIfAborted();
    const { status } = this.reports.of(from);
    const condition = link.condition?.trim() ?? '';
    if (status === 'skipped') return `${link.from} did not run.`;
    if (status === 'failed' && !handlesFailure(condition, link.from)) return `${link.from} failed.`;
    if (condition === '') return undefined;
    const isOpen = await holds(placeBefore(step), condition, this.#stage).catch((error) => {
      throw new RowloomError(
        'bad-condition',
        `The condition of the link from ${link.from} has no value. ${messageOf(error)}`,
      );
    });
    return isOpen ? undefined : `The condition of the link from ${link.from} was not met.`;
  }

  async #passOver(step: Step, links: readonly Promise<Arrival>[]): Promise<void> {
    const before = (await Promise.all(links)).map(({ from }) => this.reports.of(from));
    const statuses = before.map(({ statusBefore, status }) => statusBefore ?? status);
    this.reports.note(step, {
      status: 'disabled',
      statusBefore: statuses.includes('failed') ? 'failed' : 'succeeded',
    });
  }

  async #perform(step: Step, signal: AbortSignal): Promise<void> {
    const [{ task, inner }, stage, { reports }] = [step, this.#stage, this];
    if (isWorked(task)) return work(step, task, signal, stage);
    reports.start(step);
    if (task.kind === 'workflow' && inner) return this.#call(step, task, inner, signal);
    if (task.kind === 'decision')
      reports.note(step, {
        condition: await holds({ flow: step.flow, step }, task.condition, stage),
      });
    if (task.kind === 'assignment') await assign(step, task, stage);
    if (task.kind === 'timer' && !stage.performer.skipsTimers) {
      await pause(task.seconds, signal);
      signal.throwIfAborted();
    }
    reports.end(step);
  }

  async #call(
    step: Step,
    task: TaskOf<'workflow'>,
    inner: Flow,
    signal: AbortSignal,
  ): Promise<void> {
    const [stage, { reports }] = [this.#stage, this];
    stage.scopes.assign({ flow: inner }, copied(task.copyIn, { flow: step.flow, step }, stage));
    const error = await within(task.timeoutSeconds, signal, (own) => this.#runFlow(inner, own));
    const parts = inner.steps.map((one) => reports.of(one));
    const written = parts.reduce((sum, part) => sum + rowsWritten(part), 0);
    const assigned = error
      ? undefined
      : task.copyOut && copied(task.copyOut, { flow: inner }, stage);
    stage.scopes.assign(step, assigned ?? {});
    reports.note(step, { ...sumTotals(parts), written, assigned });
    reports.end(step, error);
  }
}

interface Arrival {
  readonly link: FlowLink;
  readonly from: Step;
}
