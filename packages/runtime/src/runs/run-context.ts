import type { RunFacts } from '@rowloom/engine';
import type { PlanReport, RunChoices, RunReport, RunSummary, TaskReport } from '@rowloom/mapping';
import type { WorkflowPlan } from '@rowloom/workflow';
import type { LoadRequests } from '../load-requests.ts';
import type { Workspace } from '../workspace.ts';
import type { Branches } from './branches.ts';

export interface RunOptions
  extends Pick<RunSummary, 'trigger' | 'user' | 'requestKey' | 'isValuesOnly'> {
  readonly choices?: RunChoices;
  readonly restartOf?: RunReport;
  /** The tasks that the user has agreed to make again, although they may have committed in part. */
  readonly repeated?: readonly string[];
  /** The plan to apply. */
  readonly plan?: PlanReport;
  readonly force?: boolean;
  readonly lockTimeoutMilliseconds?: number;
  /** Fails if what was found before the run was queued no longer holds. */
  recheck?(): Promise<void>;
  onChange?(task: TaskReport): void;
}

/** What the tasks of one run share. */
export interface RunContext {
  readonly workspace: Workspace;
  readonly plan: WorkflowPlan;
  readonly options: RunOptions;
  readonly facts: RunFacts & { readonly runId: string };
  readonly branches: Branches;
  readonly requests: LoadRequests;
  /** Set if nothing need be kept, since the run could not be undone anyway. */
  readonly notUndoable?: string;
  /** Writes the run to the history as it stands. */
  record(): Promise<void>;
}
