import { Button, Checkbox, Divider, Tooltip } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { IconCalendarPlus, IconRestore } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { refreshAll, trpc } from '../api.ts';
import { OnlyFor } from '../team/rights.tsx';
import { openDialog } from './dialogs.tsx';
import { useOverview } from './overview.ts';
import { Confirm, IconButton } from './parts.tsx';

function ResetDialog({ onClose }: { onClose(): void }): ReactNode {
  const [restoreFiles, setRestoreFiles] = useState(false);
  const reset = useMutation(trpc.demo.reset.mutationOptions({ onSuccess: refreshAll }));
  return (
    <Confirm
      title="Reset the demo"
      verb="Reset"
      onConfirm={() => reset.mutate({ restoreFiles })}
      onClose={onClose}
    >
      The demo's sources go back to day 1, and its warehouse is emptied, with the watermarks in it.
      <Checkbox
        mt="sm"
        label="Also undo my changes to the demo's own mappings, workflows and connections"
        checked={restoreFiles}
        onChange={(event) => setRestoreFiles(event.currentTarget.checked)}
      />
    </Confirm>
  );
}

export function DemoControls(): ReactNode {
  const { demoDay } = useOverview();
  const nextDay = useMutation(
    trpc.demo.nextDay.mutationOptions({
      onSuccess({ day, changes }) {
        notifications.clean();
        notifications.show({
          title: `Day ${day} in the source`,
          message: changes.join(' '),
          autoClose: 8000,
        });
        return refreshAll();
      },
    }),
  );
  if (demoDay === undefined) return null;
  return (
    <>
      <span className="hint">Demo, day {demoDay}</span>
      <OnlyFor least="operator">
        <Tooltip label="Makes a day's changes in the demo's source tables">
          <Button
            variant="default"
            leftSection={<IconCalendarPlus size={15} />}
            loading={nextDay.isPending}
            onClick={() => nextDay.mutate()}
          >
            Next day
          </Button>
        </Tooltip>
      </OnlyFor>
      <OnlyFor least="administrator">
        <IconButton
          large
          icon={IconRestore}
          label="Reset the demo"
          onClick={() => openDialog((close) => <ResetDialog onClose={close} />)}
        />
      </OnlyFor>
      <Divider orientation="vertical" my={12} />
    </>
  );
}
