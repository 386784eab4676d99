import { type TextInputProps, Tooltip } from '@mantine/core';
import type { ReactNode } from 'react';
import { DraftText, useDraft } from './draft.tsx';

interface NameInputProps
  extends Pick<TextInputProps, 'className' | 'styles' | 'autoFocus' | 'variant'> {
  readonly label: string;
  readonly value: string;
  check(name: string): string | undefined;
  onCommit(name: string): void;
}

export function NameInput({ label, value, check, onCommit, ...look }: NameInputProps): ReactNode {
  const draft = useDraft(value, check, onCommit);
  const { problem } = draft;
  return (
    <Tooltip label={problem} opened={problem !== undefined} color="red.9">
      <DraftText
        draft={draft}
        className="quiet-input"
        aria-label={label}
        error={problem !== undefined}
        onFocus={(event) => look.autoFocus && event.target.select()}
        {...look}
      />
    </Tooltip>
  );
}
