import type { Notice, ResolvedParameters, TaskReport } from '@rowloom/mapping';
import type { Cell, DataType } from '@rowloom/values';
import type { Step } from './flow.ts';
import type { Holdings } from './gate.ts';

export interface Attempt {
  readonly step: Step;
  readonly signal: AbortSignal;
  /** What the task's texts can mention, with what the task has done so far. */
  values(): ResolvedParameters;
  reportOf(path: string): TaskReport | undefined;
  /** Adds to the task's report. What has been added stays if the attempt then fails. */
  note(news: Partial<TaskReport>): void;
}

export interface Happening {
  /** The task or the workflow that it is about. */
  readonly subject: string;
  readonly status: string;
  readonly error?: string;
}

/** Does for a workflow all that touches the world. Each method fails by throwing. */
export interface Performer {
  /** Timers end at once, as in a plan. */
  readonly skipsTimers?: boolean;
  /** Tasks are not retried, as in a plan, which would only fail again. */
  readonly triesOnce?: boolean;
  /** A mapping, SQL, wait-for-file, command or notification task. */
  perform(attempt: Attempt): Promise<void>;
  holdingsOf(step: Step, values: ResolvedParameters): Holdings;
  evaluate(expression: string, values: ResolvedParameters, type: DataType): Promise<Cell>;
  notify(notice: Notice, values: ResolvedParameters, happening: Happening): Promise<void>;
  /** Saves the persistent variables of a workflow that has succeeded, by their names in the state. */
  save(values: Readonly<Record<string, Cell>>): Promise<void>;
}
