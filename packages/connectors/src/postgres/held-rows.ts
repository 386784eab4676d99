import { postgres, quoteNames, quoteTable, quoteText, type TableName } from '@rowloom/sql';
import type { HeldRows, Session } from '../connector.ts';

/** The type of each column that is no text, without a length: a cast to that would cut what an insert refuses. */
function typesQuery(table: TableName): string {
  return `WITH RECURSIVE own (name, type) AS (
      SELECT attname, atttypid FROM pg_attribute WHERE attrelid = to_regclass(${quoteText(quoteTable(table))})
      UNION ALL SELECT name, typbasetype FROM own JOIN pg_type ON oid = type AND typtype = 'd')
    SELECT name, format_type(type, -1) FROM own JOIN pg_type ON oid = type
    WHERE typtype <> 'd' AND typcategory <> 'S'`;
}

export async function insertOf(
  session: Session,
  table: TableName,
  { columns, query }: HeldRows,
): Promise<string> {
  const found = await session.query(typesQuery(table));
  const types = new Map(found.map(([name, type]) => [name, type]));
  const values = columns.map(({ column }, at) =>
    types.has(column) ? `CAST(c${at} AS ${types.get(column)})` : `c${at}`,
  );
  const start = postgres.insert(quoteTable(table), quoteNames(columns.map(({ column }) => column)));
  const names = columns.map((_, at) => `c${at}`).join(', ');
  return `${start} SELECT ${values.join(', ')} FROM (${query}) held (${names})`;
}
