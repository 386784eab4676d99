import type { Narrowing, Read } from '@rowloom/compiler';
import { UNTIMED } from '@rowloom/connectors';
import { Printer, postgres, quoteName, quoteText, type Scalar, sql } from '@rowloom/sql';
import { atNode } from '../environment.ts';
import { type Extracted, type ExtractOptions, queryOfRead, searchedIn } from '../extract.ts';
import { MOST_KEYS, SENDABLE } from '../narrowing.ts';
import type { RemoteStore } from './remote-store.ts';

const KEY_TYPES: Record<Narrowing['form'], string> = {
  text: 'TEXT',
  whole: 'BIGINT',
  uuid: 'UUID',
};

/** A condition that finds a lookup's rows by the keys of a small source in the same database. */
async function narrowedInside(
  { column, form, source, key }: Narrowing,
  store: RemoteStore,
): Promise<Scalar[]> {
  if ((store.sizeOf(source) ?? Infinity) > MOST_KEYS) return [];
  const keys = `(SELECT CAST(${quoteName(key)} AS TEXT) COLLATE "default" AS k FROM ${store.table(source)} rows) keys`;
  const isOdd = form === 'text' ? 'false' : `k !~ ${quoteText(SENDABLE[form].source)}`;
  const [[hasOdd, hasNull] = []] = await store.rows(
    `SELECT bool_or(${isOdd}), bool_or(k IS NULL) FROM ${keys}`,
  );
  if (hasOdd === 't') return [];
  const found = sql.native(
    `${quoteName(column)} IN (SELECT CAST(k AS ${KEY_TYPES[form]}) FROM ${keys})`,
  );
  return [hasNull === 't' ? sql.or([found, sql.isNull(sql.column(column))]) : found];
}

async function keepRead(read: Read, store: RemoteStore, narrows: boolean): Promise<Extracted> {
  const { id, node, role, ordinal, columns } = read;
  if (!read.from) {
    store.addEmpty(id, [ordinal, ...columns.map(({ name }) => name)]);
    return { node, role, rows: 0, cut: false, searched: [] };
  }
  const [where, searched] = [[...read.where], searchedIn(read.where)];
  for (const narrowing of narrows ? read.narrowings : []) {
    const conditions = await narrowedInside(narrowing, store);
    where.push(...conditions);
    if (conditions.length > 0) searched.unshift(narrowing.column);
  }
  const query = new Printer(postgres).query(queryOfRead(read, where));
  const kept = await store.bench.keepRead(read, query);
  store.add(id, kept);
  return { node, role, sql: query, rows: kept.rows, cut: false, searched };
}

/**
 * Has an engine keep the reads of a stage.
 * @param narrows its tables are in the database that is read
 */
export async function keepReads(
  reads: readonly Read[],
  store: RemoteStore,
  { timed = UNTIMED, onRows, narrows }: ExtractOptions & { readonly narrows: boolean },
): Promise<Extracted[]> {
  const results: Extracted[] = [];
  for (const role of ['source', 'lookup'])
    for (const [at, read] of reads.entries()) {
      if (read.role !== role) continue;
      const kept = await timed(read.node, () => keepRead(read, store, narrows)).catch((error) => {
        throw atNode(read.node, error);
      });
      results[at] = kept;
      onRows?.(kept.rows);
    }
  return results;
}
