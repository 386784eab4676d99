import { type Cell, type DataType, formatType, typedText, wholeDigits } from '@rowloom/values';
import { dateReadings } from './dates.ts';
import type { Habits } from './habits.ts';
import { numberReadings, withoutExponent } from './numbers.ts';

const LEAP_DAY = String.raw`(?:\d\d(?:0[48]|[2468][048]|[13579][26])|2000)-02-29`;
const MONTH_AND_DAY = String.raw`(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31`;
const DAY = String.raw`(?:(?!0000)\d{4}-(?:${MONTH_AND_DAY})|${LEAP_DAY})`;
const TIME = String.raw`[ T](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,6})?Z?`;
const START = String.raw`-?(?!0\d)`;
/** A spreadsheet shows a whole number of more digits with an exponent, and saves it so. */
const SHOWN_DIGITS = 11;
const SHORT_TRUTHS = new Map(Object.entries({ t: '1', y: '1', f: '0', n: '0' }));
const SERIAL_DAY = /^\d{5}(?:[.,]\d+)?$/;
const NOT_FORMATTED =
  "is not a date. If it is a spreadsheet's number of a day, format its cells as dates there";
const NOT_KNOWN = 'is not a date in a known form. If it is one, give the column a date format';

/** Why a text is not a value, to follow the text. */
export interface Complaint {
  readonly reason: string;
  /** It is one of two values, and a setting would say which. */
  readonly isDoubt?: boolean;
}

/** Spellings that are surely values of a type, and that DuckDB reads as such. */
export function plainPattern(type: DataType): string | undefined {
  switch (type.kind) {
    case 'integer':
      return `${START}\\d{1,${type.small ? 4 : 9}}`;
    case 'bigint':
      return `${START}\\d{1,18}`;
    case 'decimal': {
      const whole = wholeDigits(type) > 0 ? `\\d{1,${wholeDigits(type)}}` : '0';
      return `${START}${whole}${type.scale > 0 ? `(?:\\.\\d{1,${type.scale}})?` : ''}`;
    }
    case 'double':
      return `${START}\\d{1,30}(?:\\.\\d{1,30})?(?:[eE][+-]?\\d\\d?)?`;
    case 'boolean':
      return '(?:true|false|TRUE|FALSE|True|False|1|0)';
    case 'date':
      return DAY;
    case 'timestamp':
      return `${DAY}(?:${TIME})?`;
    default:
      return undefined;
  }
}

/** The number that a text is, whatever type is to hold it. */
export function numberIn(text: string, habits: Habits, isNumeric = false): string | Complaint {
  if (isNumeric) return withoutExponent(text);
  const readings = numberReadings(text);
  if (!readings) return { reason: 'is not a number' };
  const { '.': point, ',': comma } = readings;
  if (habits.decimal) {
    const marks = [habits.decimal, habits.thousands];
    if (
      habits.thousands !== undefined &&
      text
        .trim()
        .match(/[., ']/g)
        ?.some((one) => !marks.includes(one))
    )
      return { reason: 'groups its digits with another mark than the one that is set' };
    const mark = habits.decimal === '.' ? 'point' : 'comma';
    return (
      readings[habits.decimal] ?? {
        reason: `is not a number with a decimal ${mark}, as this file has`,
      }
    );
  }
  const isSure = !point || !comma || point === comma || (habits.trustsPoints && text.includes('.'));
  if (isSure) return point ?? comma ?? text;
  const reason = `may be ${point} or ${comma}. Set the file's decimal mark (--decimal)`;
  return { reason, isDoubt: true };
}

export function dateIn(text: string, { dateOrder }: Habits): string | Complaint {
  const readings = dateReadings(text);
  if (!readings) return { reason: SERIAL_DAY.test(text) ? NOT_FORMATTED : NOT_KNOWN };
  const { dmy, mdy } = readings;
  if (dateOrder) {
    const first = dateOrder === 'dmy' ? 'day' : 'month';
    return (
      readings[dateOrder] ?? { reason: `is not a date with the ${first} first, as this file has` }
    );
  }
  if (!dmy || !mdy || dmy === mdy) return dmy ?? mdy ?? text;
  const reason = `may be ${dmy} or ${mdy}. Set the file's date order (--date-order)`;
  return { reason, isDoubt: true };
}

/** What a number would make of a code. */
function damageTo(
  text: string,
  number: string,
  type: DataType,
  habits: Habits,
): Complaint | undefined {
  if (!habits.padsNumbers && /^\s*-?0\d/.test(text))
    return {
      reason:
        'would lose its leading zeros. Give the port the type string, or let numbers start with zeros (--leading-zeros)',
    };
  const isWhole = type.kind === 'bigint' || (type.kind === 'decimal' && type.scale === 0);
  const given = /^([^e]*)e/i.exec(text)?.[1]?.replace(/\D/g, '').length ?? number.length;
  return isWhole && number.length > SHOWN_DIGITS && given < number.replace('-', '').length
    ? { reason: 'has lost digits, as a spreadsheet does to long numbers. Save that column as text' }
    : undefined;
}

function respelled(
  text: string,
  type: DataType,
  habits: Habits,
  isNumeric: boolean,
): string | Complaint {
  const misfit = {
    reason: `does not fit ${formatType(type)}. If it is right, give the port another type`,
  };
  if (type.kind === 'binary') return typedText(text, type) ?? misfit;
  if (type.kind === 'boolean')
    return typedText(text, type) ?? SHORT_TRUTHS.get(text.trim().toLowerCase()) ?? misfit;
  if (type.kind === 'date' || type.kind === 'timestamp') {
    const date = dateIn(text, habits);
    if (typeof date !== 'string' || type.kind === 'timestamp') return date;
    return /^\S+(?: 00:00:00(?:\.0+)?Z?)?$/.test(date) ? date.slice(0, 10) : misfit;
  }
  if (type.kind === 'double' && /^(?:nan|-?inf(?:inity)?)$/i.test(text)) return text;
  const number = numberIn(text, habits, isNumeric);
  if (typeof number !== 'string') return number;
  const damage = isNumeric ? undefined : damageTo(text, number, type, habits);
  return damage ?? typedText(number, type) ?? misfit;
}

/** Gives the exact text of a value. Only a string can be blank and yet not NULL. */
export type ValueReader = (text: string, isNumeric: boolean) => Cell | Complaint;

export function valueReader(type: DataType, habits: Habits): ValueReader {
  if (type.kind === 'string') return (text) => text;
  const plain = new RegExp(`^${plainPattern(type) ?? '(?!)'}$`);
  const isInDoubt = !habits.trustsPoints && (type.kind === 'decimal' || type.kind === 'double');
  return (text, isNumeric) => {
    if (plain.test(text) && !(isInDoubt && text.includes('.'))) return text;
    return text.trim() === '' ? null : respelled(text, type, habits, isNumeric);
  };
}
