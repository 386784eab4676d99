import { Alert, Button, Group, Modal, Stack, TextInput } from '@mantine/core';
import { itemNameSchema, nameProblem } from '@rowloom/mapping';
import { type MouseEvent, type ReactNode, useState } from 'react';
import { useSubmit } from './use-submit.ts';

interface FormDialogProps {
  readonly title: string;
  readonly verb: string;
  /** The name of what is edited. Without one, the dialog asks for a name that is none of `taken`. */
  readonly fixedName?: string;
  /** Stands until the user types a name. */
  readonly proposedName?: string;
  readonly taken: readonly string[];
  readonly children: ReactNode;
  /** A button at the start of the last row. */
  readonly extra?: ReactNode | ((name: string) => ReactNode);
  onSubmit(name: string): Promise<void>;
  onClose(): void;
}

/** Has the browser say what the form of a button still lacks. */
export function isFilledIn({ currentTarget }: MouseEvent<HTMLButtonElement>): boolean {
  return currentTarget.form?.reportValidity() ?? true;
}

/** A dialog that saves one of the project's files, and stays open with the reason if it cannot. */
export function FormDialog({
  title,
  verb,
  fixedName,
  proposedName,
  taken,
  children,
  extra,
  onSubmit,
  onClose,
}: FormDialogProps): ReactNode {
  const [typed, setName] = useState(fixedName);
  const name = typed ?? proposedName ?? '';
  const problem = fixedName || name === '' ? undefined : nameProblem(itemNameSchema, name, taken);
  const { submit, isPending, failure } = useSubmit(() => onSubmit(name), onClose);
  return (
    <Modal opened title={title} size={500} onClose={onClose} closeOnClickOutside={false}>
      <form onSubmit={(event) => (problem ? event.preventDefault() : submit(event))}>
        <Stack gap="xs">
          {!fixedName && (
            <TextInput
              label="Name"
              required
              data-autofocus
              error={problem}
              value={name}
              onChange={(event) => setName(event.target.value)}
            />
          )}
          {children}
          {failure && (
            <Alert color="red" p="xs">
              {failure}
            </Alert>
          )}
          <Group mt="xs" gap="xs">
            {typeof extra === 'function' ? extra(name) : extra}
            <Button variant="default" ml="auto" onClick={onClose}>
              Cancel
            </Button>
            <Button type="submit" loading={isPending}>
              {verb}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
