export interface StringType {
  readonly kind: 'string';
  /** In characters. Absent when there is no limit. */
  readonly length?: number;
  /** CHAR: trailing blanks are padding and no part of the value. */
  readonly padded?: boolean;
  /** Empty text becomes NULL, as in Oracle. */
  readonly nonEmpty?: boolean;
}

export interface DecimalType {
  readonly kind: 'decimal';
  readonly precision: number;
  readonly scale: number;
  /** Nobody declared the scale, so trailing zeros are not written. */
  readonly floating?: boolean;
}

export interface TimestampType {
  readonly kind: 'timestamp';
  /** Digits after the second, 0 to 6. */
  readonly precision: number;
  /** An instant, held in UTC. */
  readonly zoned: boolean;
}

export type DataType =
  | StringType
  | { readonly kind: 'integer'; readonly small?: boolean }
  | { readonly kind: 'bigint' }
  | DecimalType
  | { readonly kind: 'double'; readonly single?: boolean }
  | { readonly kind: 'boolean' }
  | { readonly kind: 'date' }
  | TimestampType
  | { readonly kind: 'binary' };

export type TypeKind = DataType['kind'];

/** A value in its exact text form, or NULL. */
export type Cell = string | null;

export const MAX_PRECISION = 38;

export const STRING: StringType = { kind: 'string' };
export const NON_EMPTY: StringType = { kind: 'string', nonEmpty: true };
export const INTEGER: DataType = { kind: 'integer' };
export const BIGINT: DataType = { kind: 'bigint' };
export const DOUBLE: DataType = { kind: 'double' };
export const BOOLEAN: DataType = { kind: 'boolean' };
export const DATE: DataType = { kind: 'date' };
export const TIMESTAMP: TimestampType = { kind: 'timestamp', precision: 6, zoned: false };
export const BINARY: DataType = { kind: 'binary' };

export function decimal(precision: number, scale: number): DecimalType {
  return { kind: 'decimal', precision, scale };
}

/** The type of a NUMERIC column that declares neither precision nor scale. */
export const FLOATING_DECIMAL: DecimalType = { ...decimal(MAX_PRECISION, 10), floating: true };
