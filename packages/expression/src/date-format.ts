import { mistake } from './mistake.ts';
import type { Typed } from './typed.ts';

export const DEFAULT_DATE_FORMAT = 'MM/DD/YYYY HH24:MI:SS.US';

export type DateUnit =
  'year' | 'month' | 'day' | 'hour' | 'minute' | 'second' | 'millisecond' | 'microsecond';

/** Longest spelling first, which is the order in which they are tried. */
const ELEMENTS = [
  'MONTH',
  'YYYY',
  'HH24',
  'HH12',
  'MON',
  'DAY',
  'YY',
  'MM',
  'DD',
  'DY',
  'HH',
  'MI',
  'SS',
  'MS',
  'US',
  'AM',
  'PM',
] as const;

export type DateElement = (typeof ELEMENTS)[number];
export type FormatPart =
  { readonly element: DateElement } | { readonly text: string; readonly quoted: boolean };

const UNITS: Record<DateUnit, readonly string[]> = {
  year: ['Y', 'YY', 'YYY', 'YYYY'],
  month: ['MM', 'MON', 'MONTH'],
  day: ['D', 'DD', 'DDD', 'DY', 'DAY'],
  hour: ['HH', 'HH12', 'HH24'],
  minute: ['MI'],
  second: ['SS'],
  millisecond: ['MS'],
  microsecond: ['US'],
};

/** The parts of a format argument, or of the default format if there is none. */
export function dateFormatOf(argument: Typed | undefined): FormatPart[] {
  const format = argument?.kind === 'literal' ? argument.text : DEFAULT_DATE_FORMAT;
  if (argument && format.replaceAll('"', '') === '')
    mistake('date-format', 'The format is empty.', argument.span);
  // Runs of one letter are taken whole, so that SSSSS or DDD is never read as shorter elements.
  const pieces =
    format.match(/"[^"]*"|MONTH|MON|DAY|DY|HH24|HH12|MI|MS|US|[AP]M|MM|([a-z])\1*|[^a-z]/gi) ?? [];
  return pieces.map((piece) => {
    if (piece.length > 1 && piece.startsWith('"'))
      return { text: piece.slice(1, -1), quoted: true };
    if (!/^[a-z"]/i.test(piece)) return { text: piece, quoted: false };
    const element = ELEMENTS.find((one) => one === piece.toUpperCase());
    if (element) return { element };
    const message = `${piece} is not a date format element that Rowloom knows. Use ${ELEMENTS.join(', ')}, or put text in double quotes.`;
    return mistake('date-format', message, argument?.span ?? { start: 0, end: 0 });
  });
}

export function unitOfElement(spelling: string): DateUnit | undefined {
  const isUnit = (name: string): name is DateUnit => name in UNITS;
  return Object.keys(UNITS)
    .filter(isUnit)
    .find((unit) => UNITS[unit].includes(spelling));
}

/** The unit that an argument names; the day if there is none. */
export function dateUnitOf(argument: Typed | undefined): DateUnit {
  if (!argument) return 'day';
  const unit = argument.kind === 'literal' ? unitOfElement(argument.text.toUpperCase()) : undefined;
  const message = "The unit must be one of 'YYYY', 'MM', 'DD', 'HH', 'MI', 'SS', 'MS' and 'US'.";
  return unit ?? mistake('date-unit', message, argument.span);
}
