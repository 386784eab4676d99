import { Autocomplete, Button, Group, Modal, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type FocusEvent, type FormEvent, type ReactNode, useState } from 'react';
import { describeError, refreshAll } from '../api.ts';
import { openDialog } from '../shell/dialogs.tsx';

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
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => question.onAnswer(text.trim()),
    onError() {},
    onSuccess() {
      onClose();
      void refreshAll();
    },
  });
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    mutate();
  };
  const field = {
    'data-autofocus': true,
    label: question.label,
    description: question.hint,
    error: error && describeError(error),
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
