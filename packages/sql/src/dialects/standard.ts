import type { Dialect, Joined, RowIdentity } from '../dialect.ts';
import { STANDARD_FUNCTIONS } from '../functions.ts';
import { quoteText } from '../quote.ts';
import { standardColumnType, standardValueType } from './standard-types.ts';

export function assignments(sets: readonly (readonly [string, string])[], prefix = ''): string {
  return sets.map(([column, value]) => `${prefix}${column} = ${value}`).join(', ');
}

export function updateFrom(verb: string): Dialect['update'] {
  return ({ table, source, condition }, sets) =>
    `${verb} ${table} AS t SET ${assignments(sets)} FROM ${source} WHERE ${condition}`;
}

export function deleteByAlias({ table, source, condition }: Joined): string {
  return `DELETE t FROM ${table} t, ${source} WHERE ${condition}`;
}

export function fetchNext(count: number, offset: number): string {
  return `OFFSET ${offset} ROWS FETCH NEXT ${count} ROWS ONLY`;
}

/** For a database that has no truth values, but only conditions. */
export function asCondition(value: boolean): string {
  return `(1 = ${Number(value)})`;
}

export function comparingRows(rowIdentity: RowIdentity): Pick<Dialect, 'rowIdentity' | 'same'> {
  const side = (pairs: readonly (readonly string[])[], at: number): string =>
    rowIdentity.image(pairs.flatMap((pair) => pair[at] ?? []));
  return { rowIdentity, same: (pairs) => `${side(pairs, 0)} = ${side(pairs, 1)}` };
}

/** The plain pair lets an index find the rows. The second undoes a loose collation. */
export function textKeysBy(exact: (column: string) => string): Dialect['keyForms'] {
  return (stored, staged, type) => [
    [stored, staged],
    ...(type.kind === 'string' ? [[exact(stored), exact(staged)] as const] : []),
  ];
}

export const STANDARD = {
  functions: STANDARD_FUNCTIONS,
  text: quoteText,
  truth: String,
  limit: (count, offset) => `LIMIT ${count}${offset > 0 ? `\nOFFSET ${offset}` : ''}`,
  insert: (table, columns) => `INSERT INTO ${table} (${columns})`,
  update: updateFrom('UPDATE'),
  call: (routine, kind, args) => `${kind === 'procedure' ? 'CALL' : 'SELECT'} ${routine}(${args})`,
  savepoint: { set: 'SAVEPOINT', rewind: 'ROLLBACK TO SAVEPOINT', release: 'RELEASE SAVEPOINT' },
  createdName: (name) => name,
  // A table that has been renamed keeps the names of its indexes.
  indexNamed: (name) => `IF NOT EXISTS ${name}`,
  temporaryPrefix: '',
  createTemporary: (name, { columns, from }) =>
    `CREATE TEMPORARY TABLE ${name} AS SELECT ${columns} FROM ${from}`,
  valueType: standardValueType,
  columnType: standardColumnType,
} satisfies Partial<Dialect>;
