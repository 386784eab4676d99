import { typeOf } from '@rowloom/mapping';
import { formatType, parseType } from '@rowloom/values';
import type { ReactNode } from 'react';
import { DraftAutocomplete, useDraft } from './draft.tsx';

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
