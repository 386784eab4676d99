import { present } from '@rowloom/values';
import { quoteText } from '../quote.ts';
import type { Operand, Spelling } from './engine-dialect.ts';

const IGNORING_CASE = '(?i)';
const CLASSES: Record<string, string> = { '\\d': '0-9', '\\s': '\\t\\n\\f\\r ' };
/** RE2 takes the long s and the Kelvin sign for forms of these letters. */
const THIRD_FORMS: Record<string, string> = { s: '\u017f', k: '\u212a' };

/** Text for a number that every engine reads alike. */
export const PLAIN_NUMBER = '[+-]?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][+-]?\\d+)?';

const MONTH_AND_DAY =
  '(?:0[1-9]|1[0-2])-(?:0[1-9]|1\\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31';
const FOURTH = '(?:[02468][048]|[13579][26])';
const LEAP_YEAR = `(?:\\d\\d(?!00)${FOURTH}|${FOURTH}00)`;
/** A day that there is, and perhaps a time. */
export const REAL_TIME = `(?:\\d{4}-(?:${MONTH_AND_DAY})|${LEAP_YEAR}-02-29)(?:[ T]\\d\\d:[0-5]\\d(?::[0-5]\\d(?:\\.\\d+)?)?)?`;

function formsOf(letter: string): string {
  const small = letter.toLowerCase();
  return `${small}${letter.toUpperCase()}${THIRD_FORMS[small] ?? ''}`;
}

function inClass(members: string, ignoresCase: boolean): string {
  return members.replace(/\\.|a-z|[a-z]/gi, (member) => {
    if (member.startsWith('\\')) return CLASSES[member] ?? member;
    if (!ignoresCase) return member;
    return member === 'a-z' ? `a-zA-Z${Object.values(THIRD_FORMS).join('')}` : formsOf(member);
  });
}

/**
 * One of the compiler's own patterns, without the parts that depend on a locale or a library.
 * @param end what matches at the very end of a text
 */
export function plainPattern(pattern: string, end: string): string | undefined {
  const ignoresCase = pattern.includes(IGNORING_CASE);
  const rest = pattern.replace(/\\.|\(\?i\)/g, (part) => (part === IGNORING_CASE ? '' : part));
  if (ignoresCase && /(?!\p{ASCII})\p{Cased}/u.test(rest)) return undefined;
  return rest.replace(/\\.|\[(?:\\.|[^\]])+\]|[a-z$]/gi, (part) => {
    if (part === '$') return end;
    if (part.startsWith('[')) return inClass(part, ignoresCase);
    if (part.startsWith('\\')) return part in CLASSES ? `[${CLASSES[part]}]` : part;
    return ignoresCase ? `[${formsOf(part)}]` : part;
  });
}

/** For a function whose second argument is a pattern. `spell` is given that as SQL, and the other arguments. */
export function withPattern(
  end: string,
  spell: (pattern: string, ...rest: Operand[]) => string | undefined,
  around: (pattern: string) => string = (pattern) => pattern,
): Spelling {
  return (_, { literal }, ...rest) => {
    const pattern = literal === undefined ? undefined : plainPattern(around(literal), end);
    return pattern === undefined ? undefined : spell(quoteText(pattern), ...rest);
  };
}

/** As SQL, a pattern for a whole text that may have blanks around it. */
export function amidBlanks(pattern: string, end: string): string {
  return quoteText(present(plainPattern(`^\\s*(?:${pattern})\\s*$`, end)));
}

export function whole(pattern: string): string {
  return `^(?:${pattern})$`;
}
