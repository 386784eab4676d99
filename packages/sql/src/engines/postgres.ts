import { asDecimal, type DataType, type TypeKind, wholeDigits } from '@rowloom/values';
import { postgres } from '../dialects/postgres.ts';
import { quoteText } from '../quote.ts';
import { type EngineDialect, GIVES_UP, type LetterCases, type Spelling } from './engine-dialect.ts';
import { amidBlanks, PLAIN_NUMBER, REAL_TIME, whole, withPattern } from './patterns.ts';
import { DAY, doubleText, formatPieces, sharedSpellings } from './shared.ts';

/** What a text is cast to, to have the value again that it was made of. */
const TYPES: Record<TypeKind, string> = {
  string: 'TEXT',
  integer: 'INTEGER',
  bigint: 'BIGINT',
  decimal: 'NUMERIC',
  double: 'DOUBLE PRECISION',
  boolean: 'BOOLEAN',
  date: 'DATE',
  timestamp: 'TIMESTAMP',
  binary: 'BYTEA',
};
const DATE_CODES: Record<string, string> = {
  ...{ Y: 'YYYY', y: 'YY', B: 'FMMonth', b: 'Mon', m: 'MM', j: 'DDD', d: 'DD', A: 'FMDay' },
  ...{ a: 'Dy', H: 'HH24', I: 'HH12', p: 'AM', M: 'MI', S: 'SS', g: 'MS', f: 'US' },
};

/** Text is compared by its bytes. */
function bytewise(text: string): string {
  return `(${text} COLLATE "C")`;
}

/** SQL has no way to raise but by failing. */
export function raising(value: string, type: string): string {
  return `CAST(CAST(CAST(${quoteText(GIVES_UP)} || CAST(${value} AS TEXT) AS INTEGER) AS TEXT) AS ${type})`;
}

function matching(pattern: string): string {
  return `$1 ~ ${amidBlanks(pattern, '$')}`;
}

/** From 1e15 on, the two choose different digits and forms. */
const DOUBLE_TEXT = doubleText(
  "$1 = 'NaN'",
  `CASE WHEN abs($1) >= 1e15 THEN ${raising('$1', 'TEXT')} WHEN $1 = trunc($1) THEN CAST($1 AS TEXT) || '.0' ELSE CAST($1 AS TEXT) END`,
);

function cast(from: TypeKind, to: DataType): string | undefined {
  if (to.kind === 'string') return bytewise(from === 'double' ? DOUBLE_TEXT : 'CAST($1 AS TEXT)');
  return from === 'double' && to.kind !== 'double'
    ? undefined
    : `CAST($1 AS ${postgres.valueType(to)})`;
}

function fitted(to: DataType): string {
  const rounded = `round(CAST($1 AS NUMERIC), ${asDecimal(to).scale})`;
  const limit = 2n ** (to.kind === 'bigint' ? 63n : 31n);
  const fits =
    to.kind === 'decimal'
      ? `abs(${rounded}) < 1e${wholeDigits(to)}`
      : `${rounded} BETWEEN ${-limit} AND ${limit - 1n}`;
  return `CAST(CASE WHEN ${fits} THEN ${rounded} END AS ${postgres.valueType(to)})`;
}

/** Before version 16 there is no way to ask whether text would convert. */
function tryCast(from: TypeKind, to: DataType): string | undefined {
  const isExact = to.kind === 'integer' || to.kind === 'bigint' || to.kind === 'decimal';
  if (from !== 'string') return isExact && from !== 'double' ? fitted(to) : undefined;
  if (isExact) return `CASE WHEN ${matching(PLAIN_NUMBER)} THEN ${fitted(to)} END`;
  if (to.kind === 'double')
    return `CASE WHEN ${matching(`${PLAIN_NUMBER}|(?i)nan|-?inf(?:inity)?`)} THEN CAST($1 AS DOUBLE PRECISION) END`;
  // A cast would round the digits beyond the microseconds.
  const cut = "regexp_replace($1, '(\\.[0-9]{6})[0-9]+', '\\1')";
  return `CASE WHEN ${matching(`-?infinity|${REAL_TIME}`)} THEN CAST(CAST(${cut} AS TIMESTAMP) AS ${TYPES[to.kind]}) END`;
}

/** The value goes behind its place as text, since nothing else that gives a first value works in a window too. */
function byPlace(end: 'min' | 'max', skipsNull: boolean): Spelling {
  const value = skipsNull ? "':' || CAST($1 AS TEXT)" : "coalesce(':' || CAST($1 AS TEXT), '')";
  const found = `${end}(${bytewise(`(lpad(CAST($2 AS TEXT), 19, '0') || ${value})`)})$over`;
  return ({ kind }) =>
    `CAST(CASE WHEN length(${found}) > 19 THEN substr(${found}, 21) END AS ${TYPES[kind]})`;
}

/** Rounds half to even, which the division itself does not, and at a scale of its own. */
const divideDecimal: Spelling = (_a, _b, { literal: scale }) => {
  const halves = `div($1 * 2e${scale}, $2)`;
  const isTie = `mod($1 * 2e${scale}, $2) = 0 AND abs(mod(${halves}, 4)) = 1`;
  return `(CASE WHEN ${isTie} THEN trunc(${halves} * 0.5) ELSE round(${halves} * 0.5) END * 1e-${scale})`;
};

const formatTimestamp: Spelling = (_, { literal = '' }) => {
  // Quotes keep a code from running into the next.
  const pieces = formatPieces(literal).map(({ code, text }) =>
    code ? `${DATE_CODES[code]}""` : `"${text.replace(/["\\]/g, '\\$&')}"`,
  );
  return bytewise(`coalesce(to_char($1, ${quoteText(pieces.join(''))}), CAST($1 AS TEXT))`);
};

function rounding(name: 'round' | 'trunc'): Spelling {
  // PostgreSQL rounds a double half to even.
  const toWhole =
    name === 'round'
      ? 'CASE WHEN abs($1 - trunc($1)) = 0.5 THEN trunc($1) + sign($1) ELSE round($1) END'
      : 'trunc($1)';
  return ({ kind }, ...[places]) => {
    if (kind !== 'double') return `${name}(CAST($1 AS NUMERIC)${places ? ', $2' : ''})`;
    return (places?.literal ?? '0') === '0' ? toWhole : raising('$1', 'DOUBLE PRECISION');
  };
}

const WITH_EXPONENT = "ltrim(to_char($1, '9.99999999999999EEEE'))";
const SHORT_DOUBLE = `CASE WHEN $1 = 0 OR abs(CAST($1 AS NUMERIC)) >= 1e-4 AND abs(CAST($1 AS NUMERIC)) < 1e15 THEN CAST(CAST($1 AS NUMERIC) AS TEXT) ELSE regexp_replace(${WITH_EXPONENT}, '\\.?0*e', 'e') END`;

function spellings(cases: LetterCases | undefined): EngineDialect['spellings'] {
  const step = (count: string, unit: string): string => `${count} * INTERVAL '1 ${unit}'`;
  return {
    ...sharedSpellings(cases, 'octet_length($1) = length($1)'),
    // An interval is multiplied as a double, which holds the microseconds of only 285 years.
    addInterval: `($1 + ${step('$2', 'month')} + ${step(`($3 / ${DAY})`, 'day')} + ${step(`($3 % ${DAY})`, 'microsecond')})`,
    bitOr: 'bit_or($1)',
    bitwiseOr: '($1 | $2)',
    concat: 'concat($*)',
    concatRows: "string_agg($1, '')",
    cutTimestamp: `date_bin(${step('$2', 'microsecond')}, $1, TIMESTAMP '0001-01-01')`,
    datePart: ({ literal }) => `CAST(trunc(extract(${literal} FROM $2)) AS BIGINT)`,
    dateTrunc: 'date_trunc($1, CAST($2 AS TIMESTAMP))',
    divideDecimal,
    epochMicros: 'CAST(extract(epoch FROM $1) * 1000000 AS BIGINT)',
    firstBy: byPlace('min', true),
    formatTimestamp,
    fromHex: "decode($1, 'hex')",
    greatest: 'greatest($*)',
    inFirstRow: byPlace('min', false),
    inLastRow: byPlace('max', false),
    isFinite: ({ kind }) => (kind === 'double' ? "(abs($1) < 'Infinity')" : 'isfinite($1)'),
    isNaN: "($1 = 'NaN')",
    lastBy: byPlace('max', true),
    lastDay: "CAST(date_trunc('month', $1) + INTERVAL '1 month -1 day' AS DATE)",
    least: 'least($*)',
    left: 'left($1, CAST($2 AS INTEGER))',
    list: 'ARRAY[$*]',
    longDouble: bytewise(WITH_EXPONENT),
    lpad: 'lpad($*)',
    max: ({ kind }) => (kind === 'boolean' ? 'bool_or($1)' : 'max($1)'),
    md5: bytewise('md5($1)'),
    min: ({ kind }) => (kind === 'boolean' ? 'bool_and($1)' : 'min($1)'),
    parseTimestamp: 'CAST(NULL AS TIMESTAMP)',
    regexExtract: withPattern(
      '$',
      (pattern) => `coalesce((regexp_match($1, ${pattern}))[$3], left($1, 0))`,
    ),
    regexFinds: withPattern('$', (pattern) => `($1 ~ ${pattern})`),
    regexMatches: withPattern('$', (pattern) => `($1 ~ ${pattern})`, whole),
    regexReplace: withPattern('$', (pattern) => `regexp_replace($1, ${pattern}, $3)`),
    regexReplaceAll: withPattern('$', (pattern) => `regexp_replace($1, ${pattern}, $3, 'g')`),
    repeat: 'repeat($1, CAST($2 AS INTEGER))',
    replace: 'replace($*)',
    round: rounding('round'),
    rpad: 'rpad($*)',
    sha256: ({ kind }) =>
      bytewise(`encode(sha256(${kind === 'string' ? "convert_to($1, 'UTF8')" : '$1'}), 'hex')`),
    shortDouble: bytewise(doubleText("$1 = 'NaN'", SHORT_DOUBLE)),
    splitPart: 'split_part($*)',
    substring: (...args) =>
      `substr($1, CAST($2 AS INTEGER)${args[2] ? ', CAST($3 AS INTEGER)' : ''})`,
    toHex: bytewise("encode($1, 'hex')"),
    toSingle: 'CAST(CAST(CAST($1 AS REAL) AS TEXT) AS DOUBLE PRECISION)',
    trunc: rounding('trunc'),
    unnest: 'unnest($1)',
  };
}

/** @param cases needed only to run a plan that changes the case of text */
export function postgresEngine(cases?: LetterCases): EngineDialect {
  return {
    ...postgres,
    // Without a type, a text would be read as that of a cast, even in a branch that is never taken.
    text: (value) => bytewise(`TEXT ${quoteText(value)}`),
    spellings: spellings(cases),
    cast,
    tryCast,
    fence: 'OFFSET 0',
  };
}
