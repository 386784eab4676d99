import {
  Autocomplete,
  type AutocompleteProps,
  NumberInput,
  type NumberInputProps,
  TextInput,
} from '@mantine/core';
import { type ComponentProps, type KeyboardEvent, type ReactNode, useState } from 'react';
import { may } from '../team/rights.tsx';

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

interface Binding extends Pick<Draft, 'onKeyDown'> {
  readonly value: string;
  readonly readOnly: boolean;
  /** Lets Ctrl+Z in the field undo the document's last edit. */
  readonly 'data-settled'?: true;
  onBlur(): void;
}

function bindingOf({ text, isSettled, finish, onKeyDown }: Draft): Binding {
  return {
    value: text,
    readOnly: !may('designer'),
    'data-settled': isSettled,
    onBlur: () => finish(),
    onKeyDown,
  };
}

export function DraftText({
  draft,
  ...look
}: ComponentProps<typeof TextInput> & { draft: Draft }): ReactNode {
  return (
    <TextInput
      spellCheck={false}
      error={draft.problem}
      {...look}
      {...bindingOf(draft)}
      onChange={(event) => draft.setText(event.target.value)}
    />
  );
}

/** For a whole number. */
export function DraftNumber({ draft, ...look }: NumberInputProps & { draft: Draft }): ReactNode {
  return (
    <NumberInput
      hideControls
      allowDecimal={false}
      error={draft.problem}
      {...look}
      {...bindingOf(draft)}
      onChange={(typed) => draft.setText(String(typed))}
    />
  );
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
      {...bindingOf(draft)}
      onChange={draft.setText}
      onOptionSubmit={draft.finish}
      onKeyDown={(event) => {
        draft.onKeyDown(event);
        if (event.key === 'Enter' && !draft.problem) setOpen(false);
      }}
    />
  );
}
