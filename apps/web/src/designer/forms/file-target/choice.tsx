import { Select } from '@mantine/core';
import type { ReactNode } from 'react';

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
