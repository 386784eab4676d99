import { COMMIT_UNKNOWN, COMMIT_UNKNOWN_ADVICE, type TaskReport } from '@rowloom/mapping';
import { codeOf, messageOf, RowloomError, toDiagnostic } from '@rowloom/values';
import { type Attempt, type MappingStep, projectCountersOf } from '@rowloom/workflow';
import { logChanges, outcomeOf, uncommitted } from './crashes.ts';
import { LoadJob } from './load-job.ts';
import { assigning, newsOf, requestFor } from './load-request.ts';
import { placesOf } from './places.ts';
import type { RunContext } from './run-context.ts';
import { advanceCounters, withCounters } from './shared-counters.ts';

/** Runs the mapping of a task, and notes what it did. */
export async function load(
  step: MappingStep,
  attempt: Attempt,
  context: RunContext,
): Promise<void> {
  const asked = await requestFor(step, attempt.reportOf, context);
  const waiting = { signal: attempt.signal, timeout: context.options.lockTimeoutMilliseconds };
  await withCounters(projectCountersOf(asked.task), context.workspace, waiting, () =>
    write(step, asked, attempt, context),
  );
}

async function write(
  step: MappingStep,
  { task, request }: Awaited<ReturnType<typeof requestFor>>,
  { signal, note }: Attempt,
  context: RunContext,
): Promise<void> {
  const { workspace, facts } = context;
  const store = await workspace.store();
  note({ places: placesOf(request.connections) });
  let pending: TaskReport | undefined;
  const listener = {
    onProgress: (progress: NonNullable<TaskReport['progress']>): void =>
      note({ progress, counts: progress.counts }),
    async beforeCommit(outcome?: TaskReport): Promise<void> {
      if (outcome) await advanceCounters(outcome, context);
      pending = outcome && assigning(step, task, outcome);
      const remark = step.task.commandAfter?.trim() ? 'Its command follows.' : undefined;
      if (pending) note({ ...newsOf(pending), committed: undefined, remark });
      await context.record();
    },
  };

  let unsaved = {};
  let report: TaskReport;
  try {
    const result = await new LoadJob(step, request, signal, context).carryOut(listener);
    if (result.report.error) {
      note(newsOf(result.report));
      throw RowloomError.from(result.report.error);
    }
    report = assigning(step, task, result.report);
    unsaved = result.unsavedState;
  } catch (error) {
    if (!pending) throw error;
    const cause = messageOf(error).replace(` ${COMMIT_UNKNOWN_ADVICE}`, '');
    report =
      codeOf(error) === COMMIT_UNKNOWN
        ? await outcomeOf(pending, cause, workspace)
        : uncommitted(pending, toDiagnostic(error));
  }
  note({ ...newsOf(report), progress: undefined });
  if (report.error) throw RowloomError.from(report.error);
  // The load is committed by now, so this is no failure.
  await Promise.all([store.state.save(unsaved), logChanges(report, facts.runId, workspace)]).catch(
    (error) => {
      const message = `What the load leaves for the next could not be saved in the project: ${messageOf(error)}`;
      note({
        warnings: [...report.warnings, { code: 'unsaved-state', severity: 'warning', message }],
      });
    },
  );
}
