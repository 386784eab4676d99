import type { DateOrder } from '@rowloom/mapping';
import { TIMESTAMP, typedText } from '@rowloom/values';
import { tidied } from './numbers.ts';

const LONGEST = 64;
const MONTHS =
  'january february march april may june july august september october november december'.split(
    ' ',
  );
const TIME =
  /(?:T|,? +)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,6})0*)?)? ?([ap]m)? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?$/i;

/** What a text means in each order, if anything, in ISO form. */
export type DateReadings = { readonly [Order in DateOrder]?: string };

type Day = readonly [year?: string, month?: string, day?: string];

function monthNamed(name = ''): string | undefined {
  const at = MONTHS.findIndex((month) => month.startsWith(name.toLowerCase()));
  return at < 0 ? undefined : String(at + 1);
}

/** A year has four digits, since two leave its century in doubt. With points, the day always comes first. */
function daysIn(text: string): readonly [dayFirst: Day, monthFirst?: Day] {
  const [, year, , month, day] =
    /^(\d{4})([-/.])(\d\d?)\2(\d\d?)$/.exec(text) ?? /^(\d{4})()(\d\d)(\d\d)$/.exec(text) ?? [];
  if (year) return [[year, month, day]];
  const [, first, sign, second, last] = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})$/.exec(text) ?? [];
  if (last) return [[last, second, first], sign === '.' ? undefined : [last, first, second]];
  const named =
    /^(?<day>\d\d?)\.?[ /-]?(?<month>[a-z]{3,9})[.,]?[ /-]?(?<year>\d{4})$/i.exec(text) ??
    /^(?<month>[a-z]{3,9})\.? (?<day>\d\d?),? (?<year>\d{4})$/i.exec(text);
  const { groups } = named ?? {};
  return [groups ? [groups.year, monthNamed(groups.month), groups.day] : []];
}

function timeIn(match: RegExpExecArray): string {
  const [, hour, minute, second = '00', fraction, half, zone = ''] = match;
  const afternoon = half?.toLowerCase() === 'pm' ? 12 : 0;
  const hours = half && Number(hour) <= 12 ? (Number(hour) % 12) + afternoon : hour;
  const offset = /^[zu]/i.test(zone) ? 'Z' : zone;
  return ` ${hours}:${minute}:${second}${fraction ? `.${fraction}` : ''}${offset}`;
}

/** Undefined if the text is no date. */
export function dateReadings(written: string): DateReadings | undefined {
  if (written.length > LONGEST) return undefined;
  const text = tidied(written);
  const time = TIME.exec(text);
  const [dayFirst, monthFirst] = daysIn(text.slice(0, time?.index));
  const iso = ([year, month, day]: Day): string | undefined =>
    month && typedText(`${year}-${month}-${day}${time ? timeIn(time) : ''}`, TIMESTAMP);
  const dmy = iso(dayFirst);
  const mdy = monthFirst ? iso(monthFirst) : dmy;
  return (dmy ?? mdy) === undefined ? undefined : { dmy, mdy };
}
