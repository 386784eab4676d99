import { partsOfFormat } from '@rowloom/expression';
import type { Spelling } from '@rowloom/mapping';
import { type Scalar, sql } from '@rowloom/sql';
import { type DataType, familyOf, TIMESTAMP } from '@rowloom/values';
import { formattedDate } from './dates/write.ts';
import { exactText } from './to-text.ts';

const NUMBER_PARTS = sql.text('^(-?)(\\d*)(.*)$');

/** Whether a field has another text than the exact one. */
export function isRespelled(type: DataType, { decimal, thousands, dateFormat }: Spelling): boolean {
  if (familyOf(type) === 'date') return dateFormat !== undefined;
  const hasFraction = type.kind === 'decimal' || type.kind === 'double';
  const isNumber = hasFraction || type.kind === 'integer' || type.kind === 'bigint';
  return (hasFraction && decimal === ',') || (isNumber && Boolean(thousands));
}

/** @param date fit to be repeated */
export function dateText(date: Scalar, format: string): Scalar {
  return formattedDate(sql.cast(date, TIMESTAMP), partsOfFormat(format));
}

/** A value as a file spells it. It must be fit to be repeated. */
export function fieldText(value: Scalar, type: DataType, spelling: Spelling): Scalar {
  const exact = exactText(value, type);
  if (!isRespelled(type, spelling)) return exact;
  const { decimal = '.', thousands, dateFormat = '' } = spelling;
  if (familyOf(type) === 'date') return dateText(value, dateFormat);
  const text = sql.call('replace', exact, sql.text('.'), sql.text(decimal));
  if (!thousands) return text;
  const part = (at: number): Scalar =>
    sql.call('regexExtract', text, NUMBER_PARTS, sql.integer(at));
  // Groups are counted from the end, and a pattern cannot look ahead.
  const backwards = sql.call('reverseAscii', part(2));
  const grouped = sql.call(
    'regexReplaceAll',
    backwards,
    sql.text('\\d{3}'),
    sql.text(`\\0${thousands}`),
  );
  const whole = sql.call('reverseAscii', sql.call('rtrim', grouped, sql.text(thousands)));
  return sql.joined(part(1), whole, part(3));
}
