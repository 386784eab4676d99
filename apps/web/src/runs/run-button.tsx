import { Button, Menu, Tooltip } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import type { RunReport, ShownParameter } from '@rowloom/mapping';
import {
  IconChevronDown,
  IconListSearch,
  IconPlayerPlayFilled,
  IconPlayerStopFilled,
} from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { trpc } from '../api.ts';
import { useCommands } from '../commands/registry.ts';
import { openPlan } from '../plans/plan-dialog.tsx';
import { openDialog } from '../shell/dialogs.tsx';
import { useMay } from '../team/rights.tsx';
import { RunOptionsDialog } from './run-options-dialog.tsx';
import { type Runnable, useStartRun } from './use-latest-run.ts';

interface RunButtonProps {
  readonly main: Runnable;
  /** In place of Run. */
  readonly label?: string;
  /** Those to which a run can give values. */
  readonly parameters: readonly ShownParameter[];
  readonly others?: readonly Runnable[];
  readonly latest?: RunReport;
  /** Called in place of starting a run, while there are errors. */
  readonly onBlocked?: () => void;
  onStarted?(run: RunReport): void;
}

export function CancelButton({ runId }: { runId: string }): ReactNode {
  const cancel = useMutation(trpc.runs.cancel.mutationOptions());
  const mayRun = useMay('operator');
  if (!mayRun) return null;
  return (
    <Button
      color="red.8"
      leftSection={<IconPlayerStopFilled size={13} />}
      onClick={() => cancel.mutate({ runId })}
    >
      Cancel
    </Button>
  );
}

export function RunButton({
  main,
  label = 'Run',
  parameters,
  others = [],
  latest,
  onBlocked,
  onStarted,
}: RunButtonProps): ReactNode {
  const { start, isStarting } = useStartRun(onStarted);
  const plan = useMutation({ mutationFn: () => openPlan(main, onStarted) });
  const mayRun = useMay('operator');
  const isRunning = latest?.status === 'running';
  const unlessBlocked = (act: () => void): void => {
    (onBlocked ?? act)();
    if (!onBlocked) return;
    notifications.show({
      id: 'invalid',
      color: 'red',
      message: 'It cannot run until its errors are fixed.',
    });
  };
  const run = (item: Runnable): void => unlessBlocked(() => start(item));
  const askOptions = (): void =>
    openDialog((close) => (
      <RunOptionsDialog item={main} parameters={parameters} onStarted={onStarted} onClose={close} />
    ));
  const common = {
    group: 'Run',
    whileTyping: true,
    isAvailable: () => mayRun && !isRunning && !isStarting,
  };
  useCommands([
    {
      ...common,
      label: 'Run',
      icon: IconPlayerPlayFilled,
      keys: ['mod+Enter'],
      run: () => run(main),
    },
    {
      ...common,
      label: 'Plan',
      icon: IconListSearch,
      keys: ['mod+shift+Enter'],
      run: () => unlessBlocked(plan.mutate),
    },
    { ...common, label: 'Run with options…', run: () => unlessBlocked(askOptions) },
  ]);
  if (!mayRun) return null;
  if (isRunning) return <CancelButton runId={latest.runId} />;
  return (
    <>
      <Tooltip label="Shows every change that a run would make, and writes nothing">
        <Button
          variant="default"
          leftSection={<IconListSearch size={15} />}
          loading={plan.isPending}
          onClick={() => unlessBlocked(plan.mutate)}
        >
          Plan
        </Button>
      </Tooltip>
      <Button.Group>
        <Tooltip label={`Run the ${main.kind} ${main.name} (Ctrl+Enter)`}>
          <Button
            leftSection={<IconPlayerPlayFilled size={13} />}
            loading={isStarting}
            onClick={() => run(main)}
          >
            {label}
          </Button>
        </Tooltip>
        <Menu position="bottom-end" shadow="md">
          <Menu.Target>
            <Button px={6} ml={1} aria-label="Choose what to run">
              <IconChevronDown size={14} />
            </Button>
          </Menu.Target>
          <Menu.Dropdown>
            <Menu.Item onClick={() => unlessBlocked(askOptions)}>Run with options…</Menu.Item>
            {others.map((item) => (
              <Menu.Item key={`${item.kind} ${item.name}`} onClick={() => run(item)}>
                Run the {item.kind} {item.name}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      </Button.Group>
    </>
  );
}
