import {
  BIGINT,
  type DataType,
  type DecimalType,
  DOUBLE,
  decimal,
  INTEGER,
  MAX_PRECISION,
  STRING,
  TIMESTAMP,
  type TypeKind,
} from './data-type.ts';

/** Values can be compared only within a family. A truth value is a number, as in PowerCenter. */
export type TypeFamily = 'string' | 'number' | 'date' | 'binary';

const FAMILIES: Record<TypeKind, TypeFamily> = {
  string: 'string',
  integer: 'number',
  bigint: 'number',
  decimal: 'number',
  double: 'number',
  boolean: 'number',
  date: 'date',
  timestamp: 'date',
  binary: 'binary',
};

export function familyOf(type: DataType): TypeFamily {
  return FAMILIES[type.kind];
}

export function isWhole(type: DataType): boolean {
  return type.kind === 'integer' || type.kind === 'bigint' || type.kind === 'boolean';
}

/** The smallest decimal type that holds every value of an exact number type. */
export function asDecimal(type: DataType): DecimalType {
  if (type.kind === 'decimal') return type;
  if (type.kind === 'boolean') return decimal(1, 0);
  if (type.kind === 'integer') return decimal(type.small ? 5 : 10, 0);
  return decimal(19, 0);
}

export function wholeDigits(type: DecimalType): number {
  return type.precision - type.scale;
}

/** Whether a link may join the two types. Numbers and dates never convert into each other. */
export function canConvert(from: DataType, to: DataType): boolean {
  const families = [familyOf(from), familyOf(to)];
  if (families[0] === families[1]) return true;
  return families.includes('string') && !families.includes('binary');
}

/** Whether every value of `inner` is also a value of `outer`, unchanged. */
export function holds(outer: DataType, inner: DataType): boolean {
  if (familyOf(outer) !== familyOf(inner)) return false;
  switch (outer.kind) {
    case 'string':
      if (inner.kind !== 'string' || (outer.padded && !inner.padded)) return false;
      if (outer.nonEmpty && !inner.nonEmpty) return false;
      return (inner.length ?? Infinity) <= (outer.length ?? Infinity);
    case 'double':
      return inner.kind === 'double' && (!outer.single || inner.single === true);
    case 'timestamp':
      return inner.kind !== 'timestamp' || inner.precision <= outer.precision;
    case 'integer':
    case 'bigint':
    case 'decimal':
      return holdsExactNumber(outer, inner);
    default:
      return outer.kind === inner.kind;
  }
}

function holdsExactNumber(outer: DataType, inner: DataType): boolean {
  if (inner.kind === 'double') return false;
  const [wide, narrow] = [asDecimal(outer), asDecimal(inner)];
  // An integer type has only some of the numbers with its greatest count of digits.
  const spare = isWhole(outer) && !isWhole(inner) ? 1 : 0;
  return wide.scale >= narrow.scale && wholeDigits(wide) - spare >= wholeDigits(narrow);
}

/** The type in which values of two types are compared or mixed, if there is one. */
export function commonType(a: DataType, b: DataType): DataType | undefined {
  if (familyOf(a) !== familyOf(b)) return undefined;
  if (a.kind === 'string') return STRING;
  if (holds(a, b)) return a;
  if (holds(b, a)) return b;
  if (familyOf(a) === 'date') return TIMESTAMP;
  if (a.kind === 'double' || b.kind === 'double') return DOUBLE;
  if (isWhole(a) && isWhole(b))
    return a.kind === 'bigint' || b.kind === 'bigint' ? BIGINT : INTEGER;
  const [left, right] = [asDecimal(a), asDecimal(b)];
  const scale = Math.max(left.scale, right.scale);
  const precision = Math.max(wholeDigits(left), wholeDigits(right)) + scale;
  const floating = left.floating || right.floating;
  return { ...decimal(Math.min(precision, MAX_PRECISION), scale), ...(floating && { floating }) };
}
