import { sameName } from '@rowloom/expression';
import { createIndexes, type TableName } from '@rowloom/sql';
import type { Session } from './connector.ts';
import { countUpTo } from './writer/guards.ts';

/** A smaller table is scanned in no time. */
const LARGE_TABLE = 100_000;
/** An index pays where it finds no more than one row in so many. */
const ROWS_PER_FOUND = 20;
/** Showing that a table is so many times larger would itself take long. */
const MOST_FOUND = 20_000;

interface Search {
  readonly table: TableName;
  readonly columns: readonly string[];
  /** The number that it finds. */
  readonly rows: number;
}

/** What to tell of a search for few rows in a large table, if no index starts with one of its columns. */
export async function indexAdvice(
  session: Pick<Session, 'dialect' | 'query'>,
  { table, columns, rows }: Search,
): Promise<string | undefined> {
  const { dialect } = session;
  if (!dialect.indexStarts || rows > MOST_FOUND || columns.length === 0) return undefined;
  const starts = await session.query(dialect.indexStarts(table));
  const isIndexed = starts.some(([start]) => start && columns.some((one) => sameName(one, start)));
  if (starts.length === 0 || isIndexed) return undefined;
  const large = Math.max(LARGE_TABLE, rows * ROWS_PER_FOUND);
  if ((await countUpTo(session, table, large)) < large) return undefined;
  const [statement] = createIndexes({ table, indexes: [columns] }, dialect);
  return `All of ${table.name} is scanned to find few of its rows. An index would spare that: ${statement}`;
}
