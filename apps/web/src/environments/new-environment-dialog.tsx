import { Switch, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { client } from '../api.ts';
import { FormDialog } from '../shell/form-dialog.tsx';
import { useOverview } from '../shell/overview.ts';
import { switchTo } from './environment-switch.tsx';

export function NewEnvironmentDialog({ onClose }: { onClose(): void }): ReactNode {
  const { all, name: active } = useOverview().environment;
  const isSecond = all.length === 1;
  const [isProtected, setProtected] = useState(isSecond);
  const [firstName, setFirstName] = useState(active);
  const add = async (name: string): Promise<void> => {
    await client.environments.add.mutate({ name, isProtected, ...(isSecond && { firstName }) });
    if (firstName !== active) switchTo(firstName);
  };
  return (
    <FormDialog
      title="New environment"
      verb="Add"
      proposedName={isSecond ? 'production' : undefined}
      taken={isSecond ? [firstName] : all}
      onSubmit={add}
      onClose={onClose}
    >
      <Switch
        label="Protected"
        description="Asks before each run, applied plan and undo."
        checked={isProtected}
        onChange={(event) => setProtected(event.target.checked)}
      />
      {isSecond && (
        <TextInput
          label="The present connections are those of"
          description="This name cannot be changed once there are two environments."
          required
          value={firstName}
          onChange={(event) => setFirstName(event.target.value)}
        />
      )}
      <span className="hint">It starts with no connections, no runs and no saved values.</span>
    </FormDialog>
  );
}
