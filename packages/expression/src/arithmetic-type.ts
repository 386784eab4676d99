import {
  asDecimal,
  BIGINT,
  type DataType,
  type DecimalType,
  DOUBLE,
  decimal,
  INTEGER,
  isWhole,
  MAX_PRECISION,
  wholeDigits,
} from '@rowloom/values';
import type { ArithmeticOperator, Typed } from './typed.ts';

/** It has the finest only for a port that asks for so many places. */
export const QUOTIENT_SCALE = { least: 10, most: 18, finest: 28 };
/** A product that has no room for its digits is exact up to this scale, and a double beyond. */
const WIDEST_PRODUCT_SCALE = 20;

/** The smallest decimal type that holds every value of an exact number. */
export function shapeOf(expression: Typed): DecimalType {
  return expression.digits === undefined
    ? asDecimal(expression.type)
    : decimal(expression.digits, 0);
}

export function arithmeticType(
  operator: ArithmeticOperator,
  left: Typed,
  right: Typed,
): Pick<Typed, 'type' | 'digits'> {
  if (left.type.kind === 'double' || right.type.kind === 'double') return { type: DOUBLE };
  const [a, b] = [shapeOf(left), shapeOf(right)];
  const areWhole = isWhole(left.type) && isWhole(right.type);
  if (operator === '/') return { type: areWhole ? DOUBLE : quotientType(a, b) };
  const exact = exactShape(operator, a, b);
  if (areWhole) return wholeType(exact.precision);
  if (operator === '*' && exact.precision > MAX_PRECISION && exact.scale > WIDEST_PRODUCT_SCALE) {
    return { type: DOUBLE };
  }
  const type = decimal(Math.min(exact.precision, MAX_PRECISION), exact.scale);
  return { type: a.floating || b.floating ? { ...type, floating: true } : type };
}

/** The shape of the exact result, which may be wider than any type. */
export function exactShape(
  operator: ArithmeticOperator,
  a: DecimalType,
  b: DecimalType,
): DecimalType {
  if (operator === '*') return decimal(a.precision + b.precision, a.scale + b.scale);
  const scale = Math.max(a.scale, b.scale);
  const carry = operator === '%' ? 0 : 1;
  return decimal(Math.max(wholeDigits(a), wholeDigits(b)) + carry + scale, scale);
}

function wholeType(digits: number): Pick<Typed, 'type' | 'digits'> {
  if (digits > 18) return { type: BIGINT };
  return { type: digits > 9 ? BIGINT : INTEGER, digits };
}

function quotientType(dividend: DecimalType, divisor: DecimalType): DataType {
  const whole = wholeDigits(dividend) + divisor.scale;
  const room = MAX_PRECISION - whole;
  if (room < QUOTIENT_SCALE.least && divisor.scale > QUOTIENT_SCALE.least) return DOUBLE;
  const scale = Math.min(Math.max(room, QUOTIENT_SCALE.least), QUOTIENT_SCALE.most);
  return { ...decimal(Math.min(whole + scale, MAX_PRECISION), scale), floating: true };
}

/** A quotient or a mean would otherwise fill the last places of its port with zeros. */
export function withPlaces(typed: Typed, wanted = 0): Typed {
  const { type } = typed;
  const places = Math.min(wanted, QUOTIENT_SCALE.finest);
  if (type.kind !== 'decimal' || type.scale >= places || !canRefine(typed)) return typed;
  const precision = Math.min(wholeDigits(type) + places, MAX_PRECISION);
  return { ...typed, type: { ...decimal(precision, places), floating: true } };
}

function canRefine(typed: Typed): boolean {
  if (typed.kind === 'aggregate') return typed.name === 'AVG';
  if (typed.kind !== 'arithmetic' || typed.operator !== '/') return false;
  return shapeOf(typed.right).scale <= QUOTIENT_SCALE.least;
}
