import { NumberInput, Switch, Textarea, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';

export interface FieldProps<Value> {
  readonly label: string;
  readonly description?: string;
  readonly placeholder?: string;
  readonly value: Value | undefined;
  /** What is empty or off is left out of the file. */
  onChange(value: Value | undefined): void;
}

export function Text({
  value = '',
  onChange,
  isCode,
  ...look
}: FieldProps<string> & { isCode?: boolean }): ReactNode {
  const Input = isCode ? CodeArea : TextInput;
  return (
    <Input
      {...look}
      value={value}
      onChange={(event) => onChange(event.target.value || undefined)}
    />
  );
}

const CodeArea = Textarea.withProps({
  autosize: true,
  spellCheck: false,
  classNames: { input: 'mono' },
});

export function Count({
  value,
  onChange,
  ...look
}: FieldProps<number> & { min: number; max: number }): ReactNode {
  const keep = (typed: unknown): void =>
    onChange(
      typeof typed === 'number' && typed >= look.min ? Math.min(typed, look.max) : undefined,
    );
  return (
    <NumberInput
      {...look}
      hideControls
      allowDecimal={false}
      allowNegative={false}
      value={value ?? ''}
      onChange={keep}
    />
  );
}

export function Flag({ value = false, onChange, ...look }: FieldProps<boolean>): ReactNode {
  return (
    <Switch
      {...look}
      checked={value}
      onChange={(event) => onChange(event.target.checked || undefined)}
    />
  );
}
