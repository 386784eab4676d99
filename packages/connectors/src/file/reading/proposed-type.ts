import { elementsOf, partsOfFormat } from '@rowloom/expression';
import type { FileFormat } from '@rowloom/mapping';
import {
  BIGINT,
  BOOLEAN,
  DATE,
  type DataType,
  DOUBLE,
  decimal,
  MAX_PRECISION,
  STRING,
  TIMESTAMP,
} from '@rowloom/values';
import { dateReadings } from './dates.ts';
import type { Habits } from './habits.ts';
import { numberReadings } from './numbers.ts';
import { dateIn, numberIn } from './values.ts';

/** Up to so many digits, DuckDB computes with 64 bits. */
const QUICK_DIGITS = 18;
const PADDED = /^\s*-?0\d/;
/** A plus as in a phone number, or a letter as in the part number 12E3. */
const CODE = /^\s*(?:\+|\d+e\d+\s*$)/i;

/** The distinct values of a column that are not blank, apart by whether the format holds them as numbers. */
export interface Sample {
  readonly texts: readonly string[];
  readonly numbers: readonly string[];
  /** The format could have held the texts as numbers. */
  readonly isTyped: boolean;
}

export type Family = 'number' | 'date' | 'boolean' | 'string';

function areCodes({ texts, numbers, isTyped }: Sample, { leadingZeros }: FileFormat): boolean {
  const all = (shape: RegExp): boolean =>
    numbers.length === 0 && texts.every((text) => shape.test(text));
  return (
    texts.some((text) => CODE.test(text) || (!leadingZeros && PADDED.test(text))) ||
    all(/^\d{3}(?:[ .]\d{3}){2,}$/) ||
    (isTyped && all(/^\d+$/))
  );
}

export function familyIn(sample: Sample, settings: FileFormat): Family {
  const { texts, numbers } = sample;
  if (texts.length + numbers.length === 0) return 'string';
  if (texts.every(numberReadings)) return areCodes(sample, settings) ? 'string' : 'number';
  if (numbers.length > 0) return 'string';
  if (texts.every((text) => /^\s*(?:true|false)\s*$/i.test(text))) return 'boolean';
  return texts.every(dateReadings) ? 'date' : 'string';
}

/** With room for larger values than those seen. Whole numbers beyond 64 bits are most likely identifiers. */
function numberType({ texts, numbers }: Sample, habits: Habits): DataType {
  let [whole, scale] = [0, 0];
  const note = (number: string): void => {
    const [before = '', after = ''] = number.replace('-', '').split('.');
    [whole, scale] = [Math.max(whole, before.length), Math.max(scale, after.length)];
  };
  for (const text of numbers) note(String(numberIn(text, habits, true)));
  for (const text of texts) {
    const number = numberIn(text, habits);
    const readings =
      typeof number === 'string' ? [number] : Object.values(numberReadings(text) ?? {});
    for (const reading of readings) note(reading ?? '');
  }
  if (scale === 0) return whole <= QUICK_DIGITS ? BIGINT : STRING;
  // A format that holds numbers drops their last zeros.
  if (numbers.length > 0) scale = Math.max(scale, 2);
  if (whole + scale > MAX_PRECISION)
    return [...texts, ...numbers].some((text) => /e/i.test(text)) ? DOUBLE : STRING;
  return decimal(whole + scale + 3 <= QUICK_DIGITS ? QUICK_DIGITS : MAX_PRECISION, scale);
}

function dateType({ texts }: Sample, habits: Habits): DataType {
  const dates = texts.map((text) =>
    dateIn(text, { ...habits, dateOrder: habits.dateOrder ?? 'dmy' }),
  );
  const has = (part: RegExp): boolean =>
    dates.some((date) => typeof date === 'string' && part.test(date));
  if (!texts.some((text) => text.includes(':'))) return DATE;
  return { ...TIMESTAMP, zoned: has(/ .*[Z+-]/) };
}

export function proposedType(sample: Sample, family: Family, habits: Habits): DataType {
  if (family === 'number') return numberType(sample, habits);
  if (family === 'date') return dateType(sample, habits);
  return family === 'boolean' ? BOOLEAN : STRING;
}

/** That of a column whose values all look as the file's own date format does. */
export function formattedType(
  { texts, numbers }: Sample,
  { dateFormat }: FileFormat,
): DataType | undefined {
  if (dateFormat === undefined || texts.length === 0 || numbers.length > 0) return undefined;
  const parts = partsOfFormat(dateFormat);
  const lookOf = (text: string): string =>
    text
      .trim()
      .replace(/\d+/g, '0')
      .replace(/\p{L}+/gu, 'a');
  const look = parts.map((part) => {
    if ('text' in part) return part.text;
    return /^(?:MON|DY|DAY|A)/.test(part.element) ? 'a' : '0';
  });
  const isDigits = lookOf(look.join('')) === '0';
  const fits = (text: string): boolean =>
    lookOf(text) === lookOf(look.join('')) &&
    (!isDigits || text.trim().length === dateFormat.replace('24', '').length);
  if (!texts.every(fits)) return undefined;
  return elementsOf(parts).some((element) => element.startsWith('HH')) ? TIMESTAMP : DATE;
}
