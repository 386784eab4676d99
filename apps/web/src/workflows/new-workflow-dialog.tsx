import { MultiSelect } from '@mantine/core';
import { workflowOf } from '@rowloom/mapping';
import { type ReactNode, useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { client } from '../api.ts';
import { openDialog } from '../shell/dialogs.tsx';
import { FormDialog } from '../shell/form-dialog.tsx';
import { pathOf, useOverview } from '../shell/overview.ts';

function NewWorkflowDialog({ onClose }: { onClose(): void }): ReactNode {
  const { mappings, workflows } = useOverview();
  const [chosen, setChosen] = useState<string[]>([]);
  const create = async (name: string): Promise<void> => {
    await client.workflows.create.mutate({ name, content: workflowOf(chosen) });
    navigate(pathOf('workflow', name));
  };
  return (
    <FormDialog
      title="New workflow"
      verb="Create"
      taken={[...mappings, ...workflows]}
      onSubmit={create}
      onClose={onClose}
    >
      <MultiSelect
        label="Mappings"
        description="They run in the order in which you pick them."
        searchable
        data={mappings}
        value={chosen}
        onChange={setChosen}
      />
    </FormDialog>
  );
}

export function openNewWorkflowDialog(): void {
  openDialog((close) => <NewWorkflowDialog onClose={close} />);
}
