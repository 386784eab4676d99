import { Autocomplete, MultiSelect, Select } from '@mantine/core';
import type { ReactNode } from 'react';

const BELOW = ['label', 'input', 'description'] as const;

interface FieldProps<Value> {
  readonly label: string;
  readonly description?: string;
  readonly placeholder?: string;
  readonly required?: boolean;
  readonly columns: readonly string[];
  readonly value: Value | undefined;
  onChange(value: Value | undefined): void;
}

export function OneColumn({ columns, value, onChange, ...look }: FieldProps<string>): ReactNode {
  return (
    <Select
      {...look}
      inputWrapperOrder={[...BELOW]}
      clearable
      searchable
      data={columns}
      value={value ?? null}
      onChange={(column) => onChange(column ?? undefined)}
    />
  );
}

export function SomeColumns(props: FieldProps<string[]>): ReactNode {
  const { columns, value = [], placeholder, required, onChange, ...look } = props;
  return (
    <MultiSelect
      {...look}
      inputWrapperOrder={[...BELOW]}
      withAsterisk={required}
      required={required && value.length === 0}
      placeholder={value.length === 0 ? placeholder : undefined}
      searchable
      data={columns}
      value={value}
      onChange={(chosen) => onChange(chosen.length > 0 ? chosen : undefined)}
    />
  );
}

/** A column of the target, which need not exist yet. */
export function NamedColumn({ columns, value, onChange, ...look }: FieldProps<string>): ReactNode {
  return (
    <Autocomplete
      {...look}
      inputWrapperOrder={[...BELOW]}
      data={columns}
      value={value ?? ''}
      onChange={(text) => onChange(text || undefined)}
    />
  );
}
