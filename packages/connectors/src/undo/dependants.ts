import type { TableShape } from '@rowloom/mapping';
import { among, quoteName, quoteTable } from '@rowloom/sql';
import type { Session } from '../connector.ts';
import { labelOf } from '../writer/guards.ts';

/**
 * The first table whose other rows would be changed by a foreign key if some rows were deleted.
 * @param rows the SQL that follows FROM in a query for those rows
 * @param again the same, in a form that can stand in one statement with `rows`
 */
export async function reachedByDeleting(
  session: Pick<Session, 'query' | 'dependants' | 'describe' | 'dialect'>,
  shape: TableShape,
  rows: string,
  again: string | undefined = session.dialect.opensTemporaryOnce ? undefined : rows,
): Promise<string | undefined> {
  for (const { table, columns } of await session.dependants(shape)) {
    const { foreignKeys = [] } = (await session.describe(table)) ?? {};
    const { pairs } =
      foreignKeys.find(
        (key) =>
          key.pairs.length === columns.length &&
          key.pairs.every(({ column }) => columns.includes(column)),
      ) ?? {};
    if (!pairs) return labelOf(table);
    const own = pairs.map(({ column }) => quoteName(column));
    const refers = among(
      session.dialect,
      own,
      pairs.map(({ refersTo }) => quoteName(refersTo)),
      rows,
    );
    const referring = async (from: string): Promise<number> =>
      Number((await session.query(`SELECT count(*) FROM ${from} WHERE ${refers}`))[0]?.[0]);
    const count = await referring(quoteTable(table));
    if (count === 0) continue;
    const mayGoToo = quoteTable(table) === quoteTable(shape) && again !== undefined;
    if (!mayGoToo || count > (await referring(`(SELECT ${own.join(', ')} FROM ${again}) going`)))
      return labelOf(table);
  }
  return undefined;
}
