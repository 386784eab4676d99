import type { ForeignKey, TableShape } from '@rowloom/mapping';
import { limited, quoteName, quoteTable, type TableName } from '@rowloom/sql';
import type { NumberedRows, Session } from '../connector.ts';

/**
 * The FROM and WHERE clauses that find the rows, as `s`, whose parent is in none of some tables.
 * @param rows the SQL of a table, or of a query in brackets
 */
export function withoutParent(
  rows: string,
  { pairs }: ForeignKey,
  parents: readonly TableName[],
): string {
  const names = pairs.map(({ column, refersTo }) => [
    `s.${quoteName(column)}`,
    quoteName(refersTo),
  ]);
  const joins = parents.map((parent, at) => {
    const on = names.map(([own, other]) => `p${at}.${other} = ${own}`);
    return `LEFT JOIN ${quoteTable(parent)} p${at} ON ${on.join(' AND ')}`;
  });
  const tests = names.flatMap(([own, other]) => [
    `${own} IS NOT NULL`,
    ...parents.map((_, at) => `p${at}.${other} IS NULL`),
  ]);
  return `FROM ${rows} s ${joins.join(' ')} WHERE ${tests.join(' AND ')}`;
}

/** The foreign keys by which a table refers to itself. */
export function ownKeysOf({ foreignKeys = [], ...table }: TableShape): ForeignKey[] {
  return foreignKeys.filter(({ parent }) => quoteTable(parent) === quoteTable(table));
}

/** Whether a staged row refers to a row of its own table that is not stored yet. */
export async function awaitsOwnRow(
  session: Pick<Session, 'query' | 'dialect'>,
  shape: TableShape,
  { staged, columns }: Pick<NumberedRows, 'staged' | 'columns'>,
): Promise<boolean> {
  for (const key of ownKeysOf(shape)) {
    if (!key.pairs.every(({ column }) => columns.includes(column))) continue;
    const orphans = withoutParent(quoteTable(staged), key, [shape]);
    if ((await session.query(limited(session.dialect, `SELECT 1 AS one ${orphans}`, 1))).length > 0)
      return true;
  }
  return false;
}
