import type { Cell, DataType } from '@rowloom/values';
import { binaryText } from '../drivers/cell-text.ts';

export type Stored = string | number | bigint | Buffer | null;

const FIFTEEN_DIGITS = new Intl.NumberFormat('en-US', {
  useGrouping: false,
  maximumSignificantDigits: 15,
});

const ALL_DIGITS = new Intl.NumberFormat('en-US', {
  useGrouping: false,
  maximumSignificantDigits: 21,
});
const NOISE = 4 * Number.EPSILON;

export function cellOf(value: Stored, type?: DataType): Cell {
  if (value === null || typeof value === 'string') return value;
  if (typeof value === 'object') return binaryText(value);
  return typeof value === 'number' && type?.kind === 'decimal'
    ? decimalText(value, type.scale)
    : String(value);
}

/** SQLite holds a decimal as a double, whose last bits may be noise, as in 880.0000000000001. */
function decimalText(value: number, scale: number): string {
  const shortest = String(value);
  const text = shortest.includes('e') ? ALL_DIGITS.format(value) : shortest;
  if (!text.includes('.') || text.length - text.indexOf('.') - 1 <= scale) return text;
  const rounded = FIFTEEN_DIGITS.format(value);
  return Math.abs(Number(rounded) - value) <= Math.abs(value) * NOISE ? rounded : text;
}

/** How a value in its text form is bound, if not as it is. Text is converted by the column's affinity. */
export function binderOf(type: DataType): ((text: string) => Stored) | undefined {
  switch (type.kind) {
    case 'integer':
    case 'bigint':
    case 'boolean':
      return BigInt;
    case 'double':
      return (text) => Number(text.replace('inf', 'Infinity'));
    case 'decimal':
      // With a fraction, even one of zeros, a long number would go through a double.
      return (text) => (text.length < 18 ? text : text.replace(/^(-?\d{16,})\.0+$/, '$1'));
    case 'binary':
      return (text) => Buffer.from(text.slice(2), 'hex');
    default:
      return undefined;
  }
}

/** A declared type that would hold these values. Later ones that do not fit it are bad rows. */
export function declaredTypeFor(values: readonly Stored[]): string | null {
  const kinds = [...new Set(values.filter((value) => value !== null).map((value) => typeof value))]
    .sort()
    .join();
  if (kinds === 'bigint') return 'INTEGER';
  if (kinds === 'object') return 'BLOB';
  return kinds === 'number' || kinds === 'bigint,number' ? 'REAL' : null;
}
