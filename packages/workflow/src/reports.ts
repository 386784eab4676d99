import { blankTask, type RunStatus, type TaskReport } from '@rowloom/mapping';
import { type Diagnostic, present } from '@rowloom/values';
import { allSteps, type Flow, type Step } from './flow.ts';

function blankOf({ path, task }: Step, status: TaskReport['status']): TaskReport {
  return blankTask(
    { name: path, kind: task.kind, mapping: task.kind === 'mapping' ? task.mapping : undefined },
    status,
  );
}

/** The report of each task of a run, as it stands. */
export class Reports {
  readonly #byPath: Map<string, TaskReport>;
  readonly #onChange: (report: TaskReport) => void;

  /** @param given the reports that some tasks start with */
  constructor(
    flow: Flow,
    onChange: (report: TaskReport) => void,
    given?: ReadonlyMap<Step, TaskReport>,
  ) {
    this.#byPath = new Map(
      allSteps(flow).map((step) => [step.path, given?.get(step) ?? blankOf(step, 'waiting')]),
    );
    this.#onChange = onChange;
  }

  get all(): TaskReport[] {
    return [...this.#byPath.values()];
  }

  get(path: string): TaskReport | undefined {
    return this.#byPath.get(path);
  }

  of({ path }: Step): TaskReport {
    return present(this.#byPath.get(path));
  }

  note(step: Step, news: Partial<TaskReport>): void {
    const report = { ...this.of(step), ...news, name: step.path };
    this.#byPath.set(step.path, report);
    this.#onChange(report);
  }

  /** Forgets an earlier attempt, but for its start and for a load that it committed. */
  start(step: Step, news: Partial<TaskReport> = {}): void {
    const earlier = this.of(step);
    this.#byPath.set(
      step.path,
      earlier.committed
        ? { ...earlier, status: 'running', output: undefined }
        : blankOf(step, 'running'),
    );
    this.note(step, { startedAt: earlier.startedAt ?? new Date().toISOString(), ...news });
  }

  end(step: Step, error?: Diagnostic): void {
    const endedAt = new Date().toISOString();
    const { warnings, startedAt = endedAt } = this.of(step);
    const isFlawed = warnings.length > 0 || (step.inner && this.statusOf(step.inner) === 'warning');
    const status = error ? 'failed' : isFlawed ? 'warning' : 'succeeded';
    this.note(step, { status, error, startedAt, endedAt, progress: undefined, remark: undefined });
  }

  skip(step: Step, remark: string, isFault = false): void {
    for (const one of [step, ...(step.inner ? allSteps(step.inner) : [])])
      if (!this.of(one).keptFrom) this.note(one, { status: 'skipped', remark });
    const error = {
      code: 'not-run',
      severity: 'error',
      message: `It must run, and did not. ${remark}`,
    } as const;
    if (isFault) this.note(step, { error, endedAt: new Date().toISOString() });
  }

  /** The task whose failure is that of a workflow. */
  culpritOf({ steps }: Flow): TaskReport | undefined {
    const failed = steps
      .filter((step) => !step.task.mayFail || this.of(step).status === 'skipped')
      .map((step) => this.of(step))
      .filter(({ error }) => error);
    return failed.sort((a, b) => (a.endedAt ?? '').localeCompare(b.endedAt ?? ''))[0];
  }

  statusOf(flow: Flow): Exclude<RunStatus, 'running'> {
    if (this.culpritOf(flow)) return 'failed';
    const isFlawed = flow.steps.some((step) =>
      ['warning', 'failed'].includes(this.of(step).status),
    );
    return isFlawed ? 'warning' : 'succeeded';
  }
}
