import type { Span } from '@rowloom/values';
import { Mistake, mistake } from './mistake.ts';
import type { Typed } from './typed.ts';

export const DEFAULT_DATE_FORMAT = 'MM/DD/YYYY HH24:MI:SS.US';

const DATE_UNITS = {
  year: ['Y', 'YY', 'YYY', 'YYYY', 'RR', 'RRRR'],
  month: ['MM', 'MON', 'MONTH'],
  day: ['D', 'DD', 'DDD', 'DY', 'DAY'],
  hour: ['HH', 'HH12', 'HH24'],
  minute: ['MI'],
  second: ['SS'],
  millisecond: ['MS'],
  microsecond: ['US'],
  nanosecond: ['NS'],
} as const;

export type DateUnit = keyof typeof DATE_UNITS;

/** A part of a date that a format can fix. */
type Slot = 'year' | 'month' | 'day' | 'hour' | 'minute' | 'second' | 'fraction' | 'meridian';

/** Each element, with the parts of a date that it fixes when it is read. */
const ELEMENTS = {
  YYYY: ['year'],
  YYY: ['year'],
  YY: ['year'],
  Y: ['year'],
  RRRR: ['year'],
  RR: ['year'],
  MONTH: ['month'],
  MON: ['month'],
  MM: ['month'],
  DDD: ['month', 'day'],
  DD: ['day'],
  DAY: [],
  DY: [],
  D: [],
  J: ['year', 'month', 'day'],
  Q: [],
  WW: [],
  W: [],
  HH24: ['hour', 'meridian'],
  HH12: ['hour'],
  HH: ['hour'],
  AM: ['meridian'],
  'A.M.': ['meridian'],
  MI: ['minute'],
  SSSSS: ['hour', 'meridian', 'minute', 'second'],
  SS: ['second'],
  MS: ['fraction'],
  US: ['fraction'],
  NS: ['fraction'],
  FF: ['fraction'],
} as const satisfies Record<string, readonly Slot[]>;

export type DateElement = keyof typeof ELEMENTS;

export type FormatPart =
  /** `digits` is the number in FF1 to FF9. */
  | { readonly element: DateElement; readonly digits?: number }
  | { readonly text: string; readonly quoted: boolean };

const SYNONYMS = new Map([
  ['PM', 'AM'],
  ['P.M.', 'A.M.'],
]);
const WRITTEN_ONLY: readonly DateElement[] = ['Q', 'W', 'WW'];
const LONGEST_FORMAT = 200;
const NOWHERE: Span = { start: 0, end: 0 };

/** Runs of one letter are taken whole, so that SSSS is never read as SS twice. */
const PIECES =
  /"[^"]*"|[AP]\.M\.|MONTH|MON|DAY|DY|HH24|HH12|FF[1-9]|MI|MS|US|NS|[AP]M|MM|DDD?|([a-z])\1*|[^a-z]/giu;

function isElement(spelling: string): spelling is DateElement {
  return Object.hasOwn(ELEMENTS, spelling);
}

/** The parts of a format argument, or of the default format if there is none. */
export function dateFormatOf(argument: Typed | undefined): FormatPart[] {
  const format = argument?.kind === 'literal' ? argument.text : DEFAULT_DATE_FORMAT;
  return partsOfFormat(format, argument?.span);
}

export function partsOfFormat(format: string, span: Span = NOWHERE): FormatPart[] {
  const refuse = (message: string): never => mistake('date-format', message, span);
  if (format.replaceAll('"', '') === '') refuse('The format is empty.');
  if (format.length > LONGEST_FORMAT) refuse(`A format has up to ${LONGEST_FORMAT} characters.`);
  return (format.match(PIECES) ?? []).map((piece): FormatPart => {
    const spelling = SYNONYMS.get(piece.toUpperCase()) ?? piece.toUpperCase();
    if (piece === '"') refuse('A double quote in the format is not closed.');
    if (piece.startsWith('"')) return { text: piece.slice(1, -1), quoted: true };
    if (!/^[a-z]/i.test(piece)) return { text: piece, quoted: false };
    if (spelling === 'X') return { text: '.', quoted: false };
    if (spelling === 'T') return { text: piece, quoted: true };
    if (/^FF\d$/.test(spelling)) return { element: 'FF', digits: Number(spelling[2]) };
    if (isElement(spelling)) return { element: spelling };
    const known = Object.keys(ELEMENTS).join(', ');
    return refuse(
      `${piece} is not an element of a date format. Use ${known}, or put text in double quotes.`,
    );
  });
}

export function elementsOf(parts: readonly FormatPart[]): DateElement[] {
  return parts.flatMap((part) => ('element' in part ? [part.element] : []));
}

export function checkInputFormat(format: Typed | undefined): void {
  if (format) checkReadable(dateFormatOf(format), format.span);
}

/** Why dates cannot be read in a format that is a setting, and not part of an expression. */
export function dateFormatProblem(format: string): string | undefined {
  try {
    checkReadable(partsOfFormat(format), NOWHERE);
    return undefined;
  } catch (error) {
    if (error instanceof Mistake) return error.message;
    throw error;
  }
}

function checkReadable(parts: readonly FormatPart[], span: Span): void {
  const refuse = (message: string): never => mistake('date-format', message, span);
  const fixedBy = new Map<Slot, DateElement>();
  for (const element of elementsOf(parts)) {
    if (WRITTEN_ONLY.includes(element)) refuse(`${element} can be written, but not read.`);
    for (const slot of ELEMENTS[element]) {
      const rival = fixedBy.get(slot);
      if (rival === element)
        refuse(`The format has ${element} twice.${element === 'MM' ? ' Minutes are MI.' : ''}`);
      if (rival) refuse(`${rival} does not go with ${element}.`);
      fixedBy.set(slot, element);
    }
  }
  const meridian = fixedBy.get('meridian');
  if (meridian && !fixedBy.has('hour')) refuse(`${meridian} needs an hour, HH or HH12.`);
  if (fixedBy.size === 0) refuse('The format has no part of a date.');
}

/** Why dates cannot be written in a format that is a setting, and not part of an expression. */
export function outputFormatProblem(format: string): string | undefined {
  try {
    return elementsOf(partsOfFormat(format)).length > 0
      ? undefined
      : 'The format has no part of a date.';
  } catch (error) {
    if (error instanceof Mistake) return error.message;
    throw error;
  }
}

function isUnit(name: string): name is DateUnit {
  return name in DATE_UNITS;
}

/** The unit that an argument names; the day if there is none. */
export function dateUnitOf(argument: Typed | undefined): DateUnit {
  if (!argument) return 'day';
  const spelling = argument.kind === 'literal' ? argument.text.trim().toUpperCase() : '';
  const unit = Object.keys(DATE_UNITS)
    .filter(isUnit)
    .find((one) => DATE_UNITS[one].some((known) => known === spelling));
  const known = "'YYYY', 'MM', 'DD', 'HH', 'MI', 'SS', 'MS', 'US' and 'NS'";
  return unit ?? mistake('date-unit', `The unit must be one of ${known}.`, argument.span);
}
