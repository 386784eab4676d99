import type { ChangeSet } from '@rowloom/compiler';
import {
  isStaged,
  type KeyMatch,
  quoteName,
  quoteNames,
  quoteTable,
  selectMatching,
  type TableName,
} from '@rowloom/sql';
import type { Rows, WriteSession } from '../connector.ts';
import { assignedBy, type Batch } from '../writer/changes.ts';
import { labelOf } from '../writer/guards.ts';
import { reachedByDeleting } from './dependants.ts';
import type { Journal } from './journal.ts';
import { comingRows, getsDefaults } from './read-back.ts';
import { keptColumns, madeShape, type UndoStep } from './steps.ts';

function stepOf(
  plan: ChangeSet,
  operation: UndoStep['operation'],
  batch?: Batch,
): Omit<UndoStep, 'file' | 'count'> {
  const sets = batch?.operation === 'update' ? assignedBy(batch) : [];
  const { connection, history } = plan;
  return {
    connection,
    shape: madeShape(plan),
    history,
    operation,
    key: batch?.instance.key ?? [],
    sets,
  };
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
      ...step.sets.map((name, at) => `s.${quoteName(name)} AS rowloom_${at}`),
    ];
    await this.#journal.addDump(step, this.#session.dump(selectMatching(match, columns)));
  }

  /** If the database gives some columns their values, or has the rows itself: what runs an INSERT, and keeps the rows as they are stored. */
  readingBack(
    plan: ChangeSet,
    batch: Batch,
    isHeld: boolean,
  ): ((insert: string, staged: TableName) => Promise<number>) | undefined {
    if (!this.#isKeeping || !(isHeld || getsDefaults(plan.shape, batch))) return undefined;
    const session = this.#session;
    const keep = (rows: string): Promise<number> =>
      this.#journal.addDump(stepOf(plan, 'insert'), session.dump(rows));
    if (!session.dialect.lacksReturning)
      return (insert) => keep(`${insert} RETURNING ${quoteNames(keptColumns(plan.shape))}`);
    return async (insert, staged) => {
      const rows = await comingRows(session, plan.shape, batch, staged);
      const count = await session.execute(insert);
      if ((await keep(rows)) !== count)
        this.#journal.giveUp(
          `its new rows cannot be told from the others of ${labelOf(plan.table)}`,
        );
      return count;
    };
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
