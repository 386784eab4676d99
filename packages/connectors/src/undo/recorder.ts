import type { ChangeSet } from '@rowloom/compiler';
import {
  isStaged,
  type KeyMatch,
  quoteName,
  quoteNames,
  quoteTable,
  selectMatching,
} from '@rowloom/sql';
import type { Rows, WriteSession } from '../connector.ts';
import { assignedBy, type Batch } from '../writer/changes.ts';
import { reachedByDeleting } from './dependants.ts';
import type { Journal } from './journal.ts';
import { keptColumns, type UndoStep } from './steps.ts';

function stepOf(
  { connection, shape, create, history }: ChangeSet,
  operation: UndoStep['operation'],
  batch?: Batch,
): Omit<UndoStep, 'file' | 'count'> {
  const sets = batch?.operation === 'update' ? assignedBy(batch) : [];
  const made = create ? { ...shape, primaryKey: create.primaryKey } : shape;
  return { connection, shape: made, history, operation, key: batch?.instance.key ?? [], sets };
}

/** Puts into a journal what takes back each statement of a writer. */
export class Recorder {
  readonly #session: WriteSession;
  readonly #journal: Journal;

  constructor(session: WriteSession, journal: Journal) {
    this.#session = session;
    this.#journal = journal;
  }

  get #isKeeping(): boolean {
    return this.#journal.obstacle === undefined;
  }

  async beforeEmptying(plan: ChangeSet): Promise<void> {
    const all = `SELECT ${quoteNames(keptColumns(plan.shape))} FROM ${quoteTable(plan.table)}`;
    if (this.#isKeeping)
      await this.#journal.addDump(stepOf(plan, 'empty'), this.#session.dump(all));
  }

  async beforeChanging(plan: ChangeSet, batch: Batch, match: KeyMatch): Promise<void> {
    if (this.#isKeeping && batch.operation === 'delete') {
      const rows = `${quoteTable(plan.table)} WHERE ${isStaged(match)}`;
      const reached = await reachedByDeleting(this.#session, plan.shape, rows);
      if (reached)
        this.#journal.giveUp(`its deletes change rows of ${reached} through a foreign key`);
    }
    if (!this.#isKeeping) return;
    const step = stepOf(plan, batch.operation, batch);
    const columns = [
      ...keptColumns(plan.shape).map((name) => `t.${quoteName(name)}`),
      ...step.sets.map((name) => `s.${quoteName(name)}`),
    ];
    await this.#journal.addDump(step, this.#session.dump(selectMatching(match, columns)));
  }

  /** If the database gives some columns their values: what runs an INSERT, and keeps the rows as they are stored. */
  readingBack(plan: ChangeSet, batch: Batch): ((insert: string) => Promise<number>) | undefined {
    const hasDefaults = plan.shape.columns.some(
      ({ name, hasDefault, generated }) => hasDefault && !generated && !batch.sets.includes(name),
    );
    if (!this.#isKeeping || !hasDefaults) return undefined;
    const returning = `RETURNING ${quoteNames(keptColumns(plan.shape))}`;
    return (insert) =>
      this.#journal.addDump(stepOf(plan, 'insert'), this.#session.dump(`${insert} ${returning}`));
  }

  /** Keeps the rows as they are sent, while the database is busy with them. */
  async whileInserting(
    plan: ChangeSet,
    { count }: Batch,
    rows: Rows,
    inserting: Promise<number>,
  ): Promise<number> {
    const write = async (path: string): Promise<Omit<UndoStep, 'file'>> => ({
      ...stepOf(plan, 'insert'),
      count,
      sent: await rows.save(path),
    });
    const keeping = this.#isKeeping ? this.#journal.add(write) : undefined;
    await Promise.allSettled([inserting, keeping]);
    const stored = await inserting;
    await keeping;
    return stored;
  }
}
