import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { TableName } from '@rowloom/sql';
import { present } from '@rowloom/values';
import type { HeldRows, Rows, WriteSession } from '../connector.ts';

/** Appends rows from wherever they are. Returns the number that the table stored. */
export async function load(
  session: WriteSession,
  table: TableName,
  rows: Rows | HeldRows,
  onRows: (count: number) => void = () => {},
): Promise<number> {
  if (!('query' in rows)) return session.load(table, rows, onRows);
  const count = await (rows.isOne
    ? loadOne(session, table, rows)
    : session.execute(present(await session.insertOf?.(table, rows))));
  onRows(count);
  return count;
}

/** A row that is tried alone may be a refused one, and only the bulk path says which column refuses a value. */
async function loadOne(session: WriteSession, table: TableName, rows: HeldRows): Promise<number> {
  const line = await buffer(session.dump(rows.query));
  const columns = rows.columns.map(({ column }) => column);
  return session.restore(table, columns, Readable.from([line]));
}

/** Lets rows be made ready while the database does other work. */
export function expect(session: WriteSession, rows: Rows | HeldRows): void {
  if (!('query' in rows)) session.expect?.(rows);
}
