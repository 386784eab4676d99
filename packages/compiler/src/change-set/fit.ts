import type { ColumnShape, StorageLimit } from '@rowloom/mapping';
import { type Scalar, sql } from '@rowloom/sql';
import {
  FLOATING_DECIMAL,
  holds,
  isUndeclaredDecimal,
  NON_EMPTY,
  STRING,
  TIMESTAMP,
} from '@rowloom/values';
import type { Value } from '../flow.ts';
import { convert } from '../lowering/convert.ts';
import { fromText, NUMBER_PATTERN } from '../lowering/from-text.ts';
import type { Scope } from '../lowering/scope.ts';

/** Text that reads the same after it has been stored as a number. */
const KEPT_NUMBER = '0|-?[1-9]\\d{0,17}|-?(?:0|[1-9]\\d{0,8})\\.\\d{0,5}[1-9]';

const NAMED_CHOICES = 8;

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

const LIMITS: Record<Exclude<StorageLimit, 'no-empty-text'>, LimitRule> = {
  'no-nul-character': {
    reason: 'has the character U+0000, which the database cannot store',
    breaks: (value) => sql.call('hasNul', value),
  },
  'text-becomes-number': {
    reason: 'would be changed into a number by the column. Give the column the type TEXT',
    breaks: (value) =>
      sql.and([
        sql.call('regexMatches', value, sql.text(`\\s*${NUMBER_PATTERN}\\s*`)),
        sql.not(sql.call('regexMatches', value, sql.text(KEPT_NUMBER))),
      ]),
  },
  'no-nan': {
    reason: 'cannot be stored by the database',
    breaks: (value) => sql.call('isNaN', value),
  },
  'no-empty-bytes': {
    reason: 'has no bytes, which the database would store as NULL',
    breaks: (value) => sql.equal(sql.call('toHex', value), sql.text('')),
  },
  'no-infinity': {
    reason: 'cannot be stored by the database',
    breaks: (value) => sql.not(sql.call('isFinite', value)),
  },
  'digits-pick-values': {
    reason: "is none of the column's values",
    breaks: (value) => sql.call('regexMatches', value, sql.text('\\s*\\+?\\d+\\s*')),
  },
  'four-digit-years': {
    reason: 'is after the year 9999, which the database cannot store',
    breaks: (value) =>
      sql.and([
        sql.binary(value, '>', sql.literal('9999-12-31 23:59:59.999999', TIMESTAMP)),
        sql.call('isFinite', value),
      ]),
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
  { type, limits, choices }: ColumnShape,
  scope: Scope,
): Value {
  const typed = isUndeclaredDecimal(type) ? unrounded(given, scope) : convert(given, type, scope);
  const stored = limits.includes('no-empty-text') ? convert(typed, NON_EMPTY, scope) : typed;
  const value = scope.bind(isUndeclaredDecimal(type) ? stored : { ...stored, type });
  const rules = limits
    .filter((limit) => limit !== 'no-empty-text')
    .filter((limit) => limit !== 'fifteen-digits' || value.type.kind === 'decimal')
    .map((limit) => LIMITS[limit]);
  return [...rules, ...(choices ? [choiceRule(choices)] : [])].reduce(
    (fitted, { breaks, reason }) => scope.refuse(fitted, breaks(value.scalar), reason),
    value,
  );
}

function choiceRule(choices: readonly string[]): LimitRule {
  return {
    reason: `is none of the column's values, ${choices.slice(0, NAMED_CHOICES).join(', ')}${choices.length > NAMED_CHOICES ? ' and more' : ''}`,
    breaks: (value) => sql.not(sql.among(value, choices.map(sql.text))),
  };
}

/** A numeric column that declares no scale takes every digit. */
function unrounded(given: Value, scope: Scope): Value {
  const { type } = given;
  if (type.kind === 'string') return fromText(given, FLOATING_DECIMAL, scope, true);
  if (holds(FLOATING_DECIMAL, type)) return convert(given, FLOATING_DECIMAL, scope);
  return type.kind === 'decimal' ? { ...given, type: { ...type, floating: true } } : given;
}
