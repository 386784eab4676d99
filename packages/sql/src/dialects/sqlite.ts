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

/** A time in any ISO spelling, as Rowloom writes it. `datetime` alone would drop the fraction. */
function respelled(column: string, zoned: boolean): string {
  const digits = `substr(printf('%.6f', CAST('0' || substr(${column}, 20, 7) AS REAL)), 2)`;
  const fraction = `CASE substr(${column}, 20, 1) WHEN '.' THEN rtrim(rtrim(${digits}, '0'), '.') ELSE '' END`;
  return `coalesce(datetime(${column}) || ${fraction}${zoned ? " || '+00:00'" : ''}, ${column})`;
}

function keyForms(stored: string, staged: string, type: DataType): (readonly [string, string])[] {
  if (type.kind === 'timestamp') return [[respelled(stored, type.zoned), staged]];
  if (type.kind === 'date') return [[`coalesce(date(${stored}), ${stored})`, staged]];
  if (type.kind !== 'string') return [[stored, staged]];
  // The plain pair lets an index find the rows. The second undoes NOCASE and RTRIM.
  return [
    [stored, staged],
    [`${stored} COLLATE BINARY`, `${staged} COLLATE BINARY`],
  ];
}

export const sqlite: Dialect = {
  name: 'SQLite',
  functions: STANDARD_FUNCTIONS,
  update: 'UPDATE OR ABORT',
  // A cast to DATE or TIMESTAMP would be numeric, and keep only the year.
  valueType: (type) =>
    type.kind === 'date' || type.kind === 'timestamp' ? 'TEXT' : standardValueType(type),
  columnType,
  keyForms,
  tryCast: () => undefined,
};
