import type { DataType } from '@rowloom/values';
import type { Dialect } from '../dialect.ts';
import { STANDARD_FUNCTIONS } from '../functions.ts';
import { comparingRows, STANDARD, textKeysBy } from './standard.ts';
import { standardColumnType, standardValueType } from './standard-types.ts';

/** Its bare DECIMAL has three places, and it has neither lengths nor most precisions of time. */
function columnType(type: DataType): string {
  if (type.kind === 'timestamp') return type.zoned ? 'TIMESTAMPTZ' : 'TIMESTAMP';
  return type.kind === 'string' || type.kind === 'decimal'
    ? standardValueType(type)
    : standardColumnType(type);
}

export const duckdb: Dialect = {
  ...STANDARD,
  name: 'DuckDB',
  functions: {
    ...STANDARD_FUNCTIONS,
    addInterval: '($1 + to_months($2) + to_microseconds($3))',
    cutTimestamp: 'time_bucket(to_microseconds($2), $1)',
    divideDecimal: 'decimal_division($1, $2, $3)',
    formatTimestamp: 'strftime($1, $2)',
    fromHex: 'unhex($1)',
    contains: 'contains($1, $2)',
    hasNul: 'contains($1, chr(0))',
    isFinite: 'isfinite($1)',
    isNaN: 'isnan($1)',
    parseTimestamp: 'try_strptime($1, $2)',
    regexExtract: 'regexp_extract($1, $2, $3)',
    regexMatches: 'regexp_full_match($1, $2)',
    regexReplace: 'regexp_replace($1, $2, $3)',
    firstBy: 'arg_min($1, $2)',
    inFirstRow: 'arg_min_null($1, $2)',
    inLastRow: 'arg_max_null($1, $2)',
    lastKnown: 'last_value($1 IGNORE NULLS)',
    lastBy: 'arg_max($1, $2)',
    shortDouble: "printf('%.15g', $1)",
    toHex: 'lower(hex($1))',
    // Through text, so that the double is the one that reading the stored value gives.
    toSingle: 'CAST(CAST(TRY_CAST($1 AS REAL) AS TEXT) AS DOUBLE)',

    byteLength: 'strlen($1)',
    codePoint: 'unicode($1)',
    fromBase64: 'from_base64($1)',
    fromHexNumber: "CAST('0x' || $1 AS BIGINT)",
    fromUtf8: 'TRY(decode($1))',
    longDouble: "printf('%.14e', $1)",
    regexEscape: 'regexp_escape($1)',
    regexFinds: 'regexp_matches($1, $2)',
    regexGroups: "regexp_extract($1, $2, ['1', '2', '3', '4'])",
    regexGroup: "struct_extract($1, '$2')",
    regexReplaceAll: "regexp_replace($1, $2, $3, 'g')",
    // It keeps a letter and its accent together, which no other function does.
    reverseAscii: 'reverse($1)',
    sha256: 'sha256($1)',
    toBase: 'to_base($1, $2)',
    toBase64: 'to_base64($1)',
    toUtf8: 'encode($1)',
    unitHash: '(CAST(hash(hash($*)) >> 11 AS DOUBLE) / 9007199254740992)',
    wholeQuotient: '($1 // $2)',
    xor: 'xor($1, $2)',

    characters: "string_split($1, '')",
    counting: 'range($1)',
    itemAt: 'list_extract($1, $2)',
    joinList: "array_to_string($1, '')",
    list: 'list_value($*)',
    mapList: 'list_transform($1, $2)',
    reduceList: 'list_reduce($1, $2, $3)',
    regexExtractAll: 'regexp_extract_all($1, $2)',
    reverseList: 'list_reverse($1)',
    sortedList: 'list_sort(list($1) FILTER (WHERE $1 IS NOT NULL))',
    split: 'string_split($1, $2)',

    epochMicros: 'epoch_us($1)',
    isZone:
      "($1 IN (SELECT name FROM pg_timezone_names() WHERE name LIKE '%/%' OR name IN ('UTC', 'GMT')))",
    lastDay: 'last_day($1)',
    leaveZone: "timezone('UTC', timezone($1, $2))",
    enterZone: "timezone($1, timezone('UTC', $2))",
  },
  ...comparingRows({
    handle: ['rowid'],
    image: (columns) => `CAST(row(${columns.join(', ')}) AS TEXT)`,
  }),
  keyForms: textKeysBy((column) => `encode(CAST(${column} AS TEXT))`),
  // It has one, whose rows no query can convert.
  lacksReturning: true,
  columnType,
  tryCast: (operand, to) => `TRY_CAST(${operand} AS ${standardValueType(to)})`,
};
