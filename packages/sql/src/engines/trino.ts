import type { DataType, TypeKind } from '@rowloom/values';
import { standardValueType } from '../dialects/standard-types.ts';
import { quoteText } from '../quote.ts';
import { type EngineDialect, GIVES_UP, type LetterCases, type Spelling } from './engine-dialect.ts';
import { amidBlanks, PLAIN_NUMBER, REAL_TIME, whole, withPattern } from './patterns.ts';
import { DAY, doubleText, formatPieces, sharedSpellings } from './shared.ts';

const END = '\\z';
const TYPES: Partial<Record<TypeKind, string>> = {
  string: 'VARCHAR',
  timestamp: 'TIMESTAMP(6)',
  binary: 'VARBINARY',
};
const DATE_CODES: Record<string, string> = { B: 'M', A: 'W', I: 'h', M: 'i', S: 's' };
const DATE_PARTS: Record<string, string> = {
  dow: '(day_of_week($2) % 7)',
  microsecond: `(second($2) * 1000000 + ${fraction('$2', 6)})`,
};

function valueType(type: DataType): string {
  return TYPES[type.kind] ?? standardValueType(type);
}

/** Trino stores microseconds, but computes in milliseconds. The others are reached through the text. */
function fraction(time: string, digits: number): string {
  return `CAST(substr(CAST(CAST(${time} AS TIMESTAMP(6)) AS VARCHAR), -${digits}) AS BIGINT)`;
}

function raising(type: string): string {
  return `CAST(fail(${quoteText(GIVES_UP)} || CAST($1 AS VARCHAR)) AS ${type})`;
}

function matching(pattern: string): string {
  return `regexp_like($1, ${amidBlanks(pattern, END)})`;
}

const SHOWN_DOUBLE = doubleText(
  'is_nan($1)',
  "CASE WHEN $1 IS NULL THEN NULL WHEN abs($1) BETWEEN 1e-4 AND 1e15 THEN regexp_replace(format('%.22f', $1), '(\\.[0-9]+?)0*\\z', '$1') WHEN $1 = 0 THEN '0.0' ELSE regexp_replace(format('%.16e', $1), '\\.?0*e', 'e') END",
);

function cast(from: TypeKind, to: DataType, isShown: boolean): string | undefined {
  // Java does not always write the fewest digits.
  if (from === 'double' && to.kind !== 'double')
    return isShown && to.kind === 'string' ? SHOWN_DOUBLE : undefined;
  const plain = `CAST($1 AS ${valueType(to)})`;
  return from === 'timestamp' && to.kind === 'string'
    ? `rtrim(rtrim(CAST(CAST($1 AS TIMESTAMP(6)) AS VARCHAR), '0'), '.')`
    : plain;
}

function tryCast(from: TypeKind, to: DataType): string | undefined {
  const type = valueType(to);
  if (from !== 'string') return from === 'double' ? undefined : `TRY_CAST($1 AS ${type})`;
  const bare = "trim($1, U&' \\0009\\000A\\000C\\000D')";
  if (to.kind === 'date' || to.kind === 'timestamp') {
    const cut = `regexp_replace(replace(${bare}, 'T', ' '), '(\\.[0-9]{6})[0-9]+', '$1')`;
    return `CASE WHEN ${matching(`-?infinity|0000.*`)} THEN ${raising(type)} WHEN ${matching(REAL_TIME)} THEN CAST(CAST(${cut} AS TIMESTAMP(6)) AS ${type}) END`;
  }
  const isWhole = to.kind === 'integer' || to.kind === 'bigint';
  const number = isWhole ? `TRY_CAST(${bare} AS DECIMAL(38,0))` : bare;
  const special =
    to.kind === 'double'
      ? ` WHEN ${matching('(?i)nan|-?inf(?:inity)?')} THEN ${raising(type)}`
      : '';
  return `CASE WHEN ${matching(PLAIN_NUMBER)} THEN TRY_CAST(${number} AS ${type})${special} END`;
}

/** It adds no more of a unit than 32 bits hold. */
function later(micros: string): string {
  const months = "date_add('month', $2, CAST($1 AS TIMESTAMP(6)))";
  return `date_add('millisecond', ${micros} % ${DAY} / 1000, date_add('day', ${micros} / ${DAY}, ${months}))`;
}

const addInterval: Spelling = (_time, _months, { literal }) => {
  if (literal !== undefined && BigInt(literal) % 1000n === 0n) return later('$3');
  const rest = '((n % 1000 + 1000) % 1000)';
  const moved = `CAST(${later(`(n - ${rest})`)} AS VARCHAR)`;
  const micros = `lpad(CAST(${rest} AS VARCHAR), 3, '0')`;
  const time = `CAST(regexp_replace(${moved}, '...\\z') || ${micros} AS TIMESTAMP(6))`;
  return `transform(ARRAY[$3 + ${fraction('$1', 3)}], n -> ${time})[1]`;
};

const cutTimestamp: Spelling = (_, { literal = '' }) =>
  `CAST(regexp_replace(CAST(CAST($1 AS TIMESTAMP(6)) AS VARCHAR), '.{${literal.length - 1}}\\z', '${literal.slice(1)}') AS TIMESTAMP(6))`;

/** Its own quotient is rounded half up, at the scale of the dividend. */
const divideDecimal: Spelling = (_a, _b, { literal }) => {
  const scale = Number(literal);
  const tick = `DECIMAL '${scale > 0 ? `0.${'1'.padStart(scale, '0')}` : '1'}'`;
  const rounded = `(CAST($1 AS DECIMAL(38,${scale})) / $2)`;
  const isTie = `coalesce(TRY(2 * abs(${rounded} * $2 - $1) = abs($2) * ${tick}), ${raising('BOOLEAN')})`;
  return `CASE WHEN mod(${rounded}, 2 * ${tick}) <> 0 THEN ${rounded} - IF(${isTie}, sign(${rounded}) * ${tick}, 0) ELSE ${rounded} END`;
};

const formatTimestamp: Spelling = (_, { literal = '' }) => {
  const digits = 'substr(CAST(CAST($1 AS TIMESTAMP(6)) AS VARCHAR), -6';
  const pieces = formatPieces(literal).map(({ code, text }) => {
    if (code === 'f' || code === 'g') return `${digits}, ${code === 'f' ? 6 : 3})`;
    const format = code ? `%${DATE_CODES[code] ?? code}` : text.replaceAll('%', '%%');
    return `date_format(date_trunc('second', $1), ${quoteText(format)})`;
  });
  return `(${pieces.join(' || ')})`;
};

/** Its replacement names a group by $1, where DuckDB's has \1. */
function replacement(text: string | undefined): string | undefined {
  return text?.replace(/\\(\d)|\\\\|\$|(?<=\\\d)\d/g, (part, group) => {
    if (group) return `$${group}`;
    return part === '\\\\' ? part : `\\${part}`;
  });
}

/** It replaces every match. The compiler's patterns for one are all tied to an end of the text. */
const regexReplace = withPattern(END, (pattern, ...[other]) => {
  const text = replacement(other?.literal);
  return text === undefined ? undefined : `regexp_replace($1, ${pattern}, ${quoteText(text)})`;
});

function extreme(end: 'max' | 'min'): Spelling {
  return `array_${end}(filter(ARRAY[$*], one -> one IS NOT NULL))`;
}

function rounding(name: 'round' | 'truncate'): Spelling {
  return ({ kind }, ...[places]) => {
    if (kind !== 'double') return `${name}($1${places ? ', $2' : ''})`;
    return (places?.literal ?? '0') === '0' ? `${name}($1)` : undefined;
  };
}

function hashing(name: string): Spelling {
  return ({ kind }) => `lower(to_hex(${name}(${kind === 'string' ? 'to_utf8($1)' : '$1'})))`;
}

function spellings(cases: LetterCases | undefined): EngineDialect['spellings'] {
  const known = 'CASE WHEN $1 IS NOT NULL THEN $2 END';
  return {
    ...sharedSpellings(cases, 'length(to_utf8($1)) = length($1)'),
    addInterval,
    bitOr: 'bitwise_or_agg($1)',
    bitwiseOr: 'bitwise_or($1, $2)',
    concat: "array_join(ARRAY[$*], '')",
    cutTimestamp,
    datePart: ({ literal = '' }) => DATE_PARTS[literal] ?? `extract(${literal} FROM $2)`,
    dateTrunc: ({ literal }) => (literal === 'microsecond' ? '$2' : 'date_trunc($1, $2)'),
    divideDecimal,
    epochMicros: `(date_diff('second', TIMESTAMP '1970-01-01 00:00:00', date_trunc('second', CAST($1 AS TIMESTAMP(6)))) * 1000000 + ${fraction('$1', 6)})`,
    firstBy: `min_by($1, ${known})`,
    formatTimestamp,
    fromHex: 'from_hex($1)',
    greatest: extreme('max'),
    inFirstRow: 'min_by($1, $2)',
    inLastRow: 'max_by($1, $2)',
    isFinite: ({ kind }) => (kind === 'double' ? 'is_finite($1)' : '($1 = $1)'),
    isNaN: 'is_nan($1)',
    lastBy: `max_by($1, ${known})`,
    lastDay: 'last_day_of_month($1)',
    lastKnown: 'last_value($1) IGNORE NULLS',
    least: extreme('min'),
    left: 'substr($1, 1, $2)',
    lpad: 'lpad($*)',
    md5: hashing('md5'),
    parseTimestamp: 'CAST(NULL AS TIMESTAMP(6))',
    regexExtract: withPattern(
      END,
      (pattern) => `coalesce(regexp_extract($1, ${pattern}, $3), substr($1, 1, 0))`,
    ),
    regexFinds: withPattern(END, (pattern) => `regexp_like($1, ${pattern})`),
    regexMatches: withPattern(END, (pattern) => `regexp_like($1, ${pattern})`, whole),
    regexReplace,
    regexReplaceAll: regexReplace,
    repeat: "array_join(repeat($1, CAST($2 AS INTEGER)), '')",
    // It would put the replacement between all characters.
    replace: "CASE WHEN $2 = '' THEN $1 ELSE replace($*) END",
    round: rounding('round'),
    rpad: 'rpad($*)',
    sha256: hashing('sha256'),
    splitPart: 'coalesce(split_part($*), substr($1, 1, 0))',
    substring: 'substr($*)',
    toHex: 'lower(to_hex($1))',
    trunc: rounding('truncate'),
  };
}

/** @param cases needed only to run a plan that changes the case of text */
export function trinoEngine(cases?: LetterCases): EngineDialect {
  return {
    name: 'Trino',
    // A plain text has a type of its own length, which a table would keep.
    text: (value) => `VARCHAR ${quoteText(value)}`,
    truth: String,
    limit: (count, offset) => `OFFSET ${offset} LIMIT ${count}`,
    inlinesSteps: true,
    valueType,
    spellings: spellings(cases),
    cast,
    tryCast,
  };
}
