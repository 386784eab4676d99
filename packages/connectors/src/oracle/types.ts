import type { ColumnShape } from '@rowloom/mapping';
import { BINARY, BOOLEAN, DOUBLE, FLOATING_DECIMAL, MAX_PRECISION, STRING } from '@rowloom/values';
import { columnOf, decimalOf, nativeTypeOf, passing, timestampOf } from '../drivers/shapes.ts';

const NO_EMPTY = ['no-empty-text'] as const;
const ANY_NUMBER = { type: FLOATING_DECIMAL, enforced: false };

function traitsOf(native: string): Partial<ColumnShape> {
  const { name, size, scale = 0 } = nativeTypeOf(native);
  switch (name) {
    case 'number':
      return size === undefined
        ? ANY_NUMBER
        : { ...decimalOf(size, scale), respelledAs: scale < 0 ? native : undefined };
    case 'float':
      return ANY_NUMBER;
    case 'binary_double':
      return { type: DOUBLE };
    case 'binary_float':
      return { type: { kind: 'double', single: true } };
    case 'boolean':
      return { type: BOOLEAN };
    case 'date':
      return { type: timestampOf(0) };
    case 'timestamp':
      return { type: timestampOf(size ?? 6) };
    case 'timestamp with time zone':
    case 'timestamp with local time zone':
      // It comes with its own offset, which only the plan's reading of text heeds.
      return { type: timestampOf(size ?? 6, true), enforced: false };
    case 'char':
    case 'nchar':
      // Empty text is stored as blanks.
      return { type: { kind: 'string', length: size, padded: true } };
    case 'varchar2':
    case 'nvarchar2':
      return { type: size ? { kind: 'string', length: size } : STRING, limits: NO_EMPTY };
    case 'clob':
    case 'nclob':
    case 'long':
      return { ...passing(), limits: NO_EMPTY };
    case 'raw':
    case 'long raw':
    case 'blob':
      return { type: BINARY, limits: ['no-empty-bytes'] };
    default:
      return passing(native.toLowerCase());
  }
}

export function columnOfType(name: string, native: string): ColumnShape {
  return columnOf(name, traitsOf(native));
}

export interface Sizes {
  /** In characters. */
  readonly length?: number;
  readonly precision?: number;
  readonly scale?: number;
}

/**
 * A type with its sizes. A NUMBER without a scale has -127, and INTEGER has a scale but no precision.
 * A computed one, such as a sum, has 0 for both whatever its places.
 */
export function nativeOf(name: string, { length, precision, scale }: Sizes): string {
  if (name.endsWith('CHAR') || name.endsWith('CHAR2')) return length ? `${name}(${length})` : name;
  if (name !== 'NUMBER' || scale === undefined || scale === -127 || precision === 0) return name;
  return `NUMBER(${precision ?? MAX_PRECISION},${scale})`;
}
