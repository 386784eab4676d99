import { Button, Modal, Tooltip } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { obstacleToApply, type PlanReport, type RunReport } from '@rowloom/mapping';
import { countOf } from '@rowloom/values';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { client, describeError, queryClient, trpc } from '../api.ts';
import { saveForRun } from '../documents/open-documents.ts';
import { startOf } from '../runs/run-status.tsx';
import { pollInterval, type Start } from '../runs/use-latest-run.ts';
import { openDialog } from '../shell/dialogs.tsx';
import { Placeholder } from '../shell/parts.tsx';
import { PlanOutcome } from './plan-outcome.tsx';
import './plans.css';

type Wanted = Pick<Start, 'kind' | 'name' | 'choices' | 'force'>;

/** Plans what is on the screen: the files are saved first. */
async function startPlan({ kind, name, choices, force }: Wanted): Promise<PlanReport> {
  notifications.clean();
  await saveForRun(kind, name);
  return client.runs.plan.mutate({ kind, name, choices, force });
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
        <PlanOutcome plan={plan} onForce={() => again.mutate({ ...wanted, force: true })} />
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
