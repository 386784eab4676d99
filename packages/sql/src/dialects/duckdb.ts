import { type Dialect, STANDARD_FUNCTIONS } from '../dialect.ts';
import { standardColumnType, standardValueType } from './standard-types.ts';

export const duckdb: Dialect = {
  name: 'DuckDB',
  functions: {
    ...STANDARD_FUNCTIONS,
    addInterval: '($1 + to_months($2) + to_microseconds($3))',
    cutTimestamp: 'time_bucket(to_microseconds($2), $1)',
    divideDecimal: 'decimal_division($1, $2, $3)',
    formatTimestamp: 'strftime($1, $2)',
    fromHex: 'unhex($1)',
    hasNul: 'contains($1, chr(0))',
    isFinite: 'isfinite($1)',
    isNaN: 'isnan($1)',
    parseTimestamp: 'try_strptime($1, $2)',
    regexExtract: 'regexp_extract($1, $2, $3)',
    regexMatches: 'regexp_full_match($1, $2)',
    regexReplace: 'regexp_replace($1, $2, $3)',
    shortDouble: "printf('%.15g', $1)",
    toHex: 'lower(hex($1))',
    // Through text, so that the double is the one that reading the stored value gives.
    toSingle: 'CAST(CAST(TRY_CAST($1 AS REAL) AS TEXT) AS DOUBLE)',
  },
  update: 'UPDATE',
  keyForms: (stored, staged) => [[stored, staged]],
  valueType: standardValueType,
  columnType: standardColumnType,
  tryCast: (operand, _from, to) => `TRY_CAST(${operand} AS ${standardValueType(to)})`,
};
