import { exactShape, QUOTIENT_SCALE, shapeOf, type Typed } from '@rowloom/expression';
import { type Scalar, sql } from '@rowloom/sql';
import {
  asDecimal,
  BIGINT,
  type DataType,
  type DecimalType,
  DOUBLE,
  decimal,
  formatType,
  INTEGER,
  MAX_PRECISION,
  wholeDigits,
} from '@rowloom/values';
import { errorOf, firstError, type Value } from '../flow.ts';
import { convert, derived, nearestDouble } from './convert.ts';
import type { Scope } from './scope.ts';

type Arithmetic = Omit<Extract<Typed, { kind: 'arithmetic' }>, 'kind' | 'span'>;
type Operator = Arithmetic['operator'];

export function lowerArithmetic(
  expression: Arithmetic,
  first: Value,
  right: Value,
  scope: Scope,
): Value {
  const { operator, type } = expression;
  const divides = operator === '/' || operator === '%';
  const left = divides ? scope.bind(first) : first;
  const divisor = divides ? nonZero(right, left, scope) : right;
  if (type.kind === 'double') return inDoubles(operator, left, divisor, scope);
  if (expression.digits !== undefined)
    return plain(operator, widened(left, type), widened(divisor, type), type);
  if (type.kind === 'bigint') return inBigints(operator, left, divisor, scope);
  const a = widened(left, shapeOf(expression.left));
  const b = widened(divisor, shapeOf(expression.right));
  if (operator === '/') return quotient(a, b, asDecimal(type), scope);
  return convert(inDecimals(operator, a, b, scope), type, scope);
}

/** NULL divided by zero is NULL, like any other arithmetic on NULL. */
function nonZero(given: Value, dividend: Value, scope: Scope): Value {
  const value = scope.bind(given.type.kind === 'boolean' ? widened(given, INTEGER) : given);
  const zero = sql.integer(0);
  const { error } = scope.refuse(
    value,
    sql.and([sql.equal(value.scalar, zero), sql.notNull(dividend.scalar)]),
    'causes a division by zero',
  );
  return { scalar: sql.call('nullIf', value.scalar, zero), type: value.type, error };
}

/** A cast to a type that is known to hold the value. */
function widened(value: Value, type: DataType): Value {
  if (type.kind === 'double' && value.type.kind === 'decimal')
    return derived(value, nearestDouble(value), type);
  const number = value.type.kind === 'boolean' ? sql.cast(value.scalar, INTEGER) : value.scalar;
  return derived(value, sql.cast(number, type), type);
}

function apply(operator: Operator, left: Scalar, right: Scalar): Scalar {
  return operator === '%' ? sql.call('modulo', left, right) : sql.binary(left, operator, right);
}

function plain(operator: Operator, left: Value, right: Value, type: DataType): Value {
  return {
    scalar: sql.cast(apply(operator, left.scalar, right.scalar), type),
    type,
    error: errorOf([left, right]),
  };
}

function inDoubles(operator: Operator, left: Value, right: Value, scope: Scope): Value {
  return finite(plain(operator, widened(left, DOUBLE), widened(right, DOUBLE), DOUBLE), scope);
}

export function finite(value: Value, scope: Scope): Value {
  const result = scope.bind(value);
  const isOutside = sql.not(sql.call('isFinite', result.scalar));
  return scope.refuse(result, isOutside, 'is not a finite number');
}

/** Decimals of 128 bits take ten times as long, and so are kept for results near the limit of 64. */
function inBigints(operator: Operator, left: Value, right: Value, scope: Scope): Value {
  const [a, b] = [scope.bind(widened(left, BIGINT)), scope.bind(widened(right, BIGINT))];
  if (operator === '%') {
    // The least number by -1 would overflow.
    const divisor = sql.when(sql.equal(b.scalar, sql.integer(-1)), sql.bigint(1), b.scalar);
    return plain(operator, a, { ...b, scalar: divisor }, BIGINT);
  }
  const inType = (type: DataType): Scalar =>
    apply(operator, sql.cast(a.scalar, type), sql.cast(b.scalar, type));
  const isSmall = sql.binary(sql.call('abs', inType(DOUBLE)), '<', sql.literal('9e18', DOUBLE));
  const wide = decimal(MAX_PRECISION, 0);
  const exact = { scalar: sql.cast(inType(wide), wide), type: wide };
  const fitted = sql.tryCast(exact.scalar, wide, BIGINT);
  const scalar = scope.name(sql.when(isSmall, apply(operator, a.scalar, b.scalar), fitted), BIGINT);
  const failed = sql.and([sql.isNull(scalar), sql.notNull(a.scalar), sql.notNull(b.scalar)]);
  const error = sql.when(failed, scope.error('does not fit bigint', exact));
  return { scalar, type: BIGINT, error: firstError([errorOf([a, b]), error]) };
}

function inDecimals(operator: Operator, left: Value, right: Value, scope: Scope): Value {
  const exact = exactShape(operator, asDecimal(left.type), asDecimal(right.type));
  const type = decimal(Math.min(exact.precision, MAX_PRECISION), exact.scale);
  // DuckDB multiplies in 18 digits unless an operand has more.
  const [a, b] =
    operator === '*'
      ? [widened(left, decimal(type.precision, asDecimal(left.type).scale)), right]
      : [convert(left, type, scope), convert(right, type, scope)];
  if (exact.precision <= MAX_PRECISION || operator === '%') return plain(operator, a, b, type);

  const [x, y] = [scope.bind(a), scope.bind(b)];
  const estimate = apply(operator, sql.cast(x.scalar, DOUBLE), sql.cast(y.scalar, DOUBLE));
  const limit = sql.literal(`0.999999999999e${wholeDigits(type)}`, DOUBLE);
  const result = sql.when(
    sql.binary(sql.call('abs', estimate), '<', limit),
    plain(operator, x, y, type).scalar,
  );
  return scope.checked(
    [x, y],
    result,
    type,
    `makes a result that does not fit ${formatType(type)}`,
  );
}

/** Each further place of a quotient costs its dividend a digit, so those places come from the remainder. */
export function quotient(dividend: Value, divisor: Value, type: DecimalType, scope: Scope): Value {
  const { least, finest } = QUOTIENT_SCALE;
  if (type.scale <= least || wholeDigits(asDecimal(dividend.type)) <= roomFor(divisor, type))
    return divided(dividend, divisor, type, scope);
  const [a, b] = [scope.bind(dividend), scope.bind(divisor)];
  const coarse = scope.bind(divided(a, b, decimal(MAX_PRECISION, least), scope));
  const rest = inDecimals('-', a, inDecimals('*', coarse, b, scope), scope);
  const scale = Math.min(Math.max(type.scale, asDecimal(rest.type).scale), finest);
  const fine = convert(divided(rest, b, decimal(MAX_PRECISION, scale), scope), type, scope);
  return convert(inDecimals('+', coarse, fine, scope), type, scope);
}

/** The whole digits that a dividend may have. */
function roomFor(divisor: Value, type: DecimalType): number {
  return wholeDigits(type) - asDecimal(divisor.type).scale;
}

function divided(dividend: Value, divisor: Value, type: DecimalType, scope: Scope): Value {
  const { precision, scale } = asDecimal(dividend.type);
  const room = roomFor(divisor, type);
  const fitted = convert(dividend, decimal(Math.min(precision, room + scale), scale), scope);
  const scalar = sql.cast(
    sql.call('divideDecimal', fitted.scalar, divisor.scalar, sql.integer(type.scale)),
    type,
  );
  return { scalar, type, error: firstError([fitted.error, divisor.error]) };
}
