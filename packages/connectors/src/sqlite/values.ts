import type { Cell, DataType } from '@rowloom/values';

export type Stored = string | number | bigint | Buffer | null;

const FIFTEEN_DIGITS = new Intl.NumberFormat('en-US', {
  useGrouping: false,
  maximumSignificantDigits: 15,
});

export function cellOf(value: Stored, type?: DataType): Cell {
  if (value === null || typeof value === 'string') return value;
  if (typeof value === 'object') return `\\x${value.toString('hex')}`;
  const text = String(value);
  // SQLite holds a decimal as a double. Digits past the 15th are noise, as in 880.0000000000001.
  const isNoisy =
    typeof value === 'number' &&
    type?.kind === 'decimal' &&
    (text.length > 15 || text.includes('e'));
  return isNoisy ? FIFTEEN_DIGITS.format(value) : text;
}

export function csvField(value: Stored, type: DataType | undefined): string {
  if (typeof value === 'string') return `"${value.replaceAll('"', '""')}"`;
  return cellOf(value, type) ?? '';
}

/** How a value in its text form is bound. Text is converted by the column's affinity. */
export function binderOf(type: DataType): (text: string) => Stored {
  switch (type.kind) {
    case 'integer':
    case 'bigint':
    case 'boolean':
      return BigInt;
    case 'double':
      return (text) => Number(text.replace('inf', 'Infinity'));
    case 'decimal':
      // With a fraction, even one of zeros, a long number would go through a double.
      return (text) => text.replace(/^(-?\d{16,})\.0+$/, '$1');
    case 'binary':
      return (text) => Buffer.from(text.slice(2), 'hex');
    default:
      return (text) => text;
  }
}
