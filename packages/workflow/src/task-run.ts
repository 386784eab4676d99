import {
  DEFAULT_CONCURRENCY,
  isInDoubt,
  keyOfParameter,
  RETRY_DELAY_SECONDS,
  type ResolvedParameters,
  requireValues,
  type TaskOf,
  type TaskReport,
  textsOfTask,
} from '@rowloom/mapping';
import {
  BOOLEAN,
  type Cell,
  type DataType,
  type Diagnostic,
  describeDiagnostic,
  present,
  toDiagnostic,
} from '@rowloom/values';
import { CANCELLED, following, pause, within } from './attempts.ts';
import { type Place, valuesFor } from './conditions.ts';
import { unsent } from './failure-notice.ts';
import { enclosing, type Step } from './flow.ts';
import type { Gate, Holdings, Quota } from './gate.ts';
import type { Performer } from './performer.ts';
import type { Reports } from './reports.ts';
import type { Scopes } from './scopes.ts';
import { projectCountersOf, type TaskLoad } from './task-load.ts';

export interface Stage {
  readonly scopes: Scopes;
  readonly reports: Reports;
  readonly performer: Performer;
  readonly gate: Gate;
  readonly loads: ReadonlyMap<Step, TaskLoad>;
}

/** The workflow does these itself, and has the others performed. */
const OWN_KINDS = ['decision', 'assignment', 'workflow', 'timer'] as const;

type Worked = Exclude<Step['task'], { kind: (typeof OWN_KINDS)[number] }>;

export function isWorked(task: Step['task']): task is Worked {
  return !OWN_KINDS.some((kind) => kind === task.kind);
}

function valuesAt(
  place: Place,
  texts: readonly string[],
  { scopes, reports }: Stage,
): ResolvedParameters {
  return valuesFor(texts, place, scopes, (path) => reports.get(path));
}

function valuesOf(step: Step, stage: Stage): ResolvedParameters {
  const texts = textsOfTask(step.task).map(({ text }) => text);
  return valuesAt({ flow: step.flow, step }, texts, stage);
}

async function evaluateAt(place: Place, text: string, type: DataType, stage: Stage): Promise<Cell> {
  const values = valuesAt(place, [text], stage);
  requireValues([text], values);
  return stage.performer.evaluate(text, values, type);
}

export async function holds(place: Place, condition: string, stage: Stage): Promise<boolean> {
  return (await evaluateAt(place, condition, BOOLEAN, stage)) === '1';
}

/** Each assignment sees those before it. */
export async function assign(
  step: Step,
  { assignments }: TaskOf<'assignment'>,
  stage: Stage,
): Promise<void> {
  const assigned: Record<string, Cell> = {};
  for (const { variable, expression } of assignments) {
    const { type } = present(valuesOf(step, stage).get(keyOfParameter(variable)));
    assigned[variable] = await evaluateAt({ flow: step.flow, step }, expression, type, stage);
    stage.scopes.assign(step, assigned);
  }
  stage.reports.note(step, { assigned });
}

/** The values that some variables take, each from another at a place. */
export function copied(
  copies: Readonly<Record<string, string>> = {},
  { flow, step }: Place,
  { scopes }: Stage,
): Record<string, Cell> {
  const values = scopes.parametersAt(flow, step);
  const entries = Object.entries(copies).map(([to, from]) => {
    requireValues([`$$${from}`], values);
    return [to, present(values.get(keyOfParameter(from))).value];
  });
  return Object.fromEntries(entries);
}

/** The limit of a workflow also holds for those that it runs. */
function quotasOf({ flow, area }: Step): Quota[] {
  return [...(area ? [area] : []), ...enclosing(flow)].flatMap((of) => {
    const isOutermost = !('by' in of) && !of.caller;
    const limit = of.workflow.concurrency ?? (isOutermost ? DEFAULT_CONCURRENCY : undefined);
    return limit === undefined ? [] : { of, limit };
  });
}

/** Loads into different databases have no lock in common, so those that share a sequence take turns here. */
function holdingsOf(step: Step, stage: Stage): Holdings {
  const { reads, writes } = stage.performer.holdingsOf(step, valuesOf(step, stage));
  const load = stage.loads.get(step);
  const counters = load ? projectCountersOf(load) : [];
  return { reads, writes: [...writes, ...counters.map(({ name }) => name)] };
}

/** Waits for its turn, and makes one attempt. Fails by throwing. */
async function attemptOnce(
  step: Step,
  task: Worked,
  number: number,
  signal: AbortSignal,
  stage: Stage,
): Promise<void> {
  const { reports, performer, gate } = stage;
  const isIdle = task.kind === 'waitForFile' || task.kind === 'notification';
  const leave = isIdle
    ? undefined
    : await gate.enter(holdingsOf(step, stage), quotasOf(step), following(signal));
  const attempt = {
    step,
    values: (): ResolvedParameters => valuesOf(step, stage),
    note: (news: Partial<TaskReport>): void => reports.note(step, news),
    reportOf: (path: string): TaskReport | undefined => reports.get(path),
  };
  reports.start(step, { attempt: task.retries ? number : undefined });
  await within(task.timeoutSeconds, signal, (own) =>
    performer.perform({ ...attempt, signal: own }),
  ).finally(leave);
}

/** Resolves with the failure of the last attempt, if none succeeded. */
async function attemptAll(
  step: Step,
  task: Worked,
  signal: AbortSignal,
  stage: Stage,
): Promise<Diagnostic | undefined> {
  const { retryDelaySeconds = RETRY_DELAY_SECONDS } = task;
  const retries = stage.performer.triesOnce ? 0 : (task.retries ?? 0);
  for (let number = 1; ; number++) {
    const error = await attemptOnce(step, task, number, signal, stage).then(
      () => undefined,
      toDiagnostic,
    );
    // A load that may have been committed is not made twice unasked.
    if (!error || number > retries || signal.aborted || isInDoubt({ error })) return error;
    stage.reports.note(step, {
      progress: undefined,
      remark: `Attempt ${number} failed, and the next is in ${retryDelaySeconds} s. ${error.message}`,
    });
    await pause(retryDelaySeconds, signal);
    if (signal.aborted) return toDiagnostic(signal.reason);
  }
}

/** Runs a task until it succeeds or has no retry left, and then sends its notice. */
export async function work(
  step: Step,
  task: Worked,
  signal: AbortSignal,
  stage: Stage,
): Promise<void> {
  const { reports, performer, scopes } = stage;
  const error = await attemptAll(step, task, signal, stage);
  if (reports.of(step).status === 'waiting') signal.throwIfAborted();
  reports.end(step, error);
  const { assigned = {}, warnings, status } = reports.of(step);
  if (!error) scopes.assign(step, assigned);
  const notice = error ? task.onFailure : task.onSuccess;
  if (!notice || error?.code === CANCELLED) return;
  const happening = { subject: step.path, status, error: error && describeDiagnostic(error) };
  await performer.notify(notice, valuesOf(step, stage), happening).catch((failure) => {
    const warning = {
      code: 'unsent-notice',
      severity: 'warning',
      message: unsent(failure),
    } as const;
    reports.note(step, { warnings: [...warnings, warning], status: error ? 'failed' : 'warning' });
  });
}
