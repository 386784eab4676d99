import { type Changes, indexAdvice, type Session } from '@rowloom/connectors';
import { type Diagnostic, present } from '@rowloom/values';
import type { Computation } from './computation.ts';
import type { Readers } from './readers.ts';

function noteOf(node: string, message: string | undefined): Diagnostic[] {
  return message === undefined ? [] : [{ code: 'missing-index', severity: 'note', message, node }];
}

/** The indexes that would have spared filters and lookups a scan of their tables. */
export async function adviceOnReads(
  { stage, extracted }: Computation,
  readers: Readers,
): Promise<Diagnostic[]> {
  const notes: Diagnostic[] = [];
  for (const [at, { from, connection, node }] of stage.reads.entries()) {
    const { searched: columns, rows } = present(extracted[at]);
    if (from?.kind !== 'table' || columns.length === 0) continue;
    const search = { table: from.table, columns, rows };
    notes.push(
      ...noteOf(node, await readers.with(connection, (reader) => indexAdvice(reader, search))),
    );
  }
  return notes;
}

/** Those that would spare updates and deletes one. */
export async function adviceOnWrites(
  { plan, batches }: Changes,
  session: Session,
): Promise<Diagnostic[]> {
  const notes: Diagnostic[] = [];
  for (const { operation, instance, count } of plan.shape.planned ? [] : batches) {
    if (operation === 'insert' || instance.indexedKey || instance.override) continue;
    const search = { table: plan.table, columns: instance.key, rows: count };
    notes.push(...noteOf(instance.node, await indexAdvice(session, search)));
  }
  return notes;
}
