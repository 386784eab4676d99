import type { ColumnShape, StorageLimit } from '@rowloom/mapping';
import {
  BIGINT,
  BINARY,
  BOOLEAN,
  DATE,
  type DataType,
  DOUBLE,
  decimal,
  INTEGER,
  STRING,
} from '@rowloom/values';
import type { FieldPacket } from 'mysql2';
import {
  columnOf,
  decimalOf,
  nativeTypeOf,
  passing,
  SMALLINT,
  timestampOf,
} from '../drivers/shapes.ts';

/** With a sign, and without. TINYINT(1) is a number like any other. */
const WHOLE: Readonly<Record<string, readonly [DataType, DataType]>> = {
  tinyint: [SMALLINT, SMALLINT],
  smallint: [SMALLINT, INTEGER],
  year: [SMALLINT, SMALLINT],
  mediumint: [INTEGER, INTEGER],
  int: [INTEGER, BIGINT],
  integer: [INTEGER, BIGINT],
  bigint: [BIGINT, decimal(20, 0)],
};

const BYTES = /blob|binary|^bit$|geom|point|linestring|polygon|vector/;

function choicesOf(native: string): string[] | undefined {
  const all = [...native.matchAll(/'((?:[^']|'')*)'/g)].map(([, text = '']) =>
    text.replaceAll("''", "'"),
  );
  // The catalogue escapes some characters, and has a question mark for others.
  return all.some((text) => /[\\?]/.test(text)) ? undefined : all;
}

/** Digits that are not one of its values would pick values by their places. */
function limitsOfChoice(native: string): StorageLimit[] {
  return /'\d+'/.test(native) ? [] : ['digits-pick-values'];
}

function traitsOf(native: string, comment: string): Partial<ColumnShape> {
  const { name: whole, size, scale } = nativeTypeOf(native);
  const [name = ''] = whole.split(' ');
  const [signed, unsigned] = WHOLE[name] ?? [];
  if (size === 1 && (name === 'bit' || (name === 'tinyint' && comment === 'boolean')))
    return { type: BOOLEAN, enforced: name === 'bit' };
  if (signed) return { type: whole.includes('unsigned') ? unsigned : signed };
  if (BYTES.test(name))
    return { type: BINARY, respelledAs: /^(?:binary|bit)$/.test(name) ? native : undefined };
  switch (name) {
    case 'decimal':
      return decimalOf(size ?? 10, scale ?? 0);
    case 'float':
    case 'double': {
      const type: DataType = name === 'float' ? { kind: 'double', single: true } : DOUBLE;
      return {
        type,
        limits: ['no-infinity'],
        respelledAs: scale === undefined ? undefined : native,
      };
    }
    case 'date':
      return { type: DATE };
    case 'datetime':
    case 'timestamp':
      return { type: timestampOf(size ?? 0, name === 'timestamp' || comment === 'UTC') };
    case 'char':
    case 'varchar':
      return {
        type: size
          ? { kind: 'string', length: size, ...(name === 'char' && { padded: true }) }
          : STRING,
      };
    case 'enum':
      return { ...passing(), choices: choicesOf(native), limits: limitsOfChoice(native) };
    case 'set':
      return { ...passing(native), limits: limitsOfChoice(native) };
    default:
      return name.endsWith('text') ? { type: STRING } : passing(native);
  }
}

/** @param charset a column in a lesser one than utf8mb4 cannot be compared with all texts */
export function columnOfType(
  name: string,
  native: string,
  comment = '',
  charset: string | null = null,
): ColumnShape {
  const column = columnOf(name, traitsOf(native, comment));
  return charset === null || charset === 'utf8mb4' ? column : { ...column, searchable: false };
}

const BINARY_CHARSET = 63;
const UNSIGNED_FLAG = 32;
/** The result has four bytes for each character. */
const CHARACTER_BYTES = 4;

/** By the codes of the protocol. */
const NAMES: Readonly<Record<number, string>> = {
  1: 'tinyint',
  2: 'smallint',
  3: 'int',
  4: 'float',
  5: 'double',
  7: 'timestamp',
  8: 'bigint',
  9: 'mediumint',
  10: 'date',
  11: 'time',
  12: 'datetime',
  13: 'year',
  16: 'bit',
  242: 'vector',
  245: 'json',
  246: 'decimal',
  255: 'geometry',
};

/** The type of a column of a result, as a table would declare it. */
export function nativeOfField(field: FieldPacket): string {
  const { columnType = 0, columnLength = 0, decimals, characterSet, flags } = field;
  const name = NAMES[columnType];
  const isUnsigned = (Number(flags) & UNSIGNED_FLAG) !== 0;
  if (name === 'decimal')
    return `decimal(${columnLength - Number(!isUnsigned) - Number(decimals > 0)},${decimals})`;
  if (name === 'bit') return `bit(${columnLength})`;
  if (name?.includes('time')) return decimals > 0 ? `${name}(${Math.min(decimals, 6)})` : name;
  if (name) return isUnsigned && name.endsWith('int') ? `${name} unsigned` : name;
  if (field.extendedTypeName) return field.extendedTypeName;
  if (characterSet === BINARY_CHARSET) return columnType === 6 ? 'text' : 'blob';
  return columnType === 253 ? `varchar(${Math.floor(columnLength / CHARACTER_BYTES)})` : 'text';
}
