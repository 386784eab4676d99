import { asDecimal, type DataType, familyOf, wholeDigits } from '@rowloom/values';
import type { Dialect } from '../dialect.ts';
import { STANDARD_FUNCTIONS } from '../functions.ts';
import { quoteTable, quoteText } from '../quote.ts';
import { comparingRows, STANDARD, textKeysBy } from './standard.ts';
import { standardColumnType, standardValueType } from './standard-types.ts';

function valueType(type: DataType): string {
  return type.kind === 'binary' ? 'BYTEA' : standardValueType(type);
}

function isExactNumber(type: DataType): boolean {
  return familyOf(type) === 'number' && type.kind !== 'double';
}

function rangeTest(number: string, type: DataType): string {
  if (type.kind === 'decimal') return `abs(${number}) < 1e${wholeDigits(type)}`;
  const limit = 2n ** (type.kind === 'bigint' ? 63n : 31n);
  return `${number} BETWEEN ${-limit} AND ${limit - 1n}`;
}

export const postgres: Dialect = {
  ...STANDARD,
  name: 'PostgreSQL',
  longestName: 63,
  functions: {
    ...STANDARD_FUNCTIONS,
    addInterval: "($1 + $2 * INTERVAL '1 month' + $3 * INTERVAL '1 microsecond')",
    cutTimestamp: "date_bin($2 * INTERVAL '1 microsecond', $1, TIMESTAMP '2000-01-01')",
    hasNul: 'false',
    regexMatches: "($1 ~ ('^(?:' || $2 || ')$'))",
    regexReplace: 'regexp_replace($1, $2, $3)',
    toHex: "encode($1, 'hex')",
  },
  insert: (table, columns) => `INSERT INTO ${table} (${columns}) OVERRIDING SYSTEM VALUE`,
  noting: (update, columns, into) =>
    `WITH changed AS (${update} RETURNING ${columns.map((name) => `t.${name}`).join(', ')})
    INSERT INTO ${into} (${columns.join(', ')}) SELECT * FROM changed`,
  ...comparingRows({
    handle: ['tableoid', 'ctid'],
    image: (columns) => `CAST(ROW(${columns.join(', ')}) AS TEXT) COLLATE "C"`,
  }),
  // It finds a free name itself.
  indexNamed: () => '',
  indexStarts: (
    table,
  ) => `SELECT a.attname FROM pg_class c LEFT JOIN pg_index i ON i.indrelid = c.oid AND i.indisvalid
    LEFT JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = i.indkey[0]
    WHERE c.oid = to_regclass(${quoteText(quoteTable(table))}) AND c.relkind IN ('r', 'm')`,
  // The cast undoes citext.
  keyForms: textKeysBy((column) => `CAST(${column} AS TEXT) COLLATE "C"`),
  valueType,
  columnType: (type) => (type.kind === 'binary' ? 'BYTEA' : standardColumnType(type)),
  // Before version 16 there is no way to ask whether text would convert.
  tryCast(operand, from, to) {
    if (!isExactNumber(from) || !isExactNumber(to)) return undefined;
    const rounded = `round(CAST(${operand} AS NUMERIC), ${asDecimal(to).scale})`;
    return `CAST(CASE WHEN ${rangeTest(rounded, to)} THEN ${rounded} END AS ${valueType(to)})`;
  },
};
