import type { StorageLimit } from '@rowloom/mapping';
import { type Scalar, sql } from '@rowloom/sql';
import { type DataType, STRING } from '@rowloom/values';
import type { Value } from '../flow.ts';
import { convert } from '../lowering/convert.ts';
import type { Scope } from '../lowering/scope.ts';

interface LimitRule {
  readonly reason: string;
  breaks(value: Scalar): Scalar;
}

function hasOverFifteenDigits(value: Scalar): Scalar {
  const text = sql.cast(value, STRING);
  const digits = sql.call(
    'ltrim',
    sql.call('rtrim', sql.call('replace', text, sql.text('.'), sql.text('')), sql.text('0')),
    sql.text('-0'),
  );
  const isSmallWhole = sql.call('regexMatches', text, sql.text('-?\\d{1,18}(?:\\.0*)?'));
  return sql.and([
    sql.binary(sql.call('length', digits), '>', sql.integer(15)),
    sql.not(isSmallWhole),
  ]);
}

const LIMITS: Record<StorageLimit, LimitRule> = {
  'no-nul-character': {
    reason: 'has the character U+0000, which the database cannot store',
    breaks: (value) => sql.call('hasNul', value),
  },
  'no-nan': {
    reason: 'cannot be stored by the database',
    breaks: (value) => sql.call('isNaN', value),
  },
  'fifteen-digits': {
    reason:
      'has more than the 15 digits that the column keeps. Give the column a type with TEXT in its name',
    breaks: hasOverFifteenDigits,
  },
};

/** The value as the column will hold it, or an error if the column cannot. */
export function fitToColumn(
  given: Value,
  type: DataType,
  limits: readonly StorageLimit[],
  scope: Scope,
): Value {
  const value = scope.bind(convert(given, type, scope));
  return limits.reduce(
    (fitted, limit) =>
      scope.refuse(fitted, LIMITS[limit].breaks(value.scalar), LIMITS[limit].reason),
    value,
  );
}
