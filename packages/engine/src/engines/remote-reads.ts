import type { Narrowing, Read } from '@rowloom/compiler';
import { lastingRelations, type Plan } from '@rowloom/compiler';
import { traitsOfRead, typedRead, UNTIMED } from '@rowloom/connectors';
import {
  Printer,
  postgres,
  quoteName,
  quoteTable,
  quoteText,
  type Scalar,
  sql,
} from '@rowloom/sql';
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

/**
 * The lookups that need no copy. Their tables are locked, and only the making of other tables reads them,
 * which is over before anything is written.
 */
async function readInPlace(plan: Plan, { bench }: RemoteStore): Promise<Read[]> {
  const { reads, changeSets, badRows } = plan.stage;
  const lasting = lastingRelations(plan);
  const locked = changeSets.map(({ table }) => quoteTable(table));
  const found: Read[] = [];
  for (const read of reads) {
    const { id, node, role, from } = read;
    const isLocked = from?.kind === 'table' && locked.includes(quoteTable(from.table));
    if (role !== 'lookup' || !isLocked || lasting.has(id)) continue;
    if (badRows.some(({ ofRead, nodes }) => ofRead && nodes.includes(node))) continue;
    const { isOpaque } = await traitsOfRead({ query: (text) => bench.rows(text) }, read);
    if (!isOpaque) found.push(read);
  }
  return found;
}

async function keepRead(
  read: Read,
  store: RemoteStore,
  narrows: boolean,
  needsNoCopy: boolean,
): Promise<Extracted> {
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
  if (needsNoCopy && where.length === read.where.length) {
    store.addQuery(id, typedRead(read, query, false));
    return { node, role, sql: query, rows: 0, cut: false, searched: [] };
  }
  const kept = await store.bench.keepRead(read, query);
  store.add(id, kept);
  return { node, role, sql: query, rows: kept.rows, cut: false, searched };
}

/**
 * Has an engine keep the reads of a stage.
 * @param isInside it works in the transaction of a run, in the database that is read
 */
export async function keepReads(
  plan: Plan,
  store: RemoteStore,
  { timed = UNTIMED, onRows, isInside }: ExtractOptions & { readonly isInside: boolean },
): Promise<Extracted[]> {
  const results: Extracted[] = [];
  const inPlace = isInside ? await readInPlace(plan, store) : [];
  for (const role of ['source', 'lookup'])
    for (const [at, read] of plan.stage.reads.entries()) {
      if (read.role !== role) continue;
      const kept = await timed(read.node, () =>
        keepRead(read, store, isInside, inPlace.includes(read)),
      ).catch((error) => {
        throw atNode(read.node, error);
      });
      results[at] = kept;
      onRows?.(kept.rows);
    }
  return results;
}
