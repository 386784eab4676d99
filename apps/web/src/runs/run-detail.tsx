import { Tooltip } from '@mantine/core';
import {
  type RunChoices,
  type RunReport,
  type TaskReport,
  whyNotUndoable,
  wroteNothing,
} from '@rowloom/mapping';
import { IconPlayerTrackNext } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { describeError, notifyError, problemOf } from '../api.ts';
import { openDialog } from '../shell/dialogs.tsx';
import { Banner, Confirm, SmallButton } from '../shell/parts.tsx';
import { OnlyFor } from '../team/rights.tsx';
import { DriftButton } from './drift-button.tsx';
import { Gantt } from './gantt.tsx';
import { durationOf, RunStatus, startOf } from './run-status.tsx';
import './runs.css';
import { openRejects } from './rejects.tsx';
import { UndoButton } from './undo-button.tsx';
import { type Start, startRun } from './use-latest-run.ts';

const MOST_WARNINGS = 5;

function describeChoices({
  full,
  backfill,
  parameters = {},
  parameterFile,
  errorLimit,
  engine,
}: RunChoices): string[] {
  const range =
    backfill && `backfill from ${backfill.from ?? 'the start'} to ${backfill.to ?? 'the end'}`;
  const values = Object.entries(parameters).map(
    ([name, value]) => `$$${name} = ${value ?? 'NULL'}`,
  );
  return [
    full ? 'full load' : [],
    range ?? [],
    parameterFile ?? [],
    errorLimit === undefined ? [] : `error limit ${errorLimit}`,
    engine ? `${engine} engine` : [],
    values,
  ].flat();
}

/** Of the tasks that failed, the first whose error is that of the run. */
function culpritOf({ tasks, error: reason = '' }: RunReport): TaskReport | undefined {
  return tasks
    .filter(({ error }) => error && reason.includes(error.message))
    .toSorted((a, b) => (a.endedAt ?? '').localeCompare(b.endedAt ?? ''))[0];
}

/** A restart that was refused has no tasks, and stands for the run that it was to carry on. */
function canRestart({ status, tasks, restartOf, undoneAt }: RunReport): boolean {
  if (status !== 'failed' || undoneAt) return false;
  return (
    restartOf !== undefined ||
    tasks.length > 1 ||
    tasks.some(({ committed, isResumable }) => committed || isResumable)
  );
}

interface RunDetailProps {
  readonly run: RunReport;
  /** The task to open. */
  readonly focus?: string;
  /** Goes to where a task failed. */
  onShow?(task: TaskReport): void;
  onRestarted?(run: RunReport): void;
}

type Leave = Pick<Start, 'force' | 'repeat'>;

const LEAVE_BY_CODE = new Map<string, Leave>([
  ['in-doubt', { repeat: true }],
  ['wrong-connection', { force: true }],
]);

function useRestart({ run, onRestarted }: RunDetailProps): {
  restart(): void;
  confirm(title: string, text: string, leave: Leave): void;
} {
  const { mutate } = useMutation({
    mutationFn: (leave: Leave) => startRun({ ...run, restartOf: run.runId, ...leave }),
    onSuccess: onRestarted,
    onError(error, leave): void {
      const needed = LEAVE_BY_CODE.get(problemOf(error).code);
      if (needed) confirm(`Restart ${run.name}`, describeError(error), { ...leave, ...needed });
      else notifyError(error);
    },
  });
  const confirm = (title: string, text: string, leave: Leave): void =>
    openDialog((close) => (
      <Confirm title={title} verb="Run anyway" onConfirm={() => mutate(leave)} onClose={close}>
        {text}
      </Confirm>
    ));
  return { restart: () => mutate({}), confirm };
}

export function RunDetail(props: RunDetailProps): ReactNode {
  const { run, focus, onShow } = props;
  const { restart, confirm } = useRestart(props);
  const failed = culpritOf(run);
  const notUndoable = run.status === 'running' ? whyNotUndoable(run) : undefined;
  const force = (): void =>
    confirm(`Run ${run.name} without its guards`, run.error ?? '', { force: true });
  const actions = (
    <>
      {failed && onShow && <SmallButton onClick={() => onShow(failed)}>Show</SmallButton>}
      <OnlyFor least="designer">
        <DriftButton tasks={run.tasks} />
      </OnlyFor>
      {failed?.rejectFile && (
        <SmallButton
          onClick={() =>
            openRejects({ runId: run.runId, task: failed.name, mapping: failed.mapping })
          }
        >
          All bad rows
        </SmallButton>
      )}
      {failed?.error?.code === 'guard' && (
        <OnlyFor least="designer">
          <SmallButton onClick={force}>Run anyway</SmallButton>
        </OnlyFor>
      )}
    </>
  );
  const facts = [
    startOf(run),
    durationOf(run),
    `${run.user ? `by ${run.user}, ` : ''}from the ${run.trigger}`,
    run.restartOf && 'a restart',
    run.planId && 'from a plan',
    ...describeChoices(run.choices),
    run.runId,
  ]
    .filter(Boolean)
    .join(' · ');
  const warnings = run.tasks.flatMap(({ name, warnings: own, error }) => {
    const tolerated = run.status === 'warning' && error ? [error] : [];
    return [...tolerated, ...own].map(({ message }) =>
      run.tasks.length > 1 ? `${name}: ${message}` : message,
    );
  });
  return (
    <section aria-label="Run" className="run" data-run={run.runId}>
      <div className="strip">
        <RunStatus of={run} />
        <span style={{ flex: 'none' }}>
          {run.kind} {run.name}
        </span>
        <span className="hint clipped" style={{ flex: 1 }} title={facts}>
          {facts}
        </span>
        <OnlyFor least="operator">
          <UndoButton run={run} />
          {canRestart(run) && (
            <Tooltip
              label={`Carries on from what failed${run.planId && !wroteNothing(run) ? ', as a run that goes by no plan' : ''}. Tasks that succeeded are not repeated.`}
            >
              <SmallButton leftSection={<IconPlayerTrackNext size={13} />} onClick={restart}>
                Restart
              </SmallButton>
            </Tooltip>
          )}
        </OnlyFor>
      </div>
      <div style={{ overflow: 'auto' }}>
        {run.error && (
          <Banner severity="error" actions={actions}>
            {run.error}
            {wroteNothing(run) && ' Nothing was written.'}
          </Banner>
        )}
        {run.isQueued && (
          <Banner severity="note">It begins when the runs before it have made room.</Banner>
        )}
        {notUndoable && <Banner severity="note">This run cannot be undone: {notUndoable}.</Banner>}
        {[...new Set(warnings)].slice(0, MOST_WARNINGS).map((message) => (
          <Banner key={message} severity="warning">
            {message}
          </Banner>
        ))}
        <Gantt key={run.runId} run={run} focus={focus} />
      </div>
    </section>
  );
}
