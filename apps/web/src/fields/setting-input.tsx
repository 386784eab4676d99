import type { TextInputProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { DraftText, useDraft } from './draft.tsx';

interface Checked<Value> {
  readonly data?: Value;
  readonly error?: { readonly issues: readonly { readonly message: string }[] };
}

interface SettingProps<Value> extends Pick<TextInputProps, 'label' | 'aria-label' | 'placeholder'> {
  readonly rule: { safeParse(given: unknown): Checked<Value> };
  readonly value: Value | undefined;
  /** What typed text stands for, if not for itself. */
  read?(text: string): unknown;
  onCommit(value: Value | undefined): void;
}

/** Takes effect once it is entered, if its rule allows it. Left empty, it is absent. */
export function SettingInput<Value extends string | number>({
  rule,
  value,
  read = String,
  onCommit,
  ...look
}: SettingProps<Value>): ReactNode {
  const parse = (text: string): Checked<Value> =>
    rule.safeParse(text === '' ? undefined : read(text));
  const draft = useDraft(
    String(value ?? ''),
    (typed) => parse(typed).error?.issues[0]?.message,
    (typed) => onCommit(parse(typed).data),
  );
  return <DraftText draft={draft} {...look} />;
}
