import type { DateElement, FormatPart } from '@rowloom/expression';
import { type Scalar, sql } from '@rowloom/sql';

interface ElementRule {
  readonly write: string;
  /** The strptime code, where it is not the one for writing. */
  readonly read?: string;
  readonly pattern: string;
  /** The pattern when a separator shows where the element ends. */
  readonly loose?: string;
}

const TWO_DIGITS = { pattern: '\\d\\d', loose: '\\d\\d?' };
const HOUR_OF_12: ElementRule = { write: '%I', pattern: '0[1-9]|1[0-2]', loose: '0?[1-9]|1[0-2]' };
const MERIDIAN: ElementRule = { write: '%p', pattern: '[AaPp][Mm]' };

const RULES: Record<DateElement, ElementRule> = {
  YYYY: { write: '%Y', pattern: '\\d{4}' },
  YY: { write: '%y', read: '%Y', pattern: '\\d\\d' },
  MONTH: { write: '%B', pattern: '[A-Za-z]{3,9}' },
  MON: { write: '%b', pattern: '[A-Za-z]{3}' },
  MM: { write: '%m', ...TWO_DIGITS },
  DD: { write: '%d', ...TWO_DIGITS },
  DAY: { write: '%A', pattern: '[A-Za-z]{6,9}' },
  DY: { write: '%a', pattern: '[A-Za-z]{3}' },
  HH24: { write: '%H', ...TWO_DIGITS },
  HH12: HOUR_OF_12,
  HH: HOUR_OF_12,
  MI: { write: '%M', ...TWO_DIGITS },
  SS: { write: '%S', ...TWO_DIGITS },
  MS: { write: '%g', read: '%f', pattern: '\\d{3}', loose: '\\d{1,3}' },
  US: { write: '%f', pattern: '\\d{6}', loose: '\\d{1,6}' },
  AM: MERIDIAN,
  PM: MERIDIAN,
};

export function strftimeFormat(parts: readonly FormatPart[]): Scalar {
  return sql.text(
    parts
      .map((part) =>
        'element' in part ? RULES[part.element].write : part.text.replaceAll('%', '%%'),
      )
      .join(''),
  );
}

/** Reads text in a format, or gives NULL. strptime is lenient, so a pattern checks the shape first. */
export function parseFormatted(text: Scalar, parts: readonly FormatPart[]): Scalar {
  const elements = parts.flatMap((part) => ('element' in part ? [part.element] : []));
  const pattern = sql.text(
    `^\\s*${parts.map((_, index) => patternAt(parts, index)).join('')}\\s*$`,
  );
  const fields = elements.map((element, index) => `${element === 'YY' ? '20' : ''}\\${index + 1}`);
  const hasMeridian = elements.some((element) => RULES[element] === MERIDIAN);
  const codes = elements
    .map((element) => RULES[element])
    .map((rule) => (rule === HOUR_OF_12 && !hasMeridian ? '%H' : (rule.read ?? rule.write)));
  const spaced = sql.call('regexReplace', text, pattern, sql.text(fields.join(' ')));
  return sql.when(
    sql.call('regexMatches', text, pattern),
    sql.call('parseTimestamp', spaced, sql.text(codes.join(' '))),
  );
}

function patternAt(parts: readonly FormatPart[], index: number): string {
  const isDigits = (part: FormatPart | undefined): boolean =>
    part !== undefined && 'element' in part && !RULES[part.element].pattern.startsWith('[');
  const part = parts[index];
  if (!part) return '';
  // As in PowerCenter, any separator stands for any other.
  if ('text' in part)
    return part.quoted || /\d/.test(part.text)
      ? part.text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
      : '[^0-9A-Za-z]';
  const { pattern, loose } = RULES[part.element];
  return `(${isDigits(parts[index - 1]) || isDigits(parts[index + 1]) ? pattern : (loose ?? pattern)})`;
}
