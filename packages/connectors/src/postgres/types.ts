import type { ColumnShape, StorageLimit } from '@rowloom/mapping';
import {
  BIGINT,
  BINARY,
  BOOLEAN,
  DATE,
  type DataType,
  DOUBLE,
  FLOATING_DECIMAL,
  INTEGER,
  STRING,
} from '@rowloom/values';
import { columnOf, decimalOf, SMALLINT } from '../drivers/shapes.ts';

/** The modifier of a length or a precision counts the 4 bytes of a value's header too. */
const HEADER = 4;

function sizedString(modifier: number, padded: boolean): DataType {
  if (modifier < HEADER) return STRING;
  return { kind: 'string', length: modifier - HEADER, ...(padded && { padded }) };
}

const NUMERIC = 1700;

/** The scale is a signed number of 11 bits. */
function digitsOf(modifier: number): { precision: number; scale: number } {
  return { precision: (modifier - HEADER) >> 16, scale: ((modifier - HEADER) << 21) >> 21 };
}

function numeric(modifier: number): Partial<ColumnShape> {
  if (modifier < HEADER) return { type: FLOATING_DECIMAL, enforced: false };
  const { precision, scale } = digitsOf(modifier);
  return decimalOf(precision, scale);
}

export function roundsWholeDigits(oid: number, modifier: number): boolean {
  return oid === NUMERIC && modifier >= HEADER && digitsOf(modifier).scale < 0;
}

function timestamp(modifier: number, zoned: boolean): DataType {
  return { kind: 'timestamp', precision: modifier < 0 ? 6 : modifier, zoned };
}

const TYPES_BY_OID: Record<number, (modifier: number) => DataType> = {
  16: () => BOOLEAN,
  17: () => BINARY,
  20: () => BIGINT,
  21: () => SMALLINT,
  23: () => INTEGER,
  25: () => STRING,
  700: () => ({ kind: 'double', single: true }),
  701: () => DOUBLE,
  1042: (modifier) => sizedString(modifier, true),
  1043: (modifier) => sizedString(modifier, false),
  1082: () => DATE,
  1114: (modifier) => timestamp(modifier, false),
  1184: (modifier) => timestamp(modifier, true),
};

/** A type that Rowloom does not have, such as uuid or json, passes through as its text. */
export function columnOfType(name: string, oid: number, modifier: number): ColumnShape {
  if (oid === NUMERIC) return columnOf(name, numeric(modifier));
  const known = TYPES_BY_OID[oid]?.(modifier);
  const type = known ?? STRING;
  const searchable = known !== undefined && type.kind !== 'boolean' && type.kind !== 'double';
  return columnOf(name, { type, searchable, limits: limitsOf(type) });
}

export function limitsOf(type: DataType): StorageLimit[] {
  return type.kind === 'string' ? ['no-nul-character'] : [];
}
