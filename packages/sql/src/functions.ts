/** How a function is written: `$1` and so on stand for its arguments, `$*` for all of them. */
export const STANDARD_FUNCTIONS = {
  abs: 'abs($1)',
  bitOr: 'bit_or($1)',
  bitwiseAnd: '($1 & $2)',
  bitwiseOr: '($1 | $2)',
  ceil: 'ceil($1)',
  character: 'chr($1)',
  coalesce: 'coalesce($*)',
  concat: 'concat($*)',
  concatRows: "string_agg($1, '')",
  cos: 'cos($1)',
  cosh: 'cosh($1)',
  count: 'count($1)',
  countRows: 'count(*)',
  datePart: 'date_part($1, $2)',
  dateTrunc: 'date_trunc($1, $2)',
  exp: 'exp($1)',
  firstValue: 'first_value($1)',
  floor: 'floor($1)',
  greatest: 'greatest($*)',
  lag: 'lag($*)',
  lead: 'lead($*)',
  least: 'least($*)',
  left: 'left($1, $2)',
  length: 'length($1)',
  ln: 'ln($1)',
  lower: 'lower($1)',
  lpad: 'lpad($*)',
  ltrim: 'ltrim($*)',
  max: 'max($1)',
  md5: 'md5($1)',
  min: 'min($1)',
  modulo: 'mod($1, $2)',
  nullIf: 'nullif($1, $2)',
  position: 'strpos($1, $2)',
  power: 'power($1, $2)',
  rank: 'rank()',
  repeat: 'repeat($1, $2)',
  replace: 'replace($*)',
  round: 'round($*)',
  rowNumber: 'row_number()',
  rpad: 'rpad($*)',
  rtrim: 'rtrim($*)',
  shiftRight: '($1 >> $2)',
  /** (text, length): the start of a value, for a message about it */
  shown: 'substr($1, 1, $2)',
  sign: 'sign($1)',
  sin: 'sin($1)',
  sinh: 'sinh($1)',
  splitPart: 'split_part($*)',
  sqrt: 'sqrt($1)',
  startsWith: 'starts_with($1, $2)',
  substring: 'substr($*)',
  sum: 'sum($1)',
  /** (value, order), over rows */
  sumInOrder: 'sum($1 ORDER BY $2)',
  tan: 'tan($1)',
  tanh: 'tanh($1)',
  /** (column, time): true at least where the column has that time or a later one, or an earlier one */
  timeFrom: '($1 >= $2)',
  timeUpTo: '($1 <= $2)',
  translate: 'translate($*)',
  trunc: 'trunc($*)',
  /** (list): a row for each item. Several in one SELECT go side by side. */
  unnest: 'unnest($1)',
  upper: 'upper($1)',
  varianceInOrder: 'var_samp($1 ORDER BY $2)',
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
  /** (value, order), over rows: the first or the last value that is not NULL */
  | 'firstBy'
  | 'lastBy'
  /** (value, order), over rows: the value in the first or the last row, NULL or not */
  | 'inFirstRow'
  | 'inLastRow'
  /** (value), over a window: the last value that is not NULL */
  | 'lastKnown'
  /** (text, strptime format): a short cut, which may be NULL even if the text is a date */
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
  | 'toSingle'
  | TextFunction
  | ListFunction
  | TimeFunction;

type TextFunction =
  /** (text), in UTF-8 */
  | 'byteLength'
  /** (text), of its first character; negative for empty text */
  | 'codePoint'
  | 'fromBase64'
  /** (hexadecimal digits), as a bigint */
  | 'fromHexNumber'
  /** (binary), NULL if it is not UTF-8 */
  | 'fromUtf8'
  /** (double), as text with 15 significant digits and an exponent */
  | 'longDouble'
  | 'regexEscape'
  /** (text, pattern), true if any part matches */
  | 'regexFinds'
  /** (text, pattern), the first four groups of one match, and (those, number), one of them */
  | 'regexGroups'
  | 'regexGroup'
  /** (text, pattern, replacement) */
  | 'regexReplaceAll'
  /** (text, part) */
  | 'contains'
  /** (text), which must be ASCII */
  | 'reverseAscii'
  | 'sha256'
  /** (bigint, base) */
  | 'toBase'
  | 'toBase64'
  | 'toUtf8'
  /** (values), 53 bits that look random, as a double from 0 up to 1 */
  | 'unitHash'
  /** (whole number, divisor), cut toward zero */
  | 'wholeQuotient'
  | 'xor';

type ListFunction =
  /** (text); empty text has one that is empty */
  | 'characters'
  /** (count), the numbers from 0 */
  | 'counting'
  /** (list, position from 1) */
  | 'itemAt'
  /** (list of texts), skipping NULL */
  | 'joinList'
  | 'list'
  /** (list, lambda of an item and perhaps its position from 1) */
  | 'mapList'
  /** (list, lambda of the result so far and an item, first result) */
  | 'reduceList'
  /** (text, pattern), every match */
  | 'regexExtractAll'
  | 'reverseList'
  /** (value), over rows: those that are not NULL, ascending */
  | 'sortedList'
  /** (text, separator) */
  | 'split';

type TimeFunction =
  /** (timestamp), since 1970 */
  | 'epochMicros'
  /** (name) */
  | 'isZone'
  | 'lastDay'
  /** (zone, timestamp): from the zone's clocks to UTC, and from UTC to the zone's clocks */
  | 'leaveZone'
  | 'enterZone';

export type SqlFunction = keyof typeof STANDARD_FUNCTIONS | SpecialFunction;
