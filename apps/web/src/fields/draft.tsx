import { Autocomplete, type AutocompleteProps } from '@mantine/core';
import { type KeyboardEvent, type ReactNode, useState } from 'react';

interface Draft {
  readonly text: string;
  readonly problem?: string;
  /** Nothing has been typed. */
  readonly isSettled?: true;
  setText(text: string): void;
  finish(text?: string): void;
  onKeyDown(event: KeyboardEvent): void;
}

/** Text that takes effect on Enter or on leaving the field, and only if it is acceptable. */
export function useDraft(
  value: string,
  check: (text: string) => string | undefined,
  commit: (text: string) => void,
): Draft {
  const [typed, setTyped] = useState<string>();
  const finish = (text = typed): void => {
    if (text !== undefined && text.trim() !== value && !check(text.trim())) commit(text.trim());
    setTyped(undefined);
  };
  const problem = typed === undefined || typed.trim() === value ? undefined : check(typed.trim());
  return {
    text: typed ?? value,
    problem,
    isSettled: typed === undefined || undefined,
    setText: setTyped,
    finish,
    onKeyDown({ key }) {
      if (key === 'Enter' && !problem) finish();
      if (key === 'Escape') setTyped(undefined);
    },
  };
}

/** A draft with suggestions, which go away once the text is entered. */
export function DraftAutocomplete({
  draft,
  ...look
}: AutocompleteProps & { draft: Draft }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <Autocomplete
      {...look}
      dropdownOpened={isOpen}
      onDropdownOpen={() => setOpen(true)}
      onDropdownClose={() => setOpen(false)}
      value={draft.text}
      data-settled={draft.isSettled}
      onChange={draft.setText}
      onOptionSubmit={draft.finish}
      onBlur={() => draft.finish()}
      onKeyDown={(event) => {
        draft.onKeyDown(event);
        if (event.key === 'Enter' && !draft.problem) setOpen(false);
      }}
    />
  );
}
