import { Select } from '@mantine/core';
import { DATE_ORDERS, DECIMAL_MARKS, type FileFormat } from '@rowloom/mapping';
import type { ReactNode } from 'react';

interface ChoiceProps<Value extends string> {
  readonly label: string;
  readonly values: readonly Value[];
  readonly labels?: Readonly<Partial<Record<Value, string>>>;
  readonly value: Value | undefined;
  onChange(value: Value | undefined): void;
}

/** A setting that each file decides for itself, unless one value is chosen. */
export function OpenChoice<Value extends string>({
  label,
  values,
  labels,
  value,
  onChange,
}: ChoiceProps<Value>): ReactNode {
  return (
    <Select
      label={label}
      placeholder="As the file shows"
      clearable
      clearButtonProps={{ 'aria-label': `Clear: ${label}` }}
      data={values.map((one) => ({ value: one, label: labels?.[one] ?? one }))}
      value={value ?? null}
      onChange={(chosen) => onChange(values.find((one) => one === chosen))}
    />
  );
}

export interface FormatProps {
  readonly format: Partial<FileFormat>;
  onChange(changed: Partial<FileFormat>): void;
}

/** What decides the values that could be read in two ways. */
export function SpellingChoices({ format, onChange }: FormatProps): ReactNode {
  return (
    <>
      <OpenChoice
        label="Decimal mark"
        values={DECIMAL_MARKS}
        labels={{ '.': 'Point: 1,234.5', ',': 'Comma: 1.234,5' }}
        value={format.decimal}
        onChange={(decimal) => onChange({ decimal })}
      />
      <OpenChoice
        label="Date order"
        values={DATE_ORDERS}
        labels={{ dmy: 'Day first', mdy: 'Month first' }}
        value={format.dateOrder}
        onChange={(dateOrder) => onChange({ dateOrder })}
      />
    </>
  );
}
