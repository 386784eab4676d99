import { Button, Group, Modal, MultiSelect, Stack, TextInput } from '@mantine/core';
import { itemNameSchema, nameProblem, workflowOf } from '@rowloom/mapping';
import { useMutation } from '@tanstack/react-query';
import { type FormEvent, type ReactNode, useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { refreshAll, trpc } from '../api.ts';
import { openDialog } from '../shell/dialogs.tsx';
import { pathOf, useOverview } from '../shell/overview.ts';

function NewWorkflowDialog({ onClose }: { onClose(): void }): ReactNode {
  const { mappings, workflows } = useOverview();
  const [name, setName] = useState('');
  const [chosen, setChosen] = useState<string[]>([]);
  const create = useMutation(trpc.workflows.create.mutationOptions());
  const problem =
    name === '' ? undefined : nameProblem(itemNameSchema, name, [...mappings, ...workflows]);
  const onSuccess = (): void => {
    onClose();
    void refreshAll();
    navigate(pathOf('workflow', name));
  };
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    if (!problem) create.mutate({ name, content: workflowOf(chosen) }, { onSuccess });
  };
  return (
    <Modal opened title="New workflow" onClose={onClose}>
      <form onSubmit={submit}>
        <Stack gap="xs">
          <TextInput
            label="Name"
            required
            data-autofocus
            error={problem}
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
          <MultiSelect
            label="Mappings"
            description="They run in the order in which you pick them."
            searchable
            data={mappings}
            value={chosen}
            onChange={setChosen}
          />
          <Group justify="flex-end" mt="xs">
            <Button type="submit" loading={create.isPending}>
              Create
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}

export function openNewWorkflowDialog(): void {
  openDialog((close) => <NewWorkflowDialog onClose={close} />);
}
