import { type DateElement, elementsOf, type FormatPart } from '@rowloom/expression';
import { type Scalar, sql } from '@rowloom/sql';
import { BIGINT, BOOLEAN, literalPattern, present, STRING, TIMESTAMP } from '@rowloom/values';
import { runParameter, type Scope } from '../scope.ts';
import {
  assembled,
  DAY,
  type DateParts,
  inRange,
  JULIAN_EPOCH,
  partOf,
  SECOND,
  shifted,
  withinCalendar,
} from './calendar.ts';
import { strftimeFormat } from './write.ts';

const MONTHS =
  'january february march april may june july august september october november december'.split(
    ' ',
  );
const WEEKDAYS = 'sunday monday tuesday wednesday thursday friday saturday'.split(' ');

/** The most digits of each element that is a number. */
const WIDTHS: Partial<Record<DateElement, number>> = {
  ...{ YYYY: 4, YYY: 3, YY: 2, Y: 1, RRRR: 4, RR: 2, MM: 2, DDD: 3, DD: 2, D: 1, J: 7 },
  ...{ HH24: 2, HH12: 2, HH: 2, MI: 2, SSSSS: 5, SS: 2, MS: 3, US: 6, NS: 9, FF: 9 },
};
const YEARS: readonly DateElement[] = ['YYYY', 'YYY', 'YY', 'Y', 'RRRR', 'RR'];
const FRACTIONS: readonly DateElement[] = ['MS', 'US', 'NS', 'FF'];
/** They say nothing that the other elements do not. */
const IGNORED: readonly DateElement[] = ['DAY', 'DY', 'D'];
/** strptime reads these as Rowloom does, once the text is known to have the right shape. */
const PLAIN: readonly DateElement[] = [
  'YYYY',
  'MM',
  'MON',
  'MONTH',
  'DD',
  'HH24',
  'MI',
  'SS',
  'US',
  'FF',
];

function wordPattern(element: DateElement): string {
  if (element === 'AM' || element === 'A.M.') return '[ap]\\.?m\\.?';
  const names = element.startsWith('M') ? MONTHS : WEEKDAYS;
  return names.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join('|');
}

function isDigits(part: FormatPart | undefined): boolean {
  return part !== undefined && ('text' in part ? /\d/.test(part.text) : part.element in WIDTHS);
}

function patternOf(part: FormatPart, isBesideDigits: boolean): string {
  if ('text' in part) {
    if (part.quoted || /\d/.test(part.text)) return literalPattern(part.text);
    // As in PowerCenter, any separator stands for any other.
    return part.text === ' ' ? '(?: +|[^0-9a-z])' : '[^0-9a-z]';
  }
  const { element, digits } = part;
  const width = digits ?? WIDTHS[element];
  // Only a separator can show where a short number ends. A year is never short.
  const isFull = element !== 'FF' || digits ? isBesideDigits || YEARS.includes(element) : false;
  if (element === 'RRRR' && !isBesideDigits) return '(\\d{4}|\\d{2})';
  const body = width ? `\\d{${isFull ? width : 1},${width}}` : wordPattern(element);
  return `(${IGNORED.includes(element) ? '?:' : ''}${body})`;
}

function shapeOf(parts: readonly FormatPart[], isDefault: boolean): Scalar {
  const patterns = parts.map((part, index) =>
    patternOf(part, isDigits(parts[index - 1]) || isDigits(parts[index + 1])),
  );
  const last = parts.at(-1);
  const hasLooseFraction = last && 'element' in last && (isDefault || last.element === 'FF');
  const fraction =
    hasLooseFraction && parts.length > 2 && !isDigits(parts.at(-2)) ? patterns.splice(-2) : [];
  return sql.text(`(?i)^\\s*${patterns.join('')}(?:${fraction.join('')})?\\s*$`);
}

/** Reads bound text in a format, or gives NULL. */
export function parsedDate(
  text: Scalar,
  parts: readonly FormatPart[],
  isDefault: boolean,
  scope: Scope,
): Scalar {
  const shape = shapeOf(parts, isDefault);
  const fits = scope.name(sql.call('regexFinds', text, shape), BOOLEAN);
  const quick = parsedQuickly(sql.when(fits, text), parts, scope);
  const elements = elementsOf(parts).filter((element) => !IGNORED.includes(element));
  const groups = sql.text(elements.map((_, index) => `\\${index + 1}`).join('|'));
  const isWanted = quick ? sql.and([fits, sql.isNull(quick)]) : fits;
  const fields = scope.name(
    sql.when(isWanted, sql.call('regexReplace', text, shape, groups)),
    STRING,
  );
  const fieldOf = (element: DateElement): Scalar =>
    sql.call('splitPart', fields, sql.text('|'), sql.integer(elements.indexOf(element) + 1));
  const date = new Fields(elements, fieldOf, sql.notNull(fields), scope).date();
  return quick ? sql.call('coalesce', quick, date) : date;
}

/** Most text has the very separators of its format, and strptime is far quicker than taking it apart. */
function parsedQuickly(
  text: Scalar,
  parts: readonly FormatPart[],
  scope: Scope,
): Scalar | undefined {
  const elements = elementsOf(parts);
  const format = strftimeFormat(parts);
  if (!format || !elements.includes('YYYY') || !elements.every((one) => PLAIN.includes(one)))
    return undefined;
  return scope.name(
    withinCalendar(sql.call('parseTimestamp', text, sql.text(format)), scope),
    TIMESTAMP,
  );
}

/** Makes a date of the pieces of text that the elements matched. */
class Fields {
  readonly #elements: readonly DateElement[];
  readonly #textOf: (element: DateElement) => Scalar;
  readonly #isMatch: Scalar;
  readonly #scope: Scope;

  constructor(
    elements: readonly DateElement[],
    textOf: (element: DateElement) => Scalar,
    isMatch: Scalar,
    scope: Scope,
  ) {
    this.#elements = elements;
    this.#textOf = textOf;
    this.#isMatch = isMatch;
    this.#scope = scope;
  }

  date(): Scalar {
    const [zero, one] = [sql.integer(0), sql.integer(1)];
    const parts: DateParts = {
      year: this.#named(this.#first('J') ? sql.integer(1970) : this.#year()),
      month: this.#month() ?? one,
      day: this.#number('DD') ?? one,
      hour: this.#hour() ?? zero,
      minute: this.#number('MI') ?? zero,
      second: this.#number('SS') ?? zero,
      microsecond: this.#fraction() ?? zero,
    };
    const date = assembled(parts, this.#scope);
    const counts = [
      this.#counted('J', 1_721_426, 5_373_484, JULIAN_EPOCH, DAY),
      this.#counted('DDD', 1, 366, 1, DAY),
      this.#counted('SSSSS', 0, 86_399, 0, SECOND),
    ].filter((count) => count !== undefined);
    if (counts.length === 0) return date;
    const moved = this.#scope.name(
      shifted(
        date,
        0,
        counts.reduce((a, b) => sql.plus(a, b)),
      ),
      TIMESTAMP,
    );
    return this.#first('DDD')
      ? sql.when(sql.equal(partOf(moved, 'year'), parts.year), moved)
      : moved;
  }

  #first(...wanted: readonly DateElement[]): DateElement | undefined {
    return this.#elements.find((element) => wanted.includes(element));
  }

  #named(number: Scalar): Scalar {
    return this.#scope.name(sql.when(this.#isMatch, number), BIGINT);
  }

  #number(element: DateElement): Scalar | undefined {
    return this.#first(element) && this.#named(sql.cast(this.#textOf(element), BIGINT));
  }

  /** The microseconds that a count of days or seconds adds. */
  #counted(
    element: DateElement,
    least: number,
    most: number,
    origin: number,
    size: number,
  ): Scalar | undefined {
    const count = this.#number(element);
    return (
      count &&
      sql.times(sql.minus(inRange(count, least, most), sql.integer(origin)), sql.bigint(size))
    );
  }

  /** What the text does not give of the year is that of the run's. */
  #year(): Scalar {
    const now = partOf(runParameter('clock', TIMESTAMP), 'year');
    const element = this.#first(...YEARS);
    if (!element) return now;
    const given = present(this.#number(element));
    const rest = (year: Scalar, size: number): Scalar =>
      sql.call('modulo', year, sql.integer(size));
    if (element.startsWith('Y'))
      return sql.plus(sql.minus(now, rest(now, 10 ** element.length)), given);
    const soon = sql.plus(now, sql.integer(50));
    const isLate = sql.binary(given, '>=', sql.integer(50));
    const nearest = sql.plus(
      sql.minus(soon, rest(soon, 100)),
      given,
      sql.when(isLate, sql.integer(-100), sql.integer(0)),
    );
    return sql.when(sql.binary(given, '<', sql.integer(100)), nearest, given);
  }

  #month(): Scalar | undefined {
    const named = this.#first('MON', 'MONTH');
    if (!named) return this.#number('MM');
    const start = sql.call('lower', sql.call('left', this.#textOf(named), sql.integer(3)));
    const starts = sql.text(`   ${MONTHS.map((name) => name.slice(0, 3)).join(' ')}`);
    return this.#named(
      sql.call('wholeQuotient', sql.call('position', starts, start), sql.integer(4)),
    );
  }

  #hour(): Scalar | undefined {
    const [onDial, meridian] = [this.#first('HH', 'HH12'), this.#first('AM', 'A.M.')];
    if (!onDial) return this.#number('HH24');
    const hour = inRange(present(this.#number(onDial)), 1, 12);
    if (!meridian) return this.#named(hour);
    const isAfternoon = sql.call(
      'startsWith',
      sql.call('lower', this.#textOf(meridian)),
      sql.text('p'),
    );
    const half = sql.when(isAfternoon, sql.integer(12), sql.integer(0));
    return this.#named(sql.plus(sql.call('modulo', hour, sql.integer(12)), half));
  }

  /** Digits beyond the microseconds are cut. */
  #fraction(): Scalar | undefined {
    const element = this.#first(...FRACTIONS);
    const digits =
      element && sql.call('rpad', this.#textOf(element), sql.integer(6), sql.text('0'));
    return digits && this.#named(sql.cast(digits, BIGINT));
  }
}
