import {
  BIGINT,
  BINARY,
  BOOLEAN,
  DATE,
  type DataType,
  DOUBLE,
  decimal,
  FLOATING_DECIMAL,
  INTEGER,
  MAX_PRECISION,
  NON_EMPTY,
  STRING,
} from './data-type.ts';

const PLAIN_TYPES = new Map<string, DataType>([
  ['string', STRING],
  ['nonempty', NON_EMPTY],
  ['smallint', { kind: 'integer', small: true }],
  ['integer', INTEGER],
  ['bigint', BIGINT],
  ['decimal', FLOATING_DECIMAL],
  ['double', DOUBLE],
  ['real', { kind: 'double', single: true }],
  ['boolean', BOOLEAN],
  ['date', DATE],
  ['binary', BINARY],
]);

/** Reads a type such as `decimal(7,2)`, whatever its letter case and blanks. Undefined if it is not one. */
export function parseType(text: string): DataType | undefined {
  const match = /^([a-z]+)(?:\((\d{1,9})(?:,(\d{1,2}))?\))?$/.exec(
    text.toLowerCase().replace(/\s/g, ''),
  );
  if (!match) return undefined;
  const [, name = '', first, second] = match;
  if (second !== undefined && name !== 'decimal') return undefined;
  if (name === 'timestamp' || name === 'timestamptz') {
    const precision = Number(first ?? 6);
    if (precision > 6) return undefined;
    return { kind: 'timestamp', precision, zoned: name === 'timestamptz' };
  }
  if (first === undefined) return PLAIN_TYPES.get(name);
  return sizedType(name, Number(first), Number(second ?? 0));
}

function sizedType(name: string, size: number, scale: number): DataType | undefined {
  if (size < 1) return undefined;
  if (name === 'string') return { kind: 'string', length: size };
  if (name === 'char') return { kind: 'string', length: size, padded: true };
  if (name === 'decimal' && size <= MAX_PRECISION && scale <= size) return decimal(size, scale);
  return undefined;
}

export function formatType(type: DataType): string {
  switch (type.kind) {
    case 'string':
      if (type.length === undefined) return type.nonEmpty ? 'nonempty' : 'string';
      return `${type.padded ? 'char' : 'string'}(${type.length})`;
    case 'integer':
      return type.small ? 'smallint' : 'integer';
    case 'decimal':
      return isUndeclaredDecimal(type) ? 'decimal' : `decimal(${type.precision},${type.scale})`;
    case 'double':
      return type.single ? 'real' : 'double';
    case 'timestamp': {
      const name = type.zoned ? 'timestamptz' : 'timestamp';
      return type.precision === 6 ? name : `${name}(${type.precision})`;
    }
    default:
      return type.kind;
  }
}

export function isUndeclaredDecimal(type: DataType): boolean {
  return (
    type.kind === 'decimal' &&
    type.floating === true &&
    type.precision === FLOATING_DECIMAL.precision &&
    type.scale === FLOATING_DECIMAL.scale
  );
}
