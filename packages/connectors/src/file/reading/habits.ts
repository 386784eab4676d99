import {
  DATE_ORDERS,
  type DateOrder,
  DECIMAL_MARKS,
  type DecimalMark,
  type FileFormat,
  type Spelling,
} from '@rowloom/mapping';
import { dateReadings } from './dates.ts';
import { numberReadings } from './numbers.ts';

/** How one file writes numbers and dates, as far as that is known. */
export interface Habits {
  readonly decimal?: DecimalMark;
  /** Nothing suggests that 1.234 might be a thousand and more. */
  readonly trustsPoints: boolean;
  readonly dateOrder?: DateOrder;
  /** The only mark that may group digits. */
  readonly thousands?: string;
  /** A number may start with zeros. */
  readonly padsNumbers: boolean;
}

export interface Specimens {
  readonly numbers: readonly string[];
  readonly dates: readonly string[];
}

/** The ways of writing that are the only way to read one of some texts. */
function provenBy<Way extends string>(
  texts: readonly string[],
  ways: readonly Way[],
  read: (text: string) => { readonly [One in Way]?: string } | undefined,
): Way[] {
  const proven = new Set<Way>();
  for (const text of new Set(texts)) {
    const readings = read(text);
    const [only, other] = ways.filter((way) => readings?.[way] !== undefined);
    if (only && !other) proven.add(only);
  }
  return [...proven];
}

function decimalOf({ decimal, thousands }: Spelling): DecimalMark | undefined {
  if (thousands === '.') return decimal ?? ',';
  return decimal ?? (thousands === ',' || thousands === '' ? '.' : undefined);
}

/** What a column says comes before the habits of its file. */
export function habitsOfField(habits: Habits, field: Spelling): Habits {
  const decimal = decimalOf(field);
  return decimal
    ? { ...habits, decimal, thousands: field.thousands, trustsPoints: decimal === '.' }
    : habits;
}

/**
 * A setting decides, or else the values that can be read in only one way, if they agree.
 * @param found the settings that fit the file. With another delimiter it was saved in another place, where the decimal mark may differ too.
 */
export function habitsOf(
  saved: FileFormat,
  found: FileFormat,
  { numbers, dates }: Specimens,
): Habits {
  const isAsSaved = (saved.delimiter ?? ',') === (found.delimiter ?? ',');
  const marked = numbers.filter((text) => /[.,]/.test(text));
  const marks = provenBy(marked, DECIMAL_MARKS, numberReadings);
  const orders = provenBy(
    dates.filter((text) => !/^\d{4}/.test(text)),
    DATE_ORDERS,
    dateReadings,
  );
  // Between commas, one stray 12,5 must not turn each 1.234 into 1234.
  const isStray = marks[0] === ',' && found.delimiter === ',';
  const mark = marks.length === 1 && !isStray ? marks[0] : undefined;
  const decimal = (isAsSaved ? decimalOf(saved) : undefined) ?? mark;
  return {
    decimal,
    padsNumbers: saved.leadingZeros ?? found.kind === 'fixed',
    thousands: isAsSaved ? saved.thousands : undefined,
    trustsPoints: decimal ? decimal === '.' : found.delimiter !== ';' && !marks.includes(','),
    dateOrder: saved.dateOrder ?? (orders.length === 1 ? orders[0] : undefined),
  };
}
