import { foldName } from '@rowloom/expression';
import {
  eachTableOf,
  type TableReport,
  type TaskReport,
  tableLabel,
  tableNamesOf,
  tablesOf,
  targetsOf,
} from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import {
  type Attempt,
  isMappingStep,
  leadsTo,
  type MappingStep,
  type TaskLoad,
} from '@rowloom/workflow';
import { assigning, newsOf, requestFor } from '../runs/load-request.ts';
import type { RunContext } from '../runs/run-context.ts';
import { TaskPerformer } from '../runs/task-performer.ts';
import { withScratch } from '../scratch.ts';
import { undoSettingsOf } from '../undo/retention.ts';
import { PlanStore } from './plan-store.ts';

const UNSEEN = {
  sql: 'A plan runs none of your SQL.',
  command: 'A plan runs no command.',
  waitForFile: 'A plan waits for no file.',
};

interface Planned {
  readonly step: MappingStep;
  readonly task: TaskLoad;
  readonly report: TaskReport;
}

/** Does the tasks of a workflow as far as that changes nothing. Its conditions go by the planned counts. */
export class PlanPerformer extends TaskPerformer {
  override readonly notify = (): Promise<void> => Promise.resolve();
  override readonly triesOnce = true;
  readonly skipsTimers = true;
  readonly #context: RunContext;
  readonly #planned: Planned[] = [];
  readonly #approximate: string[] = [];

  constructor(context: RunContext) {
    super(context);
    this.#context = context;
  }

  /** Why a run may do something else. */
  get approximate(): string[] {
    return [...this.#approximate, ...this.#planned.flatMap((reader) => this.#unseenBy(reader))];
  }

  override async perform(attempt: Attempt): Promise<void> {
    const { step, note } = attempt;
    if (isMappingStep(step)) return this.#plan(step, attempt);
    const { kind } = step.task;
    if (kind === 'sql' || kind === 'command' || kind === 'waitForFile')
      this.#approximate.push(`${step.path}: ${UNSEEN[kind]}`);
    note({ remark: 'It is left out of a plan.' });
  }

  override save(): Promise<void> {
    return Promise.resolve();
  }

  async #plan(step: MappingStep, { signal, note, reportOf }: Attempt): Promise<void> {
    const { workspace, branches, facts, plan } = this.#context;
    const { project } = workspace;
    const { task, request } = await requestFor(step, reportOf, this.#context);
    const wanted = {
      ...request,
      folder: new PlanStore(project).folderOf(facts.runId, step.path),
      undoRows: undoSettingsOf(project).rows,
      writtenBefore: [...plan.loads]
        .filter(([other]) => other !== step && !leadsTo(step, other))
        .flatMap(([, { analysis }]) => targetsOf(analysis).map(({ table }) => table)),
    };
    const { report, approximate } = await withScratch(project, (scratch) =>
      branches.call('plan', { ...wanted, scratch }, signal, {
        onProgress: (progress) => note({ progress, counts: progress.counts }),
      }),
    );
    const reasons = [...(step.task.commandBefore?.trim() ? [UNSEEN.command] : []), ...approximate];
    this.#approximate.push(
      ...reasons.map((reason) => (plan.loads.size > 1 ? `${step.path}: ${reason}` : reason)),
    );
    this.#planned.push({ step, task, report });
    note({ ...newsOf(report.error ? report : assigning(step, task, report)), progress: undefined });
    if (report.error) throw RowloomError.from(report.error);
  }

  #unseenBy(reader: Planned): string[] {
    const { analysis } = (reader.report.variant === 'full' && reader.task.full) || reader.task;
    const placeOf = (name: string): string =>
      this.#context.plan.scopes.files.scope.connections?.find((one) => one.name === name)?.place ??
      name;
    const isUsed = ({ connection, table, inserted, updated, deleted }: TableReport): boolean =>
      inserted + updated + deleted > 0 &&
      tablesOf(analysis)
        .flatMap(eachTableOf)
        .some(
          (node) =>
            placeOf(node.connection) === placeOf(connection) &&
            tableNamesOf(node).includes(foldName(table)),
        );
    return this.#planned
      .filter((writer) => writer !== reader && !leadsTo(reader.step, writer.step))
      .flatMap(({ step, report }) =>
        report.tables
          .filter(isUsed)
          .map(
            (table) =>
              `In a run, ${reader.step.path} will also see what ${step.path} has written to ${tableLabel(table)}.`,
          ),
      );
  }
}
