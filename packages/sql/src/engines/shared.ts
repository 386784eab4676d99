import type { TypeKind } from '@rowloom/values';
import { STANDARD_FUNCTIONS } from '../functions.ts';
import { quoteText } from '../quote.ts';
import type { EngineDialect, LetterCases, Spelling } from './engine-dialect.ts';

/** In microseconds. */
export const DAY = 86_400_000_000;

const ALIKE = [
  'abs',
  'ceil',
  'count',
  'countRows',
  'firstValue',
  'floor',
  'lag',
  'lead',
  'ltrim',
  'max',
  'min',
  'nullIf',
  'rank',
  'rowNumber',
  'rtrim',
  'shown',
  'sign',
  'startsWith',
  'translate',
] as const;

const SUMS: Partial<Record<TypeKind, string>> = {
  integer: 'sum($1)',
  bigint: 'sum(CAST($1 AS DECIMAL(38,0)))',
  decimal: 'sum($1)',
};

/** An engine's own change of case goes by its locale or its version of Unicode. */
function recasing(
  name: keyof LetterCases,
  cases: LetterCases | undefined,
  isAscii: string,
): Spelling {
  const { from = '', to = '' } = cases?.[name] ?? {};
  return `CASE WHEN ${isAscii} THEN ${name}($1) ELSE translate($1, ${quoteText(from)}, ${quoteText(to)}) END`;
}

/** @param isAscii a condition on `$1` */
export function sharedSpellings(
  cases: LetterCases | undefined,
  isAscii: string,
): EngineDialect['spellings'] {
  return {
    ...Object.fromEntries(ALIKE.map((name) => [name, STANDARD_FUNCTIONS[name]])),
    coalesce: (...args) => (args.length > 1 ? 'coalesce($*)' : '$1'),
    // PostgreSQL, from which every row comes, cannot hold one.
    hasNul: 'false',
    length: 'CAST(length($1) AS BIGINT)',
    lower: recasing('lower', cases, isAscii),
    modulo: (a, b) => (a.kind === 'double' || b.kind === 'double' ? undefined : 'mod($1, $2)'),
    position: 'CAST(strpos($1, $2) AS BIGINT)',
    // The sum of doubles depends on their order, and that of 64-bit integers may need more bits.
    sum: ({ kind }) => SUMS[kind],
    upper: recasing('upper', cases, isAscii),
    wholeQuotient: '(CAST($1 AS BIGINT) / CAST($2 AS BIGINT))',
  };
}

/** A strftime format as its codes, such as `%Y`, and the texts between them. */
export function formatPieces(format: string): { code?: string; text: string }[] {
  return [...format.matchAll(/%([^%])|(?:%%|[^%])+/g)].map(([text, code]) => ({
    code,
    text: text.replaceAll('%%', '%'),
  }));
}

/** DuckDB's text of a double, given SQL for that of a finite one. */
export function doubleText(isNoNumber: string, finite: string): string {
  const infinity = (sign: string): string =>
    `WHEN $1 = CAST('${sign}Infinity' AS DOUBLE PRECISION) THEN '${sign}inf'`;
  return `CASE WHEN ${isNoNumber} THEN 'nan' ${infinity('')} ${infinity('-')} ELSE ${finite} END`;
}
