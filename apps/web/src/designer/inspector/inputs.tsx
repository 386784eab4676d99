import {
  Autocomplete,
  type AutocompleteProps,
  Button,
  TextInput,
  type TextInputProps,
  Tooltip,
} from '@mantine/core';
import { typeOf } from '@rowloom/mapping';
import { formatType, parseType } from '@rowloom/values';
import { IconPlus } from '@tabler/icons-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { SectionTitle } from '../../shell/parts.tsx';
import { OnlyFor } from '../../team/rights.tsx';

const COMMON_TYPES = [
  'string',
  'string(40)',
  'integer',
  'bigint',
  'decimal(18,2)',
  'double',
  'boolean',
  'date',
  'timestamp',
  'timestamptz',
  'binary',
];

export function Section({
  title,
  actions,
  children,
}: {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="inspector-section" aria-label={title}>
      <SectionTitle title={title}>{actions}</SectionTitle>
      {children}
    </section>
  );
}

interface FoldProps {
  readonly title: string;
  /** It starts open if something in it is set. */
  readonly isSet: boolean;
  readonly children: ReactNode;
}

/** A section that most users have no need of. */
export function Fold({ title, isSet, children }: FoldProps): ReactNode {
  const [isOpen, setOpen] = useState(isSet);
  return (
    <details className="fold" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {isOpen && (
        <section className="inspector-section" aria-label={title}>
          {children}
        </section>
      )}
    </details>
  );
}

export function AddButton({ label, onClick }: { label: string; onClick(): void }): ReactNode {
  return (
    <OnlyFor least="designer">
      <Button
        variant="subtle"
        size="compact-xs"
        leftSection={<IconPlus size={13} />}
        onClick={onClick}
      >
        {label}
      </Button>
    </OnlyFor>
  );
}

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

interface TypeInputProps {
  readonly port: string;
  readonly value: string | undefined;
  /** The type that the port has when none is given. Absent if one must be given. */
  readonly inferred?: string;
  /** Words that it takes beside types. */
  readonly others?: readonly string[];
  onCommit(type: string | undefined): void;
}

export function TypeInput({
  port,
  value = '',
  inferred,
  others = [],
  onCommit,
}: TypeInputProps): ReactNode {
  const check = (text: string): string | undefined =>
    parseType(text) || others.includes(text) || (text === '' && inferred !== undefined)
      ? undefined
      : 'Not a type';
  const draft = useDraft(value, check, (typed) =>
    onCommit(parseType(typed) ? formatType(typeOf(typed)) : typed || undefined),
  );
  return (
    <DraftAutocomplete
      className="quiet-input"
      aria-label={`Type of ${port}`}
      placeholder={inferred}
      spellCheck={false}
      data={[...COMMON_TYPES, ...others]}
      openOnFocus={false}
      filter={({ options }) => options}
      comboboxProps={{ width: 140, keepMounted: false }}
      draft={draft}
      error={draft.problem !== undefined}
    />
  );
}
