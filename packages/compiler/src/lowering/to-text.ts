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
import { formattedDate } from './dates/write.ts';

const LONGEST_DOUBLE = 40;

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

/** The same for a reject or a message, where an engine may spell a double in its own way. */
export function shownText(scalar: Scalar, type: DataType): Scalar {
  const text = exactText(scalar, type);
  return type.kind === 'double' ? sql.call('shown', text, sql.integer(LONGEST_DOUBLE)) : text;
}

/** The text that TO_CHAR and `||` give, as in PowerCenter. A double must be bound. */
export function languageText(scalar: Scalar, type: DataType): Scalar {
  if (type.kind === 'decimal') return decimalText(sql.cast(scalar, STRING), type, true);
  if (type.kind === 'double') return doubleText(scalar);
  if (familyOf(type) !== 'date') return exactText(scalar, type);
  return formattedDate(sql.cast(scalar, TIMESTAMP), dateFormatOf(undefined));
}

/** 15 digits, written out from 1e-16 up to 1e15, and beyond those with an exponent of three digits. */
function doubleText(number: Scalar): Scalar {
  const text = sql.call('shortDouble', number);
  const size = sql.call('abs', number);
  const long = sql.call('longDouble', size);
  const zeros = sql.minus(
    sql.cast(sql.call('substring', long, sql.integer(19)), INTEGER),
    sql.integer(1),
  );
  const digits = sql.call(
    'replace',
    sql.call('left', long, sql.integer(16)),
    sql.text('.'),
    sql.text(''),
  );
  const small = sql.joined(
    sql.when(sql.binary(number, '<', sql.integer(0)), sql.text('-0.'), sql.text('0.')),
    sql.call('repeat', sql.text('0'), zeros),
    sql.call('rtrim', digits, sql.text('0')),
  );
  return sql.cases(
    [
      { when: sql.between(size, sql.double(1e-4), sql.double(1e14)), result: text },
      { when: sql.equal(size, sql.integer(0)), result: sql.text('0') },
      { when: sql.between(size, sql.double(1e-16), sql.double(1e-4)), result: small },
    ],
    sql.call('regexReplace', text, sql.text('e([+-])(\\d\\d)$'), sql.text('e\\10\\2')),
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
