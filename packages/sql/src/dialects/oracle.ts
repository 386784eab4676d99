import { asDecimal, type DataType, isUndeclaredDecimal } from '@rowloom/values';
import type { Dialect } from '../dialect.ts';
import { STANDARD_FUNCTIONS } from '../functions.ts';
import { asCondition, assignments, fetchNext, STANDARD } from './standard.ts';

/** In bytes. An index takes about 6,400, with the usual size of a block. */
const LONGEST = { varchar: 4000, char: 2000, raw: 2000, key: 6000 };

function columnType(type: DataType, keyWidth: number): string {
  const room = keyWidth > 0 ? Math.floor(LONGEST.key / keyWidth) : Number.POSITIVE_INFINITY;
  switch (type.kind) {
    case 'string': {
      const { length, padded } = type;
      if (length === undefined || length * 4 > room)
        return `VARCHAR2(${Math.min(room, LONGEST.varchar)})`;
      if (length > LONGEST.varchar) return 'CLOB';
      return `${padded && length <= LONGEST.char ? 'CHAR' : 'VARCHAR2'}(${length} CHAR)`;
    }
    case 'double':
      return type.single ? 'BINARY_FLOAT' : 'BINARY_DOUBLE';
    case 'date':
      return 'DATE';
    case 'timestamp':
      return `TIMESTAMP(${type.precision})${type.zoned ? ' WITH TIME ZONE' : ''}`;
    case 'binary':
      return keyWidth > 0 ? `RAW(${Math.min(room, LONGEST.raw)})` : 'BLOB';
    default: {
      const { precision, scale } = asDecimal(type);
      return isUndeclaredDecimal(type) ? 'NUMBER' : `NUMBER(${precision},${scale})`;
    }
  }
}

/** For Oracle 18 and later, in a session that reads ISO dates and compares bytes. */
export const oracle: Dialect = {
  ...STANDARD,
  name: 'Oracle',
  // Beside a TIMESTAMP, a DATE column would lose its index. A TIMESTAMP may have nine digits.
  functions: {
    ...STANDARD_FUNCTIONS,
    timeFrom: "($1 >= CAST(CAST($2 AS TIMESTAMP) AS DATE) - INTERVAL '1' SECOND)",
    timeUpTo: "($1 <= CAST($2 AS TIMESTAMP) + INTERVAL '0.000001' SECOND)",
  },
  truth: asCondition,
  limit: fetchNext,
  lacksLeadFrame: true,
  lacksReturning: true,
  longestList: 1000,
  update: ({ table, source, condition }, sets) =>
    `MERGE INTO ${table} t USING ${source} ON (${condition}) WHEN MATCHED THEN UPDATE SET ${assignments(sets, 't.')}`,
  // Unlike a query, a block lets a function write.
  call: (routine, kind, args) =>
    kind === 'procedure'
      ? `BEGIN ${routine}(${args}); END;`
      : `DECLARE rowloom_result VARCHAR2(32767); BEGIN rowloom_result := ${routine}(${args}); END;`,
  savepoint: { set: 'SAVEPOINT', rewind: 'ROLLBACK TO SAVEPOINT' },
  createdName: (name) => (/^[a-z][\w$#]*$/i.test(name) ? name.toUpperCase() : name),
  commitsDefinitions: true,
  indexNamed: (name) => name,
  createTemporary: (name, { columns, from }) =>
    `CREATE GLOBAL TEMPORARY TABLE ${name} ON COMMIT DELETE ROWS AS SELECT ${columns} FROM ${from}`,
  copiesRules: true,
  same: (pairs) => pairs.map(([a, b]) => `DECODE(${a}, ${b}, 1, 0) = 1`).join(' AND '),
  keyForms: (stored, staged) => [[stored, staged]],
  valueType: (type) => (type.kind === 'timestamp' ? 'TIMESTAMP' : columnType(type, 0)),
  columnType,
};
