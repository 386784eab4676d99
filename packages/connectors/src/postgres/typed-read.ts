import type { Read, ReadColumn } from '@rowloom/compiler';
import { postgres, quoteName, raising } from '@rowloom/sql';

/** @param isStrict the engine that takes the rows has neither infinity nor NaN */
function typedValue(value: string, { type, stored }: ReadColumn, isStrict: boolean): string {
  const name = postgres.valueType(type);
  const unless = (isOdd: string, usual = value): string =>
    `CAST(CASE WHEN ${isOdd} THEN ${raising(value, name)} ELSE ${usual} END AS ${name})`;
  const isBeyond = isStrict
    ? `${value} < DATE '0001-01-01' OR ${value} >= DATE '10000-01-01'`
    : `${value} < DATE '0001-01-01' AND isfinite(${value})`;
  const isZoned = stored.kind === 'timestamp' && stored.zoned;
  switch (type.kind) {
    case 'string':
      return `${textOf(value, stored)} COLLATE "C"`;
    case 'decimal':
      return unless(`${value} = 'NaN'`);
    case 'date':
    case 'timestamp':
      return unless(isBeyond, isZoned ? `${value} AT TIME ZONE 'UTC'` : value);
    case 'double': {
      const single = stored.kind === 'double' && stored.single;
      const wide = single ? `CAST(CAST(${value} AS TEXT) AS ${name})` : value;
      return isStrict ? unless(`${value} = 'NaN'`, wide) : wide;
    }
    default:
      return `CAST(${value} AS ${name})`;
  }
}

/** The text that COPY gives. A cast drops the padding of CHAR, and adds a mask to an address. */
function textOf(value: string, stored: ReadColumn['stored']): string {
  if (stored.kind === 'binary') return `('\\x' || encode(${value}, 'hex'))`;
  if (stored.kind === 'string' && stored.length !== undefined && !stored.padded)
    return `CAST(${value} AS TEXT)`;
  return `CASE WHEN num_nulls(${value}) = 0 THEN concat(${value}) END`;
}

/** The rows of a read, numbered as they come, with the names and types that the plan has for their columns. */
export function typedRead({ ordinal, columns }: Read, query: string, isStrict: boolean): string {
  const values = columns.map(
    (column, at) => `${typedValue(`c${at}`, column, isStrict)} AS ${quoteName(column.name)}`,
  );
  const names = columns.length > 0 ? ` (${columns.map((_, at) => `c${at}`).join(', ')})` : '';
  const all = [`row_number() OVER () AS ${quoteName(ordinal)}`, ...values];
  return `SELECT ${all.join(', ')} FROM (${query}) given${names}`;
}
