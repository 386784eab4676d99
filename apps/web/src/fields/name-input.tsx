import { TextInput, type TextInputProps, Tooltip } from '@mantine/core';
import type { ReactNode } from 'react';
import { useDraft } from './draft.tsx';

interface NameInputProps
  extends Pick<TextInputProps, 'className' | 'styles' | 'autoFocus' | 'variant'> {
  readonly label: string;
  readonly value: string;
  check(name: string): string | undefined;
  onCommit(name: string): void;
}

export function NameInput({ label, value, check, onCommit, ...look }: NameInputProps): ReactNode {
  const { text, problem, isSettled, setText, finish, onKeyDown } = useDraft(value, check, onCommit);
  return (
    <Tooltip label={problem} opened={problem !== undefined} color="red.9">
      <TextInput
        className="quiet-input"
        aria-label={label}
        spellCheck={false}
        value={text}
        data-settled={isSettled}
        error={problem !== undefined}
        onFocus={(event) => look.autoFocus && event.target.select()}
        onChange={(event) => setText(event.target.value)}
        onBlur={() => finish()}
        onKeyDown={onKeyDown}
        {...look}
      />
    </Tooltip>
  );
}
