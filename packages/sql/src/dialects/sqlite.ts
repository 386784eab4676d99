import type { DataType } from '@rowloom/values';
import type { Dialect } from '../dialect.ts';
import { STANDARD_FUNCTIONS } from '../functions.ts';
import { quoteText } from '../quote.ts';
import { comparingRows, STANDARD, updateFrom } from './standard.ts';
import { standardColumnType, standardValueType } from './standard-types.ts';

/** A column of numeric affinity keeps this many digits of a number that has a fraction. */
const REAL_DIGITS = 15;

function columnType(type: DataType): string {
  const name = standardColumnType(type);
  if (type.kind !== 'decimal' || type.precision <= REAL_DIGITS) return name;
  // A type whose name contains TEXT has text affinity, which keeps every digit.
  return name.replace(/^[A-Z]+/, 'DECIMAL_TEXT');
}

/** A time in any ISO spelling, as Rowloom writes it. `datetime` drops the fraction, and wants a colon in an offset. */
function respelledTime(column: string, zoned: boolean): string {
  const endsIn = (digits: number): string => `${column} GLOB '*:*[+-]${'[0-9]'.repeat(digits)}'`;
  const readable = `CASE WHEN ${endsIn(2)} THEN ${column} || ':00'
    WHEN ${endsIn(4)} THEN substr(${column}, 1, length(${column}) - 2) || ':' || substr(${column}, -2) ELSE ${column} END`;
  const digits = `substr(printf('%.6f', CAST('0' || substr(${column}, 20, 7) AS REAL)), 2)`;
  const fraction = `CASE substr(${column}, 20, 1) WHEN '.' THEN rtrim(rtrim(${digits}, '0'), '.') ELSE '' END`;
  return `coalesce(datetime(${readable}) || ${fraction}${zoned ? " || '+00:00'" : ''}, ${column})`;
}

function withoutTrailingZeros(column: string): string {
  return `CASE WHEN typeof(${column}) = 'text' AND instr(${column}, '.') THEN rtrim(rtrim(${column}, '0'), '.') ELSE ${column} END`;
}

/**
 * Without statistics, SQLite would use an index on part of the key, and read that part's rows once for
 * each staged row. So unless the whole key is indexed, no form is a plain column, and the table is read once.
 */
function keyForms(
  stored: string,
  staged: string,
  type: DataType,
  indexed: boolean,
): (readonly [string, string])[] {
  // BINARY undoes NOCASE and RTRIM.
  if (indexed)
    return [
      [stored, staged],
      [`${stored} COLLATE BINARY`, staged],
    ];
  switch (type.kind) {
    case 'timestamp':
      return [[respelledTime(stored, type.zoned), staged]];
    case 'date':
      return [[`coalesce(date(${stored}), ${stored})`, staged]];
    case 'decimal':
      return [[withoutTrailingZeros(stored), withoutTrailingZeros(staged)]];
    case 'string':
      return [[`CAST(${stored} AS TEXT) COLLATE BINARY`, `CAST(${staged} AS TEXT)`]];
    default:
      return [[`+${stored}`, staged]];
  }
}

/** By halves, since an expression may be only 1,000 deep. */
function joined(texts: readonly string[]): string {
  if (texts.length < 2) return texts.join();
  const half = Math.ceil(texts.length / 2);
  return `(${joined(texts.slice(0, half))} || ',' || ${joined(texts.slice(half))})`;
}

export const sqlite: Dialect = {
  ...STANDARD,
  indexStarts: ({
    name,
  }) => `WITH own AS (SELECT name FROM sqlite_schema WHERE type = 'table' AND name = ${quoteText(name)})
    SELECT NULL FROM own UNION ALL SELECT c.name FROM own, pragma_table_info(own.name) c WHERE c.pk = 1
    UNION ALL SELECT c.name FROM own, pragma_index_list(own.name) i, pragma_index_info(i.name) c WHERE c.seqno = 0`,
  name: 'SQLite',
  // A time is text in any spelling. The day lets an index find it whatever its offset, and what is no
  // ISO date is kept, so that it is reported: most of that sorts before the year 1300.
  // Within a further OR, the index is used only if no OR lies under an AND.
  functions: {
    ...STANDARD_FUNCTIONS,
    timeFrom:
      "($1 >= coalesce(date($2, '-1 day'), '') AND coalesce(julianday($1) > julianday($2) - 1e-5, 1) OR $1 < '13-')",
    timeUpTo: '(coalesce(julianday($1) < julianday($2) + 1e-5, 1))',
  },
  // OR ABORT overrides a table's own ON CONFLICT clause, which would drop or replace rows unseen.
  update: updateFrom('UPDATE OR ABORT'),
  insert: (table, columns) => `INSERT OR ABORT INTO ${table} (${columns})`,
  ...comparingRows({
    handle: ['_rowid_'],
    image: (columns) => joined(columns.map((column) => `quote(${column})`)),
  }),
  // A cast to DATE or TIMESTAMP would be numeric, and keep only the year.
  valueType: (type) =>
    type.kind === 'date' || type.kind === 'timestamp' ? 'TEXT' : standardValueType(type),
  columnType,
  keyForms,
};
