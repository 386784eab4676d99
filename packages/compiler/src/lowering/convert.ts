import { type Scalar, sql } from '@rowloom/sql';
import {
  BIGINT,
  BOOLEAN,
  type DataType,
  DOUBLE,
  familyOf,
  formatCount,
  formatType,
  holds,
  INTEGER,
  STRING,
  type StringType,
  TIMESTAMP,
  tickOf,
} from '@rowloom/values';
import type { Value } from '../flow.ts';
import { fromText, numberFromText } from './from-text.ts';
import type { Scope } from './scope.ts';
import { exactText } from './to-text.ts';

const DOUBLE_DIGITS = 15;

/** Converts as a link does. Numbers are rounded and times are cut; whatever else does not fit is an error. */
export function convert(value: Value, to: DataType, scope: Scope): Value {
  if (value.scalar.kind === 'literal' && value.scalar.text === null) {
    return { scalar: sql.nothing(to), type: to, error: value.error };
  }
  if (to.kind === 'string') return toText(value, to, scope);
  if (value.type.kind === 'string') return convert(fromText(value, to, scope, false), to, scope);
  if (familyOf(to) === 'date') return toDate(value, to);
  return to.kind === 'binary' ? value : toNumber(value, to, scope);
}

export function derived(from: Value, scalar: Scalar, type: DataType): Value {
  return { scalar, type, error: from.error };
}

/** A number as a condition: 0 is false, and NULL stays NULL. */
export function truthOf(value: Value): Value {
  if (value.type.kind === 'boolean') return value;
  return derived(value, sql.binary(value.scalar, '<>', sql.integer(0)), BOOLEAN);
}

export function withoutPadding(value: Value): Value {
  return derived(value, sql.call('rtrim', value.scalar, sql.text(' ')), STRING);
}

/** DuckDB's own cast of a decimal with more digits than a double holds may miss the nearest by one place. */
export function nearestDouble({ scalar, type }: Value): Scalar {
  const isWide = type.kind === 'decimal' && type.precision > DOUBLE_DIGITS;
  return sql.cast(isWide ? sql.cast(scalar, STRING) : scalar, DOUBLE);
}

function toText(value: Value, to: StringType, scope: Scope): Value {
  if (holds(to, value.type)) return value;
  const text =
    value.type.kind === 'string'
      ? value
      : derived(value, exactText(value.scalar, value.type), STRING);
  if (to.nonEmpty) return derived(text, sql.call('nullIf', text.scalar, sql.text('')), to);
  if (to.length === undefined) return text;
  const bound = scope.bind(to.padded ? withoutPadding(text) : text);
  const tooLong = sql.binary(sql.call('length', bound.scalar), '>', sql.integer(to.length));
  const reason = `is longer than the ${formatCount(to.length)} characters of ${formatType(to)}`;
  return { ...scope.refuse(bound, tooLong, reason), type: to };
}

function toDate(value: Value, to: DataType): Value {
  if (to.kind !== 'timestamp' || value.type.kind === 'date') {
    return to.kind === value.type.kind ? value : derived(value, sql.cast(value.scalar, to), to);
  }
  if (holds(to, value.type)) return { ...value, type: to };
  const tick = sql.literal(String(tickOf(to.precision)), BIGINT);
  return derived(value, sql.cast(sql.call('cutTimestamp', value.scalar, tick), TIMESTAMP), to);
}

function toNumber(given: Value, to: DataType, scope: Scope): Value {
  if (to.kind === 'boolean') return truthOf(given);
  // PostgreSQL casts a truth value to integer alone.
  const value =
    given.type.kind === 'boolean'
      ? derived(given, sql.cast(given.scalar, INTEGER), INTEGER)
      : given;
  if (holds(to, given.type)) {
    const sameStorage =
      to.kind === value.type.kind && (to.kind !== 'decimal' || holds(value.type, to));
    return { ...value, scalar: sameStorage ? value.scalar : sql.cast(value.scalar, to), type: to };
  }
  if (to.kind === 'double' && !to.single) return derived(value, nearestDouble(value), to);
  const bound = scope.bind(value);
  const reason = `does not fit ${formatType(to)}`;
  // A whole number, which alone is sent as a key, either stays what it was or is an error.
  const origin = to.kind === 'double' ? undefined : value.origin;
  return { ...scope.checked([bound], narrowed(bound, to, scope), to, reason), origin };
}

function narrowed({ scalar, type }: Value, to: DataType, scope: Scope): Scalar {
  if (to.kind === 'double') return sql.call('toSingle', scalar);
  // Through its shortest text, the double 1.005 rounds to 1.01, as it reads.
  const fitted =
    type.kind === 'double'
      ? numberFromText(sql.cast(scalar, STRING), to)
      : sql.tryCast(scalar, type, to);
  if (to.kind !== 'integer' || !to.small) return fitted;
  const whole = scope.name(fitted, INTEGER);
  return sql.when(sql.between(whole, sql.integer(-32768), sql.integer(32767)), whole);
}
