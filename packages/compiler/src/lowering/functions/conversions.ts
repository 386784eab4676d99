import { DEFAULT_DATE_FORMAT, dateFormatOf } from '@rowloom/expression';
import { sql } from '@rowloom/sql';
import { decimal, isWhole, MAX_PRECISION, present, STRING, TIMESTAMP } from '@rowloom/values';
import type { Value } from '../../flow.ts';
import { convert, derived } from '../convert.ts';
import { parseFormatted, strftimeFormat } from '../date-formats.ts';
import { NUMBER_PATTERN } from '../from-text.ts';
import type { Scope } from '../scope.ts';
import { withinCalendar } from './numbers-and-dates.ts';
import { asText, isSet, type Translation } from './translation.ts';

const TO_CHAR: Translation = ([given], scope, { args: [, format] }) => {
  if (!format) return asText(given);
  const date = convert(present(given), TIMESTAMP, scope);
  return derived(
    date,
    sql.call('formatTimestamp', date.scalar, strftimeFormat(dateFormatOf(format))),
    STRING,
  );
};

const TO_DATE: Translation = ([given], scope, { args: [, format] }) => {
  const text = scope.bind(present(given));
  const date = withinCalendar(parseFormatted(text.scalar, dateFormatOf(format)), scope);
  const spelling = format?.kind === 'literal' ? format.text : DEFAULT_DATE_FORMAT;
  return scope.checked([text], date, TIMESTAMP, `is not a date in the format ${spelling}`);
};

/** Of text, the number that it starts with, or 0, as in PowerCenter. */
function leadingNumber(value: Value, scope: Scope): Value {
  if (value.type.kind !== 'string') return value;
  const pattern = sql.text(`^\\s*(${NUMBER_PATTERN})`);
  const found = scope.name(sql.call('regexExtract', value.scalar, pattern, sql.integer(1)), STRING);
  return derived(value, sql.when(sql.equal(found, sql.text('')), sql.text('0'), found), STRING);
}

const toNumber: Translation = ([given], scope, { type }) =>
  convert(leadingNumber(present(given), scope), type, scope);

const toWhole: Translation = (args, scope, call) => {
  if (!isSet(call.args[1])) return toNumber(args, scope, call);
  const number = leadingNumber(present(args[0]), scope);
  if (isWhole(number.type)) return convert(number, call.type, scope);
  const value =
    number.type.kind === 'string' ? convert(number, decimal(MAX_PRECISION, 19), scope) : number;
  return convert(
    derived(value, sql.cast(sql.call('trunc', value.scalar), value.type), value.type),
    call.type,
    scope,
  );
};

export const CONVERSION_TRANSLATIONS = {
  TO_CHAR,
  TO_DATE,
  TO_INTEGER: toWhole,
  TO_BIGINT: toWhole,
  TO_DECIMAL: toNumber,
  TO_FLOAT: toNumber,
};
