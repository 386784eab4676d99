import type { DataType } from '@rowloom/values';
import type { Dialect } from '../dialect.ts';
import { STANDARD_FUNCTIONS } from '../functions.ts';
import { quoteText } from '../quote.ts';
import {
  asCondition,
  assignments,
  deleteByAlias,
  fetchNext,
  STANDARD,
  textKeysBy,
} from './standard.ts';
import { standardColumnType, standardValueType } from './standard-types.ts';

/** A clustered key has 900 bytes, and a character takes two. This leaves room for columns of other types. */
const KEY_CHARACTERS = 400;
const LONGEST_NVARCHAR = 4000;

function columnType(type: DataType, keyWidth: number): string {
  const most = keyWidth > 0 ? Math.floor(KEY_CHARACTERS / keyWidth) : undefined;
  switch (type.kind) {
    case 'string': {
      const length = Math.min(
        type.length ?? Number.POSITIVE_INFINITY,
        most ?? Number.POSITIVE_INFINITY,
      );
      return length > LONGEST_NVARCHAR
        ? 'NVARCHAR(MAX)'
        : `${type.padded ? 'NCHAR' : 'NVARCHAR'}(${length})`;
    }
    case 'decimal':
      return standardValueType(type);
    case 'double':
      return type.single ? 'REAL' : 'FLOAT';
    case 'boolean':
      return 'BIT';
    case 'timestamp':
      return `${type.zoned ? 'DATETIMEOFFSET' : 'DATETIME2'}(${type.precision})`;
    case 'binary':
      return `VARBINARY(${most ?? 'MAX'})`;
    default:
      return standardColumnType(type);
  }
}

function bytesOf(column: string): string {
  return `CAST(${column} AS VARBINARY(MAX))`;
}

/** For SQL Server 2016 and later, in a session with QUOTED_IDENTIFIER. */
export const mssql: Dialect = {
  ...STANDARD,
  name: 'SQL Server',
  // A DATETIME is shown in milliseconds but held in 300ths of a second, and a DATETIME2 may have a seventh digit.
  functions: {
    ...STANDARD_FUNCTIONS,
    countRows: 'count_big(*)',
    timeFrom: '($1 >= DATEADD(millisecond, -4, CAST($2 AS DATETIME2)))',
    timeUpTo: '($1 <= DATEADD(millisecond, 4, CAST($2 AS DATETIME2)))',
  },
  // A backslash at the end of a line would join that to the next.
  text: (value) => `N${quoteText(value).replace(/\\(?=\r?\n)/g, "\\' + N'")}`,
  truth: asCondition,
  limit: (count, offset, isOrdered) =>
    `${isOrdered ? '' : 'ORDER BY (SELECT NULL) '}${fetchNext(count, offset)}`,
  keepsOrder: fetchNext(Number.MAX_SAFE_INTEGER, 0),
  lacksNullOrder: true,
  lacksLeadFrame: true,
  lacksRowValues: true,
  lacksInnerWith: true,
  lacksReturning: true,
  longestList: 1000,
  update: ({ table, source, condition }, sets) =>
    `UPDATE t SET ${assignments(sets)} FROM ${table} t, ${source} WHERE ${condition}`,
  deleteJoined: deleteByAlias,
  call: (routine, kind, args) =>
    kind === 'procedure' ? `EXECUTE ${routine} ${args}` : `SELECT ${routine}(${args})`,
  savepoint: { set: 'SAVE TRANSACTION', rewind: 'ROLLBACK TRANSACTION' },
  indexNamed: (name) => name,
  temporaryPrefix: '#',
  createTemporary: (name, { columns, from }) => `SELECT ${columns} INTO ${name} FROM ${from}`,
  copiesRules: true,
  // INTERSECT takes NULL for equal to NULL.
  same(pairs) {
    const [left, right] = [
      pairs.map(([one]) => bytesOf(one)),
      pairs.map(([, one]) => bytesOf(one)),
    ];
    return `EXISTS (SELECT ${left.join(', ')} INTERSECT SELECT ${right.join(', ')})`;
  },
  // Its `=` also ignores blanks at the end.
  keyForms: textKeysBy(bytesOf),
  valueType: (type) =>
    columnType(type.kind === 'timestamp' ? { ...type, precision: 6, zoned: false } : type, 0),
  columnType,
};
