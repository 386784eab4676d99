import { quoteNames, quoteTable, sqlite, type TableName } from '@rowloom/sql';
import type { Database, Statement } from 'better-sqlite3';
import type { Rows } from '../connector.ts';
import { batchesOf } from '../drivers/tab-lines.ts';
import { binderOf, type Stored } from './values.ts';

const VALUES_AT_ONCE = 1000;

export function inserter(
  database: Database,
  table: TableName,
  columns: readonly string[],
  rows = 1,
): Statement<Stored[]> {
  const row = `(${columns.map(() => '?').join(', ')})`;
  const start = sqlite.insert(quoteTable(table), quoteNames(columns));
  return database.prepare(`${start} VALUES ${Array(rows).fill(row).join(', ')}`);
}

/** Returns the number of rows that the table stored. */
export async function insertRows(
  database: Database,
  table: TableName,
  rows: Rows,
  onRows: (count: number) => void,
): Promise<number> {
  const binders = rows.columns.map(({ type }) => binderOf(type));
  const names = rows.columns.map(({ column }) => column);
  const together = Math.ceil(VALUES_AT_ONCE / names.length);
  const insert = inserter(database, table, names, together);
  let values: Stored[] = [];
  let stored = 0;
  for await (const batch of batchesOf(rows.lines(onRows, 'exact'))) {
    for (const row of batch) {
      for (let at = 0; at < binders.length; at++) {
        const [cell = null, bind] = [row[at], binders[at]];
        values.push(cell !== null && bind ? bind(cell) : cell);
      }
      if (values.length < VALUES_AT_ONCE) continue;
      stored += insert.run(...values).changes;
      values = [];
    }
  }
  const left = values.length / names.length;
  return left > 0 ? stored + inserter(database, table, names, left).run(...values).changes : stored;
}
