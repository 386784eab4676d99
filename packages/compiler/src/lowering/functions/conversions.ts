import { DEFAULT_DATE_FORMAT, dateFormatOf, isSet, type TypedCall } from '@rowloom/expression';
import { type Scalar, sql } from '@rowloom/sql';
import {
  asDecimal,
  BIGINT,
  BOOLEAN,
  type DataType,
  decimal,
  formatType,
  INTEGER,
  isWhole,
  MAX_PRECISION,
  present,
  STRING,
  TIMESTAMP,
} from '@rowloom/values';
import type { Value } from '../../flow.ts';
import { convert, derived } from '../convert.ts';
import { parsedDate } from '../dates/read.ts';
import { formattedDate, strftimeFormat } from '../dates/write.ts';
import { NUMBER_PATTERN, numberFromText } from '../from-text.ts';
import type { Scope } from '../scope.ts';
import { calendarDate } from './dates.ts';
import { cutTo } from './numbers.ts';
import {
  asText,
  bound,
  boundText,
  EMPTY,
  reduced,
  required,
  type Translation,
  ZERO,
} from './translation.ts';

const DIGITS = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ';

const TO_CHAR: Translation = ([given], scope, { args: [, format] }) => {
  const value = present(given);
  if (value.type.kind === 'binary') {
    const bytes = scope.bind(value);
    return scope.checked([bytes], sql.call('fromUtf8', bytes.scalar), STRING, 'is not UTF-8 text');
  }
  if (!format) return asText(value, scope);
  const parts = dateFormatOf(format);
  const date = strftimeFormat(parts)
    ? convert(value, TIMESTAMP, scope)
    : calendarDate(value, scope);
  return derived(date, formattedDate(date.scalar, parts), STRING);
};

function dateIn(text: Value, { args: [, format] }: TypedCall, scope: Scope): Scalar {
  return parsedDate(text.scalar, dateFormatOf(format), format === undefined, scope);
}

const TO_DATE: Translation = ([given], scope, call) => {
  const text = boundText(given, scope);
  const format = call.args[1];
  const spelling = format?.kind === 'literal' ? format.text : DEFAULT_DATE_FORMAT;
  return scope.checked(
    [text],
    dateIn(text, call, scope),
    TIMESTAMP,
    `is not a date in the format ${spelling}`,
  );
};

const IS_DATE: Translation = ([given], scope, call) => {
  const text = boundText(given, scope);
  return derived(
    text,
    sql.when(sql.notNull(text.scalar), sql.notNull(dateIn(text, call, scope))),
    BOOLEAN,
  );
};

function isNumber(text: Scalar): Scalar {
  return sql.call('regexMatches', text, sql.text(`\\s*${NUMBER_PATTERN}\\s*`));
}

const IS_NUMBER: Translation = ([given], scope) => {
  const text = asText(given, scope);
  return derived(text, isNumber(text.scalar), BOOLEAN);
};

/** Of text, the number that it starts with, or 0, as in PowerCenter. */
export function leadingNumber(given: Value | undefined, scope: Scope): Value {
  if (given?.type.kind !== 'string') return present(given);
  const { scalar, error } = scope.bind(given);
  const start = sql.call(
    'regexExtract',
    scalar,
    sql.text(`^\\s*(${NUMBER_PATTERN})`),
    sql.integer(1),
  );
  const found = sql.cases([
    { when: isNumber(scalar), result: scalar },
    {
      when: sql.notNull(scalar),
      result: sql.call('coalesce', sql.call('nullIf', start, EMPTY), sql.text('0')),
    },
  ]);
  return scope.bind({ scalar: found, type: STRING, error });
}

/** Text that is known to be a number. */
function readNumber(number: Value, type: DataType, scope: Scope): Value {
  if (number.type.kind !== 'string') return convert(number, type, scope);
  return scope.checked(
    [number],
    numberFromText(number.scalar, type),
    type,
    `does not fit ${formatType(type)}`,
  );
}

/** A type whose scale nobody declared must not round quietly. */
function unrounded(number: Value, type: DataType, scope: Scope): Value {
  if (number.type.kind !== 'string') return convert(number, type, scope);
  const { scale } = asDecimal(type);
  const isTooFine = sql.call(
    'regexFinds',
    number.scalar,
    sql.text(`\\.\\d{${scale}}0*[1-9]\\d*\\s*$|[eE]-0*[1-9]\\d`),
  );
  const reason = `has more than ${scale} decimal places. TO_DECIMAL with a scale can keep more`;
  return readNumber(scope.refuse(number, isTooFine, reason), type, scope);
}

const TO_DECIMAL: Translation = ([given, places], scope, { type, args: [written] }) => {
  const number = leadingNumber(given, scope);
  if (!places) return unrounded(number, type, scope);
  // To PowerCenter, a literal or a quotient is a double, which it rounds.
  const isCut =
    number.type.kind === 'decimal' && !number.type.floating && written?.kind !== 'literal';
  return readNumber(isCut ? cutTo(number, asDecimal(type).scale, scope) : number, type, scope);
};

const TO_FLOAT: Translation = ([given], scope, { type }) =>
  readNumber(leadingNumber(given, scope), type, scope);

const TO_NUMBER: Translation = ([given], scope, { type, args: [, format] }) => {
  const value = present(given);
  if (value.type.kind !== 'string') return convert(value, type, scope);
  const mask = format?.kind === 'literal' ? format.text : '';
  const marks = [...(/[,G]/i.test(mask) ? ',' : ''), ...(mask.includes('$') ? '$' : '')];
  const bare = marks.reduce(
    (text, mark) => sql.call('replace', text, sql.text(mark), EMPTY),
    value.scalar,
  );
  const text = scope.bind(derived(value, bare, STRING));
  return unrounded(required(text, isNumber(text.scalar), 'is not a number', scope), type, scope);
};

/** PowerCenter's manual has '5,000,000,000' overflow, although it starts with 5. */
function refusingGrouped(given: Value, type: DataType, scope: Scope): Value {
  const text = scope.bind(given);
  const isGrouped = sql.call(
    'regexMatches',
    text.scalar,
    sql.text('\\s*[+-]?\\d{1,3}(?:,\\d{3})+\\s*'),
  );
  const whole = sql.tryCast(sql.call('replace', text.scalar, sql.text(','), EMPTY), STRING, type);
  const hasComma = sql.binary(sql.call('position', text.scalar, sql.text(',')), '>', ZERO);
  const overflows = sql.when(hasComma, sql.and([isGrouped, sql.isNull(whole)]));
  return scope.refuse(text, overflows, `does not fit ${formatType(type)}`);
}

const toWhole: Translation = ([given], scope, { type, args: [, truncates] }) => {
  const value = present(given);
  const number = leadingNumber(
    value.type.kind === 'string' ? refusingGrouped(value, type, scope) : value,
    scope,
  );
  if (!isSet(truncates) || isWhole(number.type)) return readNumber(number, type, scope);
  const fine =
    number.type.kind === 'string' ? readNumber(number, decimal(MAX_PRECISION, 19), scope) : number;
  return convert(
    derived(fine, sql.cast(sql.call('trunc', fine.scalar), fine.type), fine.type),
    type,
    scope,
  );
};

const CONVERT_BASE: Translation = ([given, ...bases], scope) => {
  const text = boundText(given, scope);
  const [from, to] = bases.map((argument) => {
    const base = bound(argument, INTEGER, scope);
    return required(
      base,
      sql.between(base.scalar, sql.integer(2), sql.integer(36)),
      'is not a base from 2 to 36',
      scope,
    );
  });
  const [radix, target] = [present(from).scalar, present(to).scalar];
  const digits = scope.name(
    sql.call('upper', sql.call('ltrim', sql.call('rtrim', text.scalar))),
    STRING,
  );
  const isValid = sql.and([
    sql.binary(digits, '<>', EMPTY),
    sql.equal(sql.call('ltrim', digits, sql.call('left', sql.text(DIGITS), radix)), EMPTY),
  ]);
  const inAnyBase = reduced(sql.call('characters', digits), sql.bigint(0), (total, digit) => {
    const worth = sql.minus(sql.call('position', sql.text(DIGITS), digit), sql.integer(1));
    const room = sql.call('wholeQuotient', sql.minus(sql.bigint(2n ** 63n - 1n), worth), radix);
    return sql.when(sql.binary(total, '<=', room), sql.plus(sql.times(total, radix), worth));
  });
  const number = sql.when(
    isValid,
    sql.when(sql.equal(radix, sql.integer(10)), sql.tryCast(digits, STRING, BIGINT), inAnyBase),
  );
  const reason = 'is not a whole number of up to 63 bits in that base';
  return scope.checked(
    [text, present(from), present(to)],
    sql.call('toBase', number, target),
    STRING,
    reason,
  );
};

export const CONVERSION_TRANSLATIONS = {
  TO_CHAR,
  TO_DATE,
  TO_TIMESTAMP: TO_DATE,
  IS_DATE,
  TO_INTEGER: toWhole,
  TO_BIGINT: toWhole,
  TO_DECIMAL,
  TO_DECIMAL38: TO_DECIMAL,
  TO_FLOAT,
  TO_NUMBER,
  IS_NUMBER,
  CONVERT_BASE,
};
