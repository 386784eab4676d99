import {
  createIndexes,
  createTable,
  deleteAll,
  quoteTable,
  type TableName,
  valuesMatched,
} from '@rowloom/sql';
import {
  codeOf,
  formatInstant,
  type Instant,
  parseInstant,
  present,
  RowloomError,
} from '@rowloom/values';
import type { Effect, WriteSession } from '../connector.ts';
import type { Journal } from '../undo/journal.ts';
import { Recorder } from '../undo/recorder.ts';
import { type KeptRows, revert } from '../undo/revert.ts';
import type { UndoStep } from '../undo/steps.ts';
import { BatchWriter, type Witnesses } from './batch-writer.ts';
import { type Applied, type Batch, type Changes, type StagedBatch, UNTIMED } from './changes.ts';
import { guardDeleting, guardEmptying, guardRetiring, labelOf, refuseCascade } from './guards.ts';
import { checkHistory, startsSoundly } from './history-check.ts';
import { savepointOf } from './savepoint.ts';
import { Staging } from './staging.ts';
import { orderTables } from './table-order.ts';
import { type Dimension, TouchedKeys } from './touched-keys.ts';

/** A change set whose updates and deletes are in staging tables. Its target is still untouched. */
export interface Staged {
  readonly changes: Changes;
  readonly batches: readonly StagedBatch[];
}

interface Applying extends Staged {
  readonly applied: Applied;
  readonly isGuarded: boolean;
  readonly recorder?: Recorder;
}

const NOTHING: Applied = { inserted: 0, updated: 0, deleted: 0, missed: 0, skipped: 0 };

export interface TargetWriter {
  stage(changes: Changes): Promise<Staged>;
  latestStart(staged: Staged, clock: Instant): Promise<Instant | undefined>;
  apply(all: readonly Staged[], force: boolean, journal?: Journal): Promise<Applied[]>;
  commit(): Promise<void>;
  /** Abandons whatever is not committed. */
  close(): Promise<void>;
}

/** Applies change sets to one database, in one transaction. The same code serves every database. */
export class Writer implements TargetWriter {
  readonly session: WriteSession;
  readonly #staging: Staging;
  readonly #batches: BatchWriter;
  readonly #created: string[] = [];
  readonly #touched: Dimension[] = [];

  constructor(session: WriteSession, onRows: (count: number) => void) {
    this.session = session;
    this.#staging = new Staging(session);
    this.#batches = new BatchWriter(this.#staging, onRows);
  }

  async lock(tables: readonly TableName[], timeoutMilliseconds: number): Promise<void> {
    try {
      await this.session.begin({ tables, timeoutMilliseconds });
    } catch (error) {
      if (codeOf(error) !== 'locked') throw error;
      const names = [...new Set(tables.map(labelOf))].join(' or ') || 'the database';
      const message = `Another writer has held ${names} for more than ${timeoutMilliseconds / 1000} s. Run again when it has finished.`;
      throw new RowloomError('locked', message);
    }
  }

  /** Returns what takes back all that is written after this. */
  async mark(): Promise<() => Promise<void>> {
    const [created, touched] = [this.#created.length, this.#touched.length];
    const savepoint = await savepointOf(this.session, 'stage');
    return async () => {
      await savepoint.rewind();
      this.#created.length = created;
      this.#touched.length = touched;
    };
  }

  async stage(changes: Changes): Promise<Staged> {
    const { table, create } = changes.plan;
    if (create && !this.#created.includes(quoteTable(table))) {
      const { session } = this;
      await (session.create?.(create) ?? session.execute(createTable(create, session.dialect)));
      this.#created.push(quoteTable(table));
    }
    const batches: StagedBatch[] = [];
    const { timed = UNTIMED } = changes;
    for (const batch of changes.batches)
      batches.push({
        ...(await timed(batch.instance.node, () => this.#batches.stage(changes, batch))),
        timed,
      });
    return { changes, batches };
  }

  /** The latest start among the versions that the staged updates close, unless all are before the clock. */
  async latestStart({ batches }: Staged, clock: Instant): Promise<Instant | undefined> {
    // Without a fraction, the time also finds every later one in a database that compares text.
    const since = formatInstant(clock).slice(0, 19);
    let latest: Instant | undefined;
    for (const { batch, match } of batches) {
      if (!match || batch.operation !== 'update') continue;
      for (const column of batch.instance.closes) {
        for (const [text] of await this.session.query(valuesMatched(match, column, since))) {
          const start = parseInstant(text ?? '');
          if (start !== undefined && start >= (latest ?? clock)) latest = start;
        }
      }
    }
    return latest;
  }

  /** Rows leave children first and come parents first. Deletes that can wait let a child point away before. */
  async apply(all: readonly Staged[], force: boolean, journal?: Journal): Promise<Applied[]> {
    const recorder = journal && new Recorder(this.session, journal);
    const tables = new Map(
      all.map((staged) => [
        staged.changes,
        {
          ...staged,
          recorder,
          isGuarded: staged.changes.plan.guarded && !force,
          applied: { ...NOTHING },
        },
      ]),
    );
    const { parentsFirst, deletingEarly } = orderTables([...tables.keys()]);
    const downward = parentsFirst.map((changes) => present(tables.get(changes)));
    const upward = downward.toReversed();
    const isEarly = ({ changes }: Staged): boolean => deletingEarly.has(changes);

    await this.#empty(upward.filter(({ changes }) => changes.plan.truncate));
    for (const table of upward.filter(isEarly)) await this.#delete(table);
    for (const table of downward) await this.#write(table);
    for (const table of upward.filter((one) => !isEarly(one))) await this.#delete(table);
    return [...tables.values()].map(({ applied }) => applied);
  }

  /** Checks the history of the keys that have been written to. */
  async check(): Promise<void> {
    for (const touched of this.#touched) await checkHistory(this.session, touched);
  }

  /** Versions that it opens again, or puts back, may clash with rows that others have added since. */
  async revert(step: UndoStep, rows: KeptRows): Promise<void> {
    const staged = await revert(this.#staging, step, rows);
    const { shape, history, operation } = step;
    if (!history || operation === 'insert' || operation === 'empty') return;
    const lenient = { ...history, keepsEveryKey: false };
    this.#touched.push({ plan: { table: shape, shape }, history: lenient, staged, isUndo: true });
  }

  commit(): Promise<void> {
    return this.session.commit();
  }

  close(): Promise<void> {
    return this.session.close();
  }

  async #empty(tables: readonly Applying[]): Promise<void> {
    const names = tables.map(({ changes }) => changes.plan.table);
    for (const { changes, applied, isGuarded, recorder } of tables) {
      await refuseCascade(this.session, changes, names);
      await recorder?.beforeEmptying(changes.plan);
      // TRUNCATE would show an empty table to a reader whose snapshot is older than the commit.
      applied.emptied = await this.session.execute(deleteAll(changes.plan.table));
      applied.deleted += applied.emptied;
      if (isGuarded) guardEmptying(changes, applied.emptied);
    }
  }

  async #delete({ changes, batches, applied, isGuarded, recorder }: Applying): Promise<void> {
    const { changed, idle } = await this.#applyAll(batches, 'delete', { recorder });
    if (isGuarded) await guardDeleting(this.session, changes, changed, true);
    applied.deleted += changed;
    applied.missed += idle;
  }

  async #write({ changes, batches, applied, isGuarded, recorder }: Applying): Promise<void> {
    const { plan } = changes;
    if (isGuarded) await guardRetiring(this.session, changes);
    const isSound = await startsSoundly(this.session, changes);
    const touched = isSound ? undefined : await TouchedKeys.of(this.#staging, plan, batches);
    const witnesses = { recorder, touched };
    const late: StagedBatch[] = [];
    for (const staged of batches)
      if (staged.batch.operation === 'update' && (await this.#batches.mustFollowInserts(staged)))
        late.push(staged);
    const early = batches.filter((staged) => !late.includes(staged));
    const inserting = batches.filter(({ batch }) => batch.operation === 'insert');
    if (early.some(({ batch }) => batch.operation === 'update'))
      for (const staged of inserting) this.#batches.expect(staged);
    const updates = await this.#applyAll(early, 'update', witnesses);
    const inserts = await this.#applyAll(batches, 'insert', witnesses);
    applied.updated = updates.changed + (await this.#applyAll(late, 'update', witnesses)).changed;
    applied.missed += updates.idle;
    applied.inserted = inserts.changed;
    applied.skipped = inserts.idle;
    if (inserts.changed > 0)
      await this.session.advanceCounters?.(
        plan.table,
        plan.columns.map(({ column }) => column),
      );
    // An index is built sooner over the first rows than beside them.
    const unindexed = this.session.create ? undefined : plan.create;
    for (const statement of unindexed ? createIndexes(unindexed, this.session.dialect) : [])
      await this.session.execute(statement);
    await touched?.complete();
    if (touched) this.#touched.push(touched.dimension);
  }

  async #applyAll(
    batches: readonly StagedBatch[],
    operation: Batch['operation'],
    witnesses: Witnesses,
  ): Promise<Effect> {
    const total = { changed: 0, idle: 0 };
    for (const staged of batches.filter(({ batch }) => batch.operation === operation)) {
      const { timed = UNTIMED, batch } = staged;
      const { changed, idle } = await timed(batch.instance.node, () =>
        this.#batches.apply(staged, witnesses),
      );
      total.changed += changed;
      total.idle += idle;
    }
    return total;
  }
}
