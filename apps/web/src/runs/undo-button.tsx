import { Alert, Anchor, Button, Group, Modal, Stack, Tooltip } from '@mantine/core';
import { committedLoads, obstacleToUndo, type RunReport, tableLabel } from '@rowloom/mapping';
import { IconArrowBackUp } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { describeError, problemOf, refreshAll, trpc } from '../api.ts';
import { openDialog } from '../shell/dialogs.tsx';
import { pathOf } from '../shell/overview.ts';
import { SmallButton } from '../shell/parts.tsx';
import { Writes } from './run-status.tsx';

const RUN_IDS = /\d{8}-\d{6}-[\da-f]{6}/g;

function UndoDialog({ run, onClose }: { run: RunReport; onClose(): void }): ReactNode {
  const onSuccess = (): void => {
    onClose();
    void refreshAll();
  };
  const { mutate, isPending, error } = useMutation(
    trpc.runs.undo.mutationOptions({ onSuccess, onError() {} }),
  );
  const problem = error && problemOf(error);
  const force = problem?.code === 'guard';
  const other = problem?.message.match(RUN_IDS)?.find((id) => id !== run.runId);
  const loads = committedLoads(run);
  const moved = loads
    .flatMap(({ state = [] }) => state)
    .filter(({ before, after }) => before !== after);
  return (
    <Modal opened title={`Undo this run of ${run.name}`} size={520} onClose={onClose}>
      <Stack gap="xs">
        <span>This takes back, in one transaction for each database:</span>
        <Stack gap={4} mah="40vh" style={{ overflow: 'auto' }}>
          {[...loads.flatMap(({ tables }) => tables).entries()].map(([position, table]) => (
            <Group key={position} gap="xs">
              <span className="mono">{tableLabel(table)}</span>
              <Writes totals={{ ...table, rejected: 0 }} />
            </Group>
          ))}
          {[...moved.entries()].map(([position, { kind, label, before }]) => (
            <span key={position} className="hint">
              {kind === 'watermark' ? `The watermark ${label}` : label} goes back to{' '}
              {before ?? 'none'}.
            </span>
          ))}
        </Stack>
        <span className="hint">
          It is refused if those rows have changed since. Sequence values are not used again.
        </span>
        {error && (
          <Alert color="red" p="xs">
            {describeError(error)}{' '}
            {other && (
              <Anchor component={Link} href={pathOf('run', other)} fz="inherit" onClick={onClose}>
                Show that run
              </Anchor>
            )}
          </Alert>
        )}
        <Group justify="flex-end" mt="xs" gap="xs">
          <Button variant="default" onClick={onClose} data-autofocus>
            Cancel
          </Button>
          <Button
            color="red.8"
            loading={isPending}
            onClick={() => mutate({ runId: run.runId, force })}
          >
            {force ? 'Undo anyway' : 'Undo the run'}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}

export function UndoButton({ run }: { run: RunReport }): ReactNode {
  if (run.status === 'running' || run.undoneAt || committedLoads(run).length === 0) return null;
  const obstacle = obstacleToUndo(run);
  return (
    <Tooltip
      label={
        obstacle
          ? `It cannot be undone: ${obstacle}.`
          : 'Restores the rows and the watermarks that it found.'
      }
    >
      <SmallButton
        data-disabled={obstacle !== undefined || undefined}
        aria-disabled={obstacle !== undefined}
        leftSection={<IconArrowBackUp size={13} />}
        onClick={() => obstacle || openDialog((close) => <UndoDialog run={run} onClose={close} />)}
      >
        Undo run…
      </SmallButton>
    </Tooltip>
  );
}
