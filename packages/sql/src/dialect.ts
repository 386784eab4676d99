import type { DataType } from '@rowloom/values';

/** How a function is written: `$1` and so on stand for its arguments, `$*` for all of them. */
export const STANDARD_FUNCTIONS = {
  abs: 'abs($1)',
  bitOr: 'bit_or($1)',
  bitwiseOr: '($1 | $2)',
  coalesce: 'coalesce($*)',
  concat: 'concat($*)',
  count: 'count($1)',
  countRows: 'count(*)',
  dateTrunc: 'date_trunc($1, $2)',
  firstValue: 'first_value($1)',
  greatest: 'greatest($*)',
  length: 'length($1)',
  lower: 'lower($1)',
  lpad: 'lpad($*)',
  ltrim: 'ltrim($*)',
  max: 'max($1)',
  min: 'min($1)',
  modulo: 'mod($1, $2)',
  nullIf: 'nullif($1, $2)',
  replace: 'replace($*)',
  round: 'round($*)',
  rowNumber: 'row_number()',
  rpad: 'rpad($*)',
  rtrim: 'rtrim($*)',
  substring: 'substr($*)',
  trunc: 'trunc($*)',
  upper: 'upper($1)',
} as const;

/** Functions that have no standard spelling. A dialect that lacks one refuses the plan by name. */
type SpecialFunction =
  /** (timestamp, months, microseconds) */
  | 'addInterval'
  /** (timestamp, microseconds per step) */
  | 'cutTimestamp'
  /** (dividend, divisor, scale of the result) */
  | 'divideDecimal'
  /** (timestamp, strftime format) */
  | 'formatTimestamp'
  | 'fromHex'
  | 'hasNul'
  | 'isFinite'
  | 'isNaN'
  /** (text, strptime format), NULL if it does not parse */
  | 'parseTimestamp'
  /** (text, pattern, group) */
  | 'regexExtract'
  /** (text, pattern), true if the whole text matches */
  | 'regexMatches'
  /** (text, pattern, replacement), first match only */
  | 'regexReplace'
  /** (double), as text with 15 significant digits */
  | 'shortDouble'
  | 'toHex'
  /** (double), rounded to single precision; NULL if it overflows */
  | 'toSingle';

export type SqlFunction = keyof typeof STANDARD_FUNCTIONS | SpecialFunction;

/** What differs between the SQL of one database and another. */
export interface Dialect {
  readonly name: string;
  readonly functions: Partial<Record<SqlFunction, string>>;
  /** The start of an UPDATE that fails, and does not skip or replace rows, on a conflict. */
  readonly update: string;
  /**
   * Pairs of SQL, over a table's column and a staged one, that are all equal exactly when the plan
   * sees the two values as equal. The database's own `=` may find more, or fewer.
   * @param indexed a unique index of the table finds each row by the key as it is staged
   */
  keyForms(
    stored: string,
    staged: string,
    type: DataType,
    indexed: boolean,
  ): (readonly [string, string])[];
  /** The type of values while they are computed with. */
  valueType(type: DataType): string;
  /** The type of a column in a table that Rowloom creates. */
  columnType(type: DataType): string;
  /** Undefined if the database cannot cast without raising. */
  tryCast(operand: string, from: DataType, to: DataType): string | undefined;
}
