import {
  countMatched,
  createStaging,
  createTable,
  deleteAll,
  deleteMatching,
  isStaged,
  type KeyMatch,
  Printer,
  quoteName,
  quoteTable,
  sql,
  type TableName,
  updateMatching,
} from '@rowloom/sql';
import {
  codeOf,
  formatInstant,
  type Instant,
  parseInstant,
  RowloomError,
  TIMESTAMP,
} from '@rowloom/values';
import type { WriteSession } from '../connector.ts';
import type { Applied, Batch, Changes } from './changes.ts';
import { guardDeleting, guardEmptying, labelOf, refuseCascade } from './guards.ts';
import { writeState } from './state-table.ts';

export { readState, STATE_TABLE } from './state-table.ts';

interface StagedBatch {
  readonly batch: Batch;
  readonly match: KeyMatch;
}

/** A change set whose updates and deletes are in staging tables. Its target is still untouched. */
export interface Staged {
  readonly changes: Changes;
  readonly batches: readonly StagedBatch[];
}

/** Applies change sets to one database, in one transaction. The same code serves every database. */
export class Writer {
  readonly session: WriteSession;
  readonly #onRows: (count: number) => void;
  readonly #created = new Set<string>();
  #stagingTables = 0;

  constructor(session: WriteSession, onRows: (count: number) => void) {
    this.session = session;
    this.#onRows = onRows;
  }

  async lock(tables: readonly TableName[], timeoutMilliseconds: number): Promise<void> {
    try {
      await this.session.begin(tables, timeoutMilliseconds);
    } catch (error) {
      if (codeOf(error) !== 'locked') throw error;
      const names = [...new Set(tables.map(labelOf))].join(' or ');
      const message = `Another writer has held ${names} for more than ${timeoutMilliseconds / 1000} s. Run again when it has finished.`;
      throw new RowloomError('locked', message);
    }
  }

  async stage(changes: Changes): Promise<Staged> {
    const { table, create } = changes.plan;
    if (create && !this.#created.has(quoteTable(table))) {
      await this.session.execute(createTable(create, this.session.dialect));
      this.#created.add(quoteTable(table));
    }
    const batches: StagedBatch[] = [];
    for (const batch of changes.batches.filter(({ operation }) => operation !== 'insert')) {
      const { nullKey, instance } = batch;
      const key = instance.key.filter((column) => !nullKey.includes(column));
      const columns = batch.operation === 'update' ? batch.sets : instance.key;
      const staged = { name: `rowloom_staged_${++this.#stagingTables}` };
      await this.session.execute(createStaging(staged, table, columns));
      await this.session.load(staged, batch.rows(columns), this.#onRows);
      await this.session.prepareStaging(staged, key);
      batches.push({ batch, match: { table, staged, key, nullKey } });
    }
    return { changes, batches };
  }

  /** The latest start among the versions that the staged updates close, unless all are before the clock. */
  async latestStart({ batches }: Staged, clock: Instant): Promise<Instant | undefined> {
    // Without a fraction, the time also finds every later one in a database that compares text.
    const second = sql.literal(formatInstant(clock).slice(0, 19), TIMESTAMP);
    const since = new Printer(this.session.dialect).scalar(second);
    let latest: Instant | undefined;
    for (const { batch, match } of batches.filter((one) => one.batch.operation === 'update')) {
      for (const column of batch.instance.closes.map(quoteName)) {
        const rows = `${quoteTable(match.table)} WHERE ${column} >= ${since} AND ${isStaged(match)}`;
        const [[text] = []] = await this.session.query(`SELECT max(${column}) FROM ${rows}`);
        const start = parseInstant(text ?? '');
        if (start !== undefined && start >= (latest ?? clock)) latest = start;
      }
    }
    return latest;
  }

  /** Empties tables first, then table by table applies deletes, updates and inserts. */
  async apply(all: readonly Staged[], force: boolean): Promise<Applied[]> {
    const emptied = all
      .filter(({ changes }) => changes.plan.truncate)
      .map(({ changes }) => changes);
    const removed = new Map<Changes, number>();
    for (const changes of emptied.toReversed()) {
      await refuseCascade(
        this.session,
        changes,
        emptied.map(({ plan }) => plan.table),
      );
      // TRUNCATE would show an empty table to a reader whose snapshot is older than the commit.
      const count = await this.session.execute(deleteAll(changes.plan.table));
      if (changes.plan.guarded && !force) guardEmptying(changes, count);
      removed.set(changes, count);
    }
    const results: Applied[] = [];
    for (const staged of all) {
      const applied = await this.#applyTable(staged, force);
      results.push({ ...applied, deleted: applied.deleted + (removed.get(staged.changes) ?? 0) });
    }
    return results;
  }

  saveState(beside: TableName, name: string, value: string): Promise<boolean> {
    return writeState(this.session, beside, name, value);
  }

  async #applyTable({ changes, batches }: Staged, force: boolean): Promise<Applied> {
    const applied: Applied = { inserted: 0, updated: 0, deleted: 0, missed: 0 };
    for (const staged of batches.filter(({ batch }) => batch.operation === 'delete')) {
      applied.deleted += await this.#applyMatching(staged, deleteMatching(staged.match), applied);
    }
    if (changes.plan.guarded && !force) await guardDeleting(this.session, changes, applied.deleted);
    for (const staged of batches.filter(({ batch }) => batch.operation === 'update')) {
      const columns = staged.batch.sets.filter(
        (column) => !staged.batch.instance.key.includes(column),
      );
      if (columns.length === 0) continue;
      const statement = updateMatching(staged.match, columns, this.session.dialect);
      applied.updated += await this.#applyMatching(staged, statement, applied);
    }
    for (const batch of changes.batches.filter(({ operation }) => operation === 'insert')) {
      await this.session.load(changes.plan.table, batch.rows(batch.sets), this.#onRows);
      applied.inserted += batch.count;
    }
    return applied;
  }

  /** Returns the number of rows changed, and adds the staged rows that found none to `missed`. */
  async #applyMatching(
    { batch, match }: StagedBatch,
    statement: string,
    applied: Applied,
  ): Promise<number> {
    const changesOneEach = batch.instance.uniqueKey && match.nullKey.length === 0;
    const [[counted] = []] =
      changesOneEach || batch.optional ? [] : await this.session.query(countMatched(match));
    const changed = await this.session.execute(statement);
    if (!batch.optional) applied.missed += batch.count - Number(counted ?? changed);
    return changed;
  }
}
