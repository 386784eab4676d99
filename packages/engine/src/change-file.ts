import { FIELD } from '@rowloom/compiler';
import type { RowRange, SavedRows } from '@rowloom/connectors';
import { duckdb, fromTable, Printer, quoteName, quotePath, select, sql } from '@rowloom/sql';
import { embeddedStore } from './engines/store.ts';
import type { Executor } from './executor.ts';
import type { RowStore, Selection } from './selected-rows.ts';

export function readingFile(path: string): string {
  return `read_parquet(${quotePath(path)}, hive_partitioning = false)`;
}

export function storeOf(executor: Executor): RowStore {
  const printer = new Printer(duckdb);
  return {
    executor,
    store: embeddedStore(executor),
    sql: (relation, parts) => printer.query(select({ ...parts, from: fromTable(relation) })),
  };
}

/** The rows that `ChangeRows.save` has written, in an executor that may read the file. */
export async function openChangeFile(
  executor: Executor,
  path: string,
  { node, columns }: { readonly node: string; readonly columns: SavedRows },
): Promise<Selection> {
  const relation = executor.newName();
  await executor.run(`CREATE VIEW ${quoteName(relation)} AS FROM ${readingFile(path)}`);
  const [[count, last] = []] = await executor.rows(
    `SELECT count(*), max(${quoteName(FIELD.row)}) FROM ${quoteName(relation)}`,
  );
  const range: RowRange = { after: 0, upTo: Number(last) };
  return { node, relation, where: sql.TRUE, range, density: Number(count) / range.upTo, columns };
}
