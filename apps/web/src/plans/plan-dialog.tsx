import { Button, Loader, Modal, Tooltip } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { obstacleToApply, type PlanReport, type RunReport, tableLabel } from '@rowloom/mapping';
import { countOf, describeDiagnostic } from '@rowloom/values';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useState } from 'react';
import { client, describeError, queryClient, trpc } from '../api.ts';
import { saveForRun } from '../documents/open-documents.ts';
import { DriftButton } from '../runs/drift-button.tsx';
import { Rejects } from '../runs/rejects.tsx';
import { progressOf, startOf } from '../runs/run-status.tsx';
import { pollInterval, type Start } from '../runs/use-latest-run.ts';
import { openDialog } from '../shell/dialogs.tsx';
import { Banner, Placeholder } from '../shell/parts.tsx';
import { PlannedRows } from './planned-rows.tsx';
import './plans.css';

const MOST_BANNERS = 3;

type Wanted = Pick<Start, 'kind' | 'name' | 'choices' | 'force'>;

/** Plans what is on the screen: the files are saved first. */
async function startPlan({ kind, name, choices, force }: Wanted): Promise<PlanReport> {
  notifications.clean();
  await saveForRun(kind, name);
  return client.runs.plan.mutate({ kind, name, choices, force });
}

function Tables({ plan }: { plan: PlanReport }): ReactNode {
  const all = plan.tasks.flatMap((task) =>
    task.tables.map((counts, table) => ({ task, table, counts })),
  );
  const sizes = all.map(
    ({ counts: one }) => one.inserted + one.updated + one.deleted + one.missed + one.rejected,
  );
  const [chosen, choose] = useState(Math.max(0, sizes.findIndex(Boolean)));
  const shown = all[chosen];
  if (!shown) return <Placeholder>No table would be written.</Placeholder>;
  return (
    <div className="plan-tables">
      <nav aria-label="Targets">
        {[...all.entries()].map(([position, { task, counts }]) => (
          <button
            key={position}
            type="button"
            aria-current={position === chosen}
            onClick={() => choose(position)}
          >
            <b className="clipped">{tableLabel(counts)}</b>
            <span className="hint clipped">
              {plan.tasks.length > 1 ? task.name : counts.connection},{' '}
              {sizes[position] ? countOf(sizes[position], 'row') : 'no changes'}
            </span>
          </button>
        ))}
      </nav>
      <div>
        <PlannedRows key={chosen} planId={plan.runId} {...shown} />
      </div>
    </div>
  );
}

function moreOf({ length }: readonly unknown[], noun: string): string {
  return length > MOST_BANNERS ? `And ${countOf(length - MOST_BANNERS, `more ${noun}`)}.` : '';
}

function Remarks({ plan, onForce }: { plan: PlanReport; onForce(): void }): ReactNode {
  const { error, approximate, notUndoable, tasks } = plan;
  const force = tasks.some((task) => task.error?.code === 'guard') && (
    <Button size="compact-xs" variant="default" flex="none" onClick={onForce}>
      Plan anyway
    </Button>
  );
  const others = tasks.flatMap(({ warnings, notes = [] }) => [...warnings, ...notes]);
  return (
    <>
      {error && (
        <Banner severity="error" actions={force || <DriftButton tasks={tasks} />}>
          A run would fail. {error}
        </Banner>
      )}
      {approximate.length > 0 && (
        <Banner severity="warning">
          This plan is approximate, so it cannot be applied.{' '}
          {approximate.slice(0, MOST_BANNERS).join(' ')} {moreOf(approximate, 'reason')}
        </Banner>
      )}
      {plan.force && !error && (
        <Banner severity="warning">The guards are off for this plan, and for its Apply.</Banner>
      )}
      {notUndoable && !error && (
        <Banner severity="note">A run could not be undone: {notUndoable}.</Banner>
      )}
      {[...others.slice(0, MOST_BANNERS).entries()].map(([position, one]) => (
        <Banner key={position} severity={one.severity}>
          {describeDiagnostic(one)} {position === MOST_BANNERS - 1 && moreOf(others, 'remark')}
        </Banner>
      ))}
    </>
  );
}

function Outcome({ plan, onForce }: { plan: PlanReport; onForce(): void }): ReactNode {
  if (plan.status === 'running') {
    const task = plan.tasks.find(progressOf);
    return (
      <div className="placeholder" role="status">
        <Loader size="sm" />
        <p>
          {task
            ? `${task.name}: ${progressOf(task)}`
            : plan.isQueued
              ? 'Queued until another run ends'
              : 'Starting'}
        </p>
      </div>
    );
  }
  const failed = plan.tasks.find(({ error, rejectFile }) => error && rejectFile);
  return (
    <>
      <Remarks plan={plan} onForce={onForce} />
      {failed ? (
        <Rejects runId={plan.runId} task={failed.name} mapping={failed.mapping} />
      ) : (
        <Tables key={plan.runId} plan={plan} />
      )}
    </>
  );
}

interface PlanDialogProps {
  readonly wanted: Wanted;
  readonly first: PlanReport;
  onApplied?(run: RunReport): void;
  onClose(): void;
}

function PlanDialog({ wanted, first, onApplied, onClose }: PlanDialogProps): ReactNode {
  const again = useMutation({ mutationFn: startPlan });
  const started = again.data ?? first;
  const { runId } = started;
  const { data: plan = started, error } = useQuery(
    trpc.runs.getPlan.queryOptions(
      { runId },
      {
        refetchInterval: ({ state }) =>
          state.data?.status === 'running' && pollInterval([state.data]),
      },
    ),
  );
  useEffect(() => () => void client.runs.cancel.mutate({ runId }).catch(() => {}), [runId]);
  const onSuccess = async (run: RunReport): Promise<void> => {
    await queryClient.invalidateQueries(trpc.runs.latest.pathFilter());
    onApplied?.(run);
    onClose();
  };
  const apply = useMutation(trpc.runs.applyPlan.mutationOptions({ onSuccess }));
  const [obstacle, changes] = [obstacleToApply(plan), plan.inserted + plan.updated + plan.deleted];
  return (
    <Modal
      opened
      title={`Plan of ${plan.name}`}
      size="92vw"
      yOffset="4vh"
      classNames={{ body: 'plan' }}
      onClose={onClose}
    >
      {error ? (
        <Placeholder>{describeError(error)}</Placeholder>
      ) : (
        <Outcome plan={plan} onForce={() => again.mutate({ ...wanted, force: true })} />
      )}
      <footer>
        <span className="hint clipped" style={{ flex: 1 }}>
          {plan.endedAt &&
            !plan.error &&
            `${startOf(plan)}: ${countOf(plan.read, 'source row')} read. `}
          Nothing has been written.
        </span>
        <Button
          variant="default"
          disabled={plan.status === 'running'}
          loading={again.isPending}
          onClick={() => again.mutate(wanted)}
        >
          Plan again
        </Button>
        <Tooltip
          label={obstacle ?? 'Writes exactly these rows, or nothing if a target has changed since.'}
        >
          <Button
            data-disabled={obstacle !== undefined || undefined}
            aria-disabled={obstacle !== undefined}
            loading={apply.isPending}
            onClick={() => obstacle || apply.mutate({ runId })}
          >
            Apply{obstacle ? '' : ` ${countOf(changes, 'change')}`}
          </Button>
        </Tooltip>
      </footer>
    </Modal>
  );
}

/** Starts a plan, and shows it. Closing it cancels one that is not finished. */
export async function openPlan(
  wanted: Wanted,
  onApplied?: (run: RunReport) => void,
): Promise<void> {
  const first = await startPlan(wanted);
  openDialog((close) => (
    <PlanDialog wanted={wanted} first={first} onApplied={onApplied} onClose={close} />
  ));
}
