import { type DataType, isUndeclaredDecimal } from '@rowloom/values';
import type { Dialect, StoredColumn } from '../dialect.ts';
import { quoteName, quoteText } from '../quote.ts';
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

/** An index that is added later would commit. Long text is indexed by its start, and other types that pass as text not at all. */
function indexOf(key: readonly StoredColumn[]): string {
  const most = Math.floor(KEY_CHARACTERS / key.length);
  const parts = key.flatMap(({ name, type }) => {
    if (type.kind !== 'string') return type.kind === 'binary' ? [] : quoteName(name);
    if (type.length === undefined) return [];
    return (
      quoteName(name) +
      (type.length > Math.min(most, LONGEST_VARCHAR) ? `(${Math.min(most, 200)})` : '')
    );
  });
  return parts.length > 0 ? ` (INDEX (${parts.slice(0, 16).join(', ')}))` : '';
}

/** For MySQL and MariaDB, in a session with ANSI_QUOTES. */
export const mysql: Dialect = {
  ...STANDARD,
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
  createTemporary: (name, { columns, from, key }) =>
    `CREATE TEMPORARY TABLE ${name}${indexOf(key)} ENGINE = InnoDB SELECT ${columns} FROM ${from}`,
  copiesRules: true,
  opensTemporaryOnce: true,
  same: (pairs) =>
    pairs.map(([a, b]) => `CAST(${a} AS BINARY) <=> CAST(${b} AS BINARY)`).join(' AND '),
  keyForms: textKeysBy((column) => `CAST(${column} AS BINARY)`),
  valueType,
  columnType,
};
