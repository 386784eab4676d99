import { dateFormatOf } from '@rowloom/expression';
import { type Scalar, sql } from '@rowloom/sql';
import {
  type DataType,
  type DecimalType,
  familyOf,
  INTEGER,
  STRING,
  TIMESTAMP,
} from '@rowloom/values';
import { strftimeFormat } from './date-formats.ts';

/** The text from which the same value can be read again. Dates are in ISO form. */
export function exactText(scalar: Scalar, type: DataType): Scalar {
  const text = sql.cast(scalar, STRING);
  switch (type.kind) {
    case 'string':
      return scalar;
    case 'boolean':
      return sql.cast(sql.cast(scalar, INTEGER), STRING);
    case 'decimal':
      return decimalText(text, type, type.floating === true);
    case 'double':
      return sql.call('regexReplace', text, sql.text('\\.0$'), sql.text(''));
    case 'timestamp':
      return type.zoned
        ? sql.call('regexReplace', text, sql.text('(\\d)$'), sql.text('\\1+00:00'))
        : text;
    case 'binary':
      return sql.binary(sql.text('\\x'), '||', sql.call('toHex', scalar));
    default:
      return text;
  }
}

/** The text that TO_CHAR and `||` give, as in PowerCenter. */
export function languageText(scalar: Scalar, type: DataType): Scalar {
  if (type.kind === 'decimal') return decimalText(sql.cast(scalar, STRING), type, true);
  if (type.kind === 'double') return sql.call('shortDouble', scalar);
  if (familyOf(type) !== 'date') return exactText(scalar, type);
  return sql.call(
    'formatTimestamp',
    sql.cast(scalar, TIMESTAMP),
    strftimeFormat(dateFormatOf(undefined)),
  );
}

function decimalText(text: Scalar, { precision, scale }: DecimalType, trimmed: boolean): Scalar {
  // DuckDB writes .5 for a type that has no whole digits.
  const full =
    precision === scale
      ? sql.call('regexReplace', text, sql.text('^(-?)\\.'), sql.text('\\10.'))
      : text;
  if (!trimmed || scale === 0) return full;
  return sql.call('rtrim', sql.call('rtrim', full, sql.text('0')), sql.text('.'));
}
