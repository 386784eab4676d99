import { type DateUnit, dateUnitOf, placesOf, type TypedCall } from '@rowloom/expression';
import { type Scalar, sql } from '@rowloom/sql';
import {
  asDecimal,
  BIGINT,
  DOUBLE,
  decimal,
  familyOf,
  INTEGER,
  isWhole,
  MAX_PRECISION,
  present,
  STRING,
  TIMESTAMP,
} from '@rowloom/values';
import type { Value } from '../../flow.ts';
import { convert, derived } from '../convert.ts';
import type { Scope } from '../scope.ts';
import type { Translation } from './translation.ts';

interface Step {
  readonly months: number;
  readonly micros: number;
}

const DAY = 86_400_000_000;
const STEPS: Record<DateUnit, Step> = {
  year: { months: 12, micros: 0 },
  month: { months: 1, micros: 0 },
  day: { months: 0, micros: DAY },
  hour: { months: 0, micros: 3_600_000_000 },
  minute: { months: 0, micros: 60_000_000 },
  second: { months: 0, micros: 1_000_000 },
  millisecond: { months: 0, micros: 1000 },
  microsecond: { months: 0, micros: 1 },
};
const OUTSIDE_CALENDAR = 'gives a date outside the years 1 to 9999';

function big(value: number | bigint): Scalar {
  return sql.literal(String(value), BIGINT);
}

/** The timestamp, or NULL if it is outside the years 1 to 9999. */
export function withinCalendar(timestamp: Scalar, scope: Scope): Scalar {
  const date = scope.name(timestamp, TIMESTAMP);
  const notBefore = sql.binary(date, '>=', sql.literal('0001-01-01 00:00:00', TIMESTAMP));
  const notAfter = sql.binary(date, '<=', sql.literal('9999-12-31 23:59:59.999999', TIMESTAMP));
  return sql.when(sql.and([notBefore, notAfter]), date);
}

function shifted(date: Scalar, months: number, micros: number): Scalar {
  return sql.call('addInterval', date, sql.integer(months), big(micros));
}

function truncated(date: Scalar, unit: DateUnit): Scalar {
  return sql.cast(sql.call('dateTrunc', sql.text(unit), date), TIMESTAMP);
}

function roundedDate(date: Scalar, unit: DateUnit): Scalar {
  // A month goes up from its 16th day, however long it is.
  if (unit === 'month') return shifted(truncated(shifted(date, 0, -15 * DAY), unit), 1, 0);
  const { months, micros } = STEPS[unit];
  return truncated(shifted(date, months / 2, Math.floor(micros / 2)), unit);
}

/** By its shortest text, so that TRUNC(4.35, 2) is 4.35 although the nearest double is just below. */
function roundDouble(name: 'round' | 'trunc', value: Value, places: number): Value {
  const binary = sql.call(name, value.scalar, sql.integer(places));
  if (places > 20 || places < -15) return derived(value, binary, DOUBLE);
  const digits = sql.tryCast(
    sql.cast(value.scalar, STRING),
    STRING,
    decimal(MAX_PRECISION - 1, 21),
  );
  const exact = sql.cast(sql.cast(sql.call(name, digits, sql.integer(places)), STRING), DOUBLE);
  const isModest = sql.binary(sql.call('abs', value.scalar), '<', sql.literal('1e15', DOUBLE));
  return derived(value, sql.when(isModest, exact, binary), DOUBLE);
}

function roundNumber(
  name: 'round' | 'trunc',
  value: Value,
  scope: Scope,
  { type, args }: TypedCall,
): Value {
  const places = placesOf(args[1]);
  if (type.kind === 'double') return roundDouble(name, scope.bind(value), places);
  const { precision, scale } = asDecimal(value.type);
  if (places >= scale) return convert(value, type, scope);
  // One more digit takes the carry of 99.5.
  const wide = decimal(Math.min(precision + 1, MAX_PRECISION), scale);
  const fitted =
    places < 0 ? convert(value, decimal(Math.max(wide.precision - 1, scale), scale), scope) : value;
  const rounded = sql.call(name, sql.cast(fitted.scalar, wide), sql.integer(places));
  const result = decimal(wide.precision, Math.max(places, 0));
  return convert(derived(fitted, sql.cast(rounded, result), result), type, scope);
}

function rounding(name: 'round' | 'trunc'): Translation {
  return ([given], scope, call) => {
    if (familyOf(call.type) !== 'date') return roundNumber(name, present(given), scope, call);
    const date = scope.bind(convert(present(given), TIMESTAMP, scope));
    const result = (name === 'round' ? roundedDate : truncated)(
      date.scalar,
      dateUnitOf(call.args[1]),
    );
    return scope.checked([date], withinCalendar(result, scope), TIMESTAMP, OUTSIDE_CALENDAR);
  };
}

const ABS: Translation = ([given], scope, { type }) => {
  const value = present(given);
  // The least integer has no opposite in its own type.
  const number = isWhole(value.type) ? convert(value, asDecimal(value.type), scope) : value;
  return convert(derived(number, sql.call('abs', number.scalar), number.type), type, scope);
};

const ADD_TO_DATE: Translation = ([given, , count], scope, { args: [, unit] }) => {
  const date = scope.bind(convert(present(given), TIMESTAMP, scope));
  const amount = scope.bind(convert(present(count), BIGINT, scope));
  const { months, micros } = STEPS[dateUnitOf(unit)];
  const most = months > 0 ? 120_000n / BigInt(months) : (3_660_000n * BigInt(DAY)) / BigInt(micros);
  const isSane = sql.and([
    sql.binary(amount.scalar, '<=', big(most)),
    sql.binary(amount.scalar, '>=', big(-most)),
  ]);
  const steps = scope.name(sql.when(isSane, amount.scalar), BIGINT);
  const times = (size: number): Scalar => sql.binary(steps, '*', big(size));
  const moved = sql.call(
    'addInterval',
    date.scalar,
    sql.cast(times(months), INTEGER),
    times(micros),
  );
  return scope.checked([date, amount], withinCalendar(moved, scope), TIMESTAMP, OUTSIDE_CALENDAR);
};

export const NUMBER_AND_DATE_TRANSLATIONS = {
  ABS,
  ROUND: rounding('round'),
  TRUNC: rounding('trunc'),
  ADD_TO_DATE,
};
