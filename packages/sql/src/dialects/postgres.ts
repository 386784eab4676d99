import type { DataType } from '@rowloom/values';
import type { Dialect } from '../dialect.ts';
import { quoteTable, quoteText } from '../quote.ts';
import { comparingRows, STANDARD, textKeysBy } from './standard.ts';
import { standardColumnType, standardValueType } from './standard-types.ts';

function valueType(type: DataType): string {
  return type.kind === 'binary' ? 'BYTEA' : standardValueType(type);
}

export const postgres: Dialect = {
  ...STANDARD,
  name: 'PostgreSQL',
  longestName: 63,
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
};
