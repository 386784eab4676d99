import type { DataType } from '@rowloom/values';
import { type Dialect, STANDARD_FUNCTIONS } from '../dialect.ts';
import { standardColumnType, standardValueType } from './standard-types.ts';

/** A column of numeric affinity keeps this many digits of a number that has a fraction. */
const REAL_DIGITS = 15;

function columnType(type: DataType): string {
  const name = standardColumnType(type);
  if (type.kind !== 'decimal' || type.precision <= REAL_DIGITS) return name;
  // A type whose name contains TEXT has text affinity, which keeps every digit.
  return name.replace(/^[A-Z]+/, 'DECIMAL_TEXT');
}

export const sqlite: Dialect = {
  name: 'SQLite',
  functions: STANDARD_FUNCTIONS,
  update: 'UPDATE OR ABORT',
  // A cast to DATE or TIMESTAMP would be numeric, and keep only the year.
  valueType: (type) =>
    type.kind === 'date' || type.kind === 'timestamp' ? 'TEXT' : standardValueType(type),
  columnType,
  tryCast: () => undefined,
};
