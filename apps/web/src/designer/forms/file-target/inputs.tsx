import { Select, TextInput, type TextInputProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { useDraft } from '../../inspector/inputs.tsx';

interface ChoiceProps<Value extends string> {
  readonly label: string;
  readonly choices: readonly (readonly [value: Value, label: string])[];
  readonly value: Value | undefined;
  /** Gets nothing for the first, which is the usual one and is not saved. */
  onChange(value: Value | undefined): void;
}

export function Choice<Value extends string>({
  label,
  choices,
  value,
  onChange,
}: ChoiceProps<Value>): ReactNode {
  const isListed = value === undefined || choices.some(([one]) => one === value);
  const all = isListed ? choices : [...choices, [value, value] as const];
  return (
    <Select
      label={label}
      data={all.map(([, text], at) => ({ value: String(at), label: text }))}
      value={String(
        Math.max(
          0,
          all.findIndex(([one]) => one === value),
        ),
      )}
      onChange={(at) => at && onChange(at === '0' ? undefined : all[Number(at)]?.[0])}
    />
  );
}

interface Parsed<Value> {
  readonly data?: Value;
  readonly error?: { readonly issues: readonly { readonly message: string }[] };
}

interface SettingProps<Value> extends Omit<TextInputProps, 'value' | 'onChange'> {
  readonly schema: { safeParse(given: unknown): Parsed<Value> };
  readonly isNumber?: boolean;
  readonly value: Value | undefined;
  onChange(value: Value | undefined): void;
}

/** A setting that is typed. It takes effect once it fits its schema, and is left out when it is empty. */
export function Setting<Value>({
  schema,
  isNumber,
  value,
  onChange,
  ...look
}: SettingProps<Value>): ReactNode {
  const parsed = (text: string): Parsed<Value> =>
    schema.safeParse(text === '' ? undefined : isNumber ? Number(text) : text);
  const draft = useDraft(
    String(value ?? ''),
    (text) => parsed(text).error?.issues[0]?.message,
    (text) => onChange(parsed(text).data),
  );
  return (
    <TextInput
      {...look}
      spellCheck={false}
      value={draft.text}
      data-settled={draft.isSettled}
      error={draft.problem}
      onChange={(event) => draft.setText(event.target.value)}
      onBlur={() => draft.finish()}
      onKeyDown={draft.onKeyDown}
    />
  );
}
