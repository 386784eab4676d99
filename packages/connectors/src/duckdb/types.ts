import type { ColumnShape } from '@rowloom/mapping';
import {
  BIGINT,
  BINARY,
  BOOLEAN,
  DATE,
  type DataType,
  DOUBLE,
  decimal,
  INTEGER,
  MAX_PRECISION,
  STRING,
} from '@rowloom/values';
import { columnOf, passing, SMALLINT, timestampOf } from '../drivers/shapes.ts';

const TYPES = new Map<string, DataType>(
  Object.entries({
    BOOLEAN,
    TINYINT: SMALLINT,
    UTINYINT: SMALLINT,
    SMALLINT,
    USMALLINT: INTEGER,
    INTEGER,
    UINTEGER: BIGINT,
    BIGINT,
    UBIGINT: decimal(20, 0),
    FLOAT: { kind: 'double', single: true },
    DOUBLE,
    DATE,
    TIMESTAMP_S: timestampOf(0),
    TIMESTAMP_MS: timestampOf(3),
    TIMESTAMP: timestampOf(6),
    TIMESTAMP_NS: timestampOf(6),
    'TIMESTAMP WITH TIME ZONE': timestampOf(6, true),
    BLOB: BINARY,
    VARCHAR: STRING,
  }),
);

function traitsOf(native: string): Partial<ColumnShape> {
  const [, precision, scale] = /^DECIMAL\((\d+),(\d+)\)$/.exec(native) ?? [];
  if (precision) return { type: decimal(Number(precision), Number(scale)) };
  if (/^(?:U?HUGEINT|BIGNUM)$/.test(native))
    return { type: decimal(MAX_PRECISION, 0), enforced: false };
  const type = TYPES.get(native);
  if (type)
    return native === 'TIMESTAMP_NS' ? { type, holdsTimes: false, enforced: false } : { type };
  return passing(/^(?:JSON$|ENUM\(.*\)$)/s.test(native) ? undefined : native.toLowerCase());
}

export function columnOfType(name: string, native: string): ColumnShape {
  return columnOf(name, traitsOf(native));
}

/** SQL for the text of a value. */
export function asText(value: string, native: string): string {
  return native === 'BLOB' ? `'\\x' || lower(hex(${value}))` : `CAST(${value} AS TEXT)`;
}

/** SQL for a value as it is extracted. A time that is too fine must not pass for one, or it would be cut. */
export function asExtracted(value: string, native: string): string {
  if (native === 'BLOB') return asText(value, native);
  if (native !== 'TIMESTAMP_NS') return value;
  return `CAST(${value} AS TEXT) || if(epoch_ns(${value}) % 1000 <> 0, ' has nanoseconds', '')`;
}

/** An INSERT casts text to any other type by itself. */
export function fromText(text: string, native: string): string {
  return native === 'BLOB' ? `unhex(substr(${text}, 3))` : text;
}
