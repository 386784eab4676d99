import { Button, Switch } from '@mantine/core';
import {
  type EngineChoice,
  MOST_ERRORS,
  type RunReport,
  type ShownParameter,
  type Values,
} from '@rowloom/mapping';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Count } from '../fields/optional.tsx';
import { ValueInputs } from '../parameters/value-input.tsx';
import { openPlan } from '../plans/plan-dialog.tsx';
import { FormDialog } from '../shell/form-dialog.tsx';
import { EngineSelect } from './engine-select.tsx';
import { type Runnable, startRun } from './use-latest-run.ts';

interface RunOptionsProps {
  readonly item: Runnable;
  readonly parameters: readonly ShownParameter[];
  onStarted?(run: RunReport): void;
  onClose(): void;
}

export function RunOptionsDialog({
  item,
  parameters: known,
  onStarted,
  onClose,
}: RunOptionsProps): ReactNode {
  const [parameters, setParameters] = useState<Values>();
  const [full, setFull] = useState(false);
  const [errorLimit, setErrorLimit] = useState<number>();
  const [engine, setEngine] = useState<EngineChoice>();
  const wanted = { ...item, choices: { parameters, full: full || undefined, errorLimit, engine } };
  const plan = useMutation({ mutationFn: () => openPlan(wanted, onStarted) });
  const run = async (): Promise<void> => {
    const started = await startRun(wanted);
    onStarted?.(started);
  };
  return (
    <FormDialog
      title={`Run ${item.name}`}
      verb="Run"
      fixedName={item.name}
      taken={[]}
      extra={
        <Button variant="default" loading={plan.isPending} onClick={() => plan.mutate()}>
          Plan
        </Button>
      }
      onSubmit={run}
      onClose={onClose}
    >
      <Switch
        label="Full load"
        description="Tasks run their full variants, and sources are read whatever their watermarks say."
        checked={full}
        onChange={(event) => setFull(event.target.checked)}
      />
      <Count
        label="Error limit"
        description="So many bad rows are left out and kept as rejects. One more fails the task."
        placeholder={item.kind === 'workflow' ? 'That of each task' : '0'}
        min={0}
        max={MOST_ERRORS}
        value={errorLimit}
        onChange={setErrorLimit}
      />
      <EngineSelect
        placeholder={item.kind === 'workflow' ? 'That of each task' : undefined}
        value={engine}
        onChange={setEngine}
      />
      <ValueInputs known={known} values={parameters} onChange={setParameters} />
    </FormDialog>
  );
}
