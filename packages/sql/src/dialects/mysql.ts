import { type DataType, isUndeclaredDecimal } from '@rowloom/values';
import type { Dialect } from '../dialect.ts';
import { quoteText } from '../quote.ts';
import { assignments, deleteByAlias, STANDARD, textKeysBy } from './standard.ts';
import { standardColumnType } from './standard-types.ts';

/** An index has 3,072 bytes, and a character may take four. This leaves room for columns of other types. */
const KEY_CHARACTERS = 700;
/** The VARCHARs of a table share 65,535 bytes. */
const LONGEST_VARCHAR = 255;
const MOST_SCALE = 30;

function stringType(type: Extract<DataType, { kind: 'string' }>, keyWidth: number): string {
  const most = keyWidth > 0 ? Math.floor(KEY_CHARACTERS / keyWidth) : LONGEST_VARCHAR;
  const length = type.length ?? Number.POSITIVE_INFINITY;
  if (length <= Math.min(most, LONGEST_VARCHAR)) return standardColumnType(type);
  return keyWidth > 0 ? `VARCHAR(${Math.min(length, most)})` : 'LONGTEXT';
}

/** A comment keeps what a type cannot say. TIMESTAMP would end in 2038. */
function columnType(type: DataType, keyWidth: number): string {
  switch (type.kind) {
    case 'string':
      return stringType(type, keyWidth);
    case 'decimal':
      return isUndeclaredDecimal(type) ? 'DECIMAL(65,30)' : valueType(type);
    case 'double':
      return type.single ? 'FLOAT' : 'DOUBLE';
    case 'boolean':
      return "TINYINT(1) COMMENT 'boolean'";
    case 'timestamp':
      return `DATETIME(${type.precision})${type.zoned ? " COMMENT 'UTC'" : ''}`;
    case 'binary':
      return keyWidth > 0 ? `VARBINARY(${Math.floor(KEY_CHARACTERS / keyWidth)})` : 'LONGBLOB';
    default:
      return standardColumnType(type);
  }
}

function valueType(type: DataType): string {
  if (type.kind === 'decimal')
    return `DECIMAL(${type.precision},${Math.min(type.scale, MOST_SCALE)})`;
  const names = {
    string: 'CHAR',
    timestamp: 'DATETIME(6)',
    date: 'DATE',
    double: 'DOUBLE',
    binary: 'BINARY',
  };
  return { ...names, integer: 'SIGNED', bigint: 'SIGNED', boolean: 'SIGNED' }[type.kind];
}

/** For MySQL and MariaDB, in a session with ANSI_QUOTES. */
export const mysql: Dialect = {
  ...STANDARD,
  indexStarts({ schema, name }) {
    const isOwn = `table_schema = ${schema === undefined ? 'DATABASE()' : this.text(schema)} AND table_name = ${this.text(name)}`;
    return `SELECT column_name FROM information_schema.statistics WHERE ${isOwn} AND seq_in_index = 1
      UNION ALL SELECT NULL FROM information_schema.tables WHERE ${isOwn} AND table_type = 'BASE TABLE'`;
  },
  name: 'MySQL',
  text: (value) => quoteText(value.replaceAll('\\', '\\\\').replaceAll('\0', '\\0')),
  keepsOrder: 'LIMIT 18446744073709551615',
  lacksNullOrder: true,
  lacksLeadFrame: true,
  lacksReturning: true,
  update: ({ table, source, condition }, sets) =>
    `UPDATE ${table} t, ${source} SET ${assignments(sets, 't.')} WHERE ${condition}`,
  deleteJoined: deleteByAlias,
  commitsDefinitions: true,
  createTemporary: (name, { columns, from }) =>
    `CREATE TEMPORARY TABLE ${name} ENGINE = InnoDB SELECT ${columns} FROM ${from}`,
  copiesRules: true,
  opensTemporaryOnce: true,
  same: (pairs) =>
    pairs.map(([a, b]) => `CAST(${a} AS BINARY) <=> CAST(${b} AS BINARY)`).join(' AND '),
  keyForms: textKeysBy((column) => `CAST(${column} AS BINARY)`),
  valueType,
  columnType,
};
