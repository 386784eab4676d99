import {
  type AggregateName,
  sumTypeOf,
  type TypedAggregate,
  wholeValue,
} from '@rowloom/expression';
import { type Scalar, type SqlFunction, sql } from '@rowloom/sql';
import {
  asDecimal,
  BIGINT,
  type DataType,
  DOUBLE,
  decimal,
  INTEGER,
  MAX_PRECISION,
  present,
} from '@rowloom/values';
import type { Value } from '../flow.ts';
import { finite, quotient } from '../lowering/arithmetic.ts';
import { nearestDouble } from '../lowering/convert.ts';
import { isSummable, summable } from '../lowering/functions/other-rows.ts';
import { bound, ONE } from '../lowering/functions/translation.ts';
import type { Scope } from '../lowering/scope.ts';
import type { Measures } from './groups.ts';

interface Aggregate {
  /** What a row brings, where that is not the argument as it is. */
  operand?(value: Value, scope: Scope, call: TypedAggregate): Value;
  /** Asks for measures of the operand, which is NULL in rows that do not count. Returns how to make the result of them. */
  result(operand: Value, measures: Measures, call: TypedAggregate): (scope: Scope) => Value;
}

function measured(name: SqlFunction, isOrdered = false): Aggregate {
  return {
    result({ scalar }, measures, { type }) {
      const result = measures.add(
        type,
        sql.call(name, scalar, ...(isOrdered ? [measures.ordinal] : [])),
      );
      return () => ({ scalar: result, type });
    },
  };
}

function addend(value: Value, scope: Scope): Value {
  if (value.type.kind === 'boolean') return bound(value, INTEGER, scope);
  return isSummable(value.type)
    ? value
    : summable(bound(value, sumTypeOf(value.type), scope), scope);
}

/** The sum of doubles depends on their order, which threads would otherwise decide. */
function totalOf({ scalar, type: given }: Value, measures: Measures): Value {
  const type = sumTypeOf(given);
  const sum =
    type.kind === 'double'
      ? sql.call('sumInOrder', scalar, measures.ordinal)
      : sql.cast(sql.call('sum', scalar), type);
  return { scalar: measures.add(type, sum), type };
}

function checked(scalar: Scalar, type: DataType, scope: Scope): Value {
  return type.kind === 'double' ? finite({ scalar, type }, scope) : { scalar, type };
}

const SUM: Aggregate = {
  operand: addend,
  result(operand, measures) {
    const { scalar, type } = totalOf(operand, measures);
    return (scope) => checked(scalar, type, scope);
  },
};

const AVG: Aggregate = {
  operand: addend,
  result(operand, measures, { type }) {
    const total = totalOf(operand, measures);
    const count = sql.call(
      'nullIf',
      measures.add(BIGINT, sql.call('count', operand.scalar)),
      sql.integer(0),
    );
    const divisor = { scalar: sql.cast(count, asDecimal(BIGINT)), type: asDecimal(BIGINT) };
    return (scope) =>
      type.kind === 'decimal'
        ? quotient(total, divisor, type, scope)
        : checked(sql.divide(nearestDouble(total), count), type, scope);
  },
};

function dispersion(of: (variance: Scalar) => Scalar): Aggregate {
  return {
    operand: (value, scope) => bound(value, DOUBLE, scope),
    result({ scalar }, measures) {
      const count = measures.add(BIGINT, sql.call('count', scalar));
      const sample = measures.add(DOUBLE, sql.call('varianceInOrder', scalar, measures.ordinal));
      return (scope) => {
        const variance = checked(
          sql.when(sql.equal(count, ONE), sql.double(0), sample),
          DOUBLE,
          scope,
        );
        return { ...variance, scalar: of(sql.call('abs', variance.scalar)) };
      };
    },
  };
}

function percentile(percentOf: (call: TypedAggregate) => number): Aggregate {
  return {
    operand: (value, scope, { type }) =>
      type.kind === 'double' || value.type.kind === 'boolean' ? bound(value, type, scope) : value,
    result({ scalar, type: given }, measures, call) {
      const { type } = call;
      const sorted = measures.add(given, sql.call('sortedList', scalar));
      const count = measures.add(BIGINT, sql.call('count', scalar));
      return (scope) => {
        const hundred = sql.integer(100);
        const wanted = sql.times(sql.plus(count, ONE), sql.integer(percentOf(call)));
        const hundredths = scope.name(
          sql.call('least', sql.call('greatest', wanted, hundred), sql.times(count, hundred)),
          BIGINT,
        );
        const place = sql.call('wholeQuotient', hundredths, hundred);
        const at = (position: Scalar): Scalar =>
          scope.name(sql.call('itemAt', sorted, sql.call('least', position, count)), given);
        const [low, high] = [at(place), at(sql.plus(place, ONE))];
        const share = sql.times(
          sql.cast(sql.call('modulo', hundredths, hundred), decimal(2, 0)),
          sql.literal('0.01', decimal(2, 2)),
        );
        if (type.kind !== 'decimal') {
          const step = sql.times(sql.minus(high, low), sql.cast(share, DOUBLE));
          return checked(sql.cast(sql.plus(low, step), type), type, scope);
        }
        // The distance between the two may have one digit more than there is room for.
        const part = (end: Scalar): Scalar =>
          sql.times(sql.cast(end, decimal(MAX_PRECISION, type.scale - 2)), share);
        const between = sql.plus(sql.minus(sql.cast(low, type), part(low)), part(high));
        return { scalar: sql.cast(between, type), type };
      };
    },
  };
}

export const AGGREGATES: Record<AggregateName, Aggregate> = {
  COUNT: measured('count'),
  SUM,
  AVG,
  MIN: measured('min'),
  MAX: measured('max'),
  FIRST: measured('firstBy', true),
  LAST: measured('lastBy', true),
  ANY: measured('firstBy', true),
  MEDIAN: percentile(() => 50),
  PERCENTILE: percentile(({ args }) => present(wholeValue(args[1]))),
  STDDEV: dispersion((variance) => sql.call('sqrt', variance)),
  VARIANCE: dispersion((variance) => variance),
};
