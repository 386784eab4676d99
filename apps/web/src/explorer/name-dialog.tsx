import { Autocomplete, Button, Group, Modal, TextInput } from '@mantine/core';
import { type FocusEvent, type ReactNode, useState } from 'react';
import { openDialog } from '../shell/dialogs.tsx';
import { useSubmit } from '../shell/use-submit.ts';

interface Question {
  readonly title: string;
  readonly label: string;
  readonly verb: string;
  readonly hint?: string;
  readonly initial: string;
  readonly choices?: string[];
  onAnswer(text: string): Promise<unknown>;
}

function NameDialog({ question, onClose }: { question: Question; onClose(): void }): ReactNode {
  const [text, setText] = useState(question.initial);
  const { submit, isPending, failure } = useSubmit(() => question.onAnswer(text.trim()), onClose);
  const field = {
    'data-autofocus': true,
    label: question.label,
    description: question.hint,
    error: failure,
    value: text,
    onFocus: (event: FocusEvent<HTMLInputElement>) => event.currentTarget.select(),
  };
  return (
    <Modal opened title={question.title} onClose={onClose}>
      <form onSubmit={submit}>
        {question.choices?.length ? (
          <Autocomplete {...field} data={question.choices} onChange={setText} />
        ) : (
          <TextInput {...field} onChange={(event) => setText(event.target.value)} />
        )}
        <Group justify="flex-end" mt="md" gap="xs">
          <Button variant="default" onClick={onClose}>
            Cancel
          </Button>
          <Button type="submit" loading={isPending}>
            {question.verb}
          </Button>
        </Group>
      </form>
    </Modal>
  );
}

export function askForName(question: Question): void {
  openDialog((close) => <NameDialog question={question} onClose={close} />);
}
