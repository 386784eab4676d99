import type { ChangeSet } from '@rowloom/compiler';
import type { TableShape } from '@rowloom/mapping';
import {
  countMatched,
  deleteAll,
  deleteMatching,
  type KeyMatch,
  type TableName,
  updateMatching,
} from '@rowloom/sql';
import { BIGINT, present, RowloomError } from '@rowloom/values';
import {
  ConstraintError,
  type Effect,
  type HeldRows,
  type NumberedRows,
  ORDINAL,
  type Refusal,
  type Rows,
  type WriteSession,
} from '../connector.ts';
import type { Recorder } from '../undo/recorder.ts';
import {
  assignedBy,
  type Batch,
  type Changes,
  type RowRange,
  type StagedBatch,
} from './changes.ts';
import { expect, load } from './load.ts';
import { offendersOf } from './offenders.ts';
import { awaitsOwnRow, ownKeysOf } from './orphans.ts';
import { sift } from './sift.ts';
import type { Staging } from './staging.ts';
import type { TouchedKeys } from './touched-keys.ts';

/** So many offenders are looked for even if one fails the run, so that they can be mended together. */
const LISTED_OFFENDERS = 10_000;

/** What follows the statements that write to a table. */
export interface Witnesses {
  readonly recorder?: Recorder;
  readonly touched?: TouchedKeys;
}

/** Only an override counts its idle rows as it goes. */
type Outcome = Pick<Effect, 'changed'> & Partial<Effect>;

/** Stages and applies single batches. */
export class BatchWriter {
  readonly #staging: Staging;
  readonly #session: WriteSession;
  readonly #onRows: (count: number) => void;
  readonly #expected = new Map<Batch, Rows | HeldRows>();

  constructor(staging: Staging, onRows: (count: number) => void) {
    this.#staging = staging;
    this.#session = staging.session;
    this.#onRows = onRows;
  }

  async stage({ plan, room }: Changes, batch: Batch): Promise<StagedBatch> {
    if (batch.operation === 'insert') return { plan, room, batch };
    const staged =
      batch.operation === 'update' && batch.instance.override
        ? { plan, room, batch, inOrder: await this.#inOrder(plan, batch) }
        : { plan, room, batch, match: await this.#matchOf(plan, batch) };
    const fill = (range: RowRange): Promise<unknown> =>
      this.#staging.attempt(() => this.#fill(staged, range));
    const outcome = await fill(batch.range);
    if (outcome instanceof ConstraintError)
      throw await blame(batch, await sift(batch.range, room + 1, fill), outcome);
    if (staged.match?.key.length) await this.#session.prepareStaging?.(staged.match);
    return staged;
  }

  /** Lets the rows of an insert be made ready while the database does the updates before it. */
  expect({ batch }: StagedBatch): void {
    const rows = batch.rows(batch.sets, batch.range);
    expect(this.#session, rows);
    this.#expected.set(batch, rows);
  }

  async apply(staged: StagedBatch, witnesses: Witnesses): Promise<Effect> {
    const { plan, batch, match } = staged;
    if (match && batch.operation === 'update' && assignedBy(batch).length === 0)
      return { changed: 0, idle: 0 };
    const changesOneEach = !match || match.indexed;
    const [[matched] = []] =
      changesOneEach || batch.optional ? [] : await this.#session.query(countMatched(match));
    if (match) await witnesses.recorder?.beforeChanging(plan, batch, match);
    const outcome = await this.#staging.attempt(() => this.#change(staged, batch.range, witnesses));
    if (outcome instanceof ConstraintError)
      throw await blame(batch, await this.#refusalsOf(staged), outcome);
    const { changed, idle = Math.max(0, batch.count - Number(matched ?? changed)) } = outcome;
    return { changed, idle: batch.optional ? 0 : idle };
  }

  /** Fails on the rows that the table would refuse, as far as that shows without writing. */
  async foresee(
    changes: Changes,
    batch: Batch,
    settled: (shape: TableShape) => TableShape,
  ): Promise<void> {
    const { plan, room } = changes;
    if (batch.operation === 'delete' || (batch.operation === 'update' && batch.instance.override))
      return;
    const match = batch.operation === 'update' ? await this.#matchOf(plan, batch) : undefined;
    const most = Math.max(room + 1, LISTED_OFFENDERS);
    const found = await offendersOf(
      this.#staging,
      { table: plan.table, batch, match },
      most,
      settled,
    );
    if (found.length > 0) throw await batch.rows(batch.sets, batch.range).blame(found);
  }

  /** Whether an update needs the table's inserts first, and can touch none of the rows that they bring. */
  async mustFollowInserts({ plan, batch, match }: StagedBatch): Promise<boolean> {
    if (!match?.indexed) return false;
    const rows = { staged: match.staged, columns: batch.sets };
    if (!(await awaitsOwnRow(this.#session, plan.shape, rows))) return false;
    const [[matched] = []] = await this.#session.query(countMatched(match));
    return Number(matched) === batch.count;
  }

  async #matchOf({ table, columns }: ChangeSet, batch: Batch): Promise<KeyMatch> {
    const { nullKey, instance } = batch;
    const key = instance.key
      .filter((name) => !nullKey.includes(name))
      .map((name) => ({
        name,
        type: present(columns.find(({ column }) => column === name)).stored,
      }));
    const staged = await this.#staging.create(table, { columns: columnsOf(batch), key });
    const indexed = instance.indexedKey && nullKey.length === 0;
    return { dialect: this.#session.dialect, table, staged, key, indexed, nullKey };
  }

  async #inOrder({ table }: ChangeSet, { sets, operation }: Batch): Promise<NumberedRows> {
    const key = operation === 'update' ? [{ name: ORDINAL, type: BIGINT }] : [];
    const staged = await this.#staging.createNumbered(table, { columns: sets, key });
    return { staged, columns: sets, arrival: ORDINAL };
  }

  /** Makes the staging table of a batch hold some of its rows. */
  async #fill({ batch, match, inOrder }: StagedBatch, range: RowRange): Promise<void> {
    const staged: TableName = present(match ?? inOrder).staged;
    if (range !== batch.range) await this.#session.execute(deleteAll(staged));
    const columns = inOrder ? [...batch.sets, ORDINAL] : columnsOf(batch);
    await load(this.#session, staged, batch.rows(columns, range), this.#onRows);
  }

  async #change(
    staged: StagedBatch,
    range: RowRange,
    { recorder, touched }: Witnesses = {},
  ): Promise<Outcome> {
    const { batch, match, inOrder } = staged;
    if (inOrder) return this.#override(batch, inOrder);
    if (!match) return { changed: await this.#insert(staged, range, recorder) };
    const isDelete = batch.operation === 'delete';
    const statement = isDelete ? deleteMatching(match) : updateMatching(match, assignedBy(batch));
    return {
      changed: await this.#session.execute(touched?.noting(staged, statement) ?? statement),
    };
  }

  async #insert(staged: StagedBatch, range: RowRange, recorder?: Recorder): Promise<number> {
    const { plan, batch } = staged;
    const rows = this.#expected.get(batch) ?? batch.rows(batch.sets, range);
    this.#expected.delete(batch);
    const isHeld = 'query' in rows;
    const readBack = recorder?.readingBack(plan, batch, isHeld);
    const whileKept = (loading: Promise<number>): Promise<number> =>
      recorder && !readBack && !isHeld
        ? recorder.whileInserting(plan, batch, rows, loading)
        : loading;
    const isDirect = !plan.shape.refusesBulk && ownKeysOf(plan.shape).length === 0;
    if (isDirect && !readBack)
      return whileKept(load(this.#session, plan.table, rows, this.#onRows));
    if (isDirect && readBack && isHeld && !rows.isOne)
      return readBack(present(await this.#session.insertOf?.(plan.table, rows)), plan.table);
    const inOrder = await this.#inOrder(plan, batch);
    await this.#fill({ ...staged, inOrder }, range);
    const perform = readBack && ((insert: string) => readBack(insert, inOrder.staged));
    return whileKept(this.#staging.insert(plan.shape, inOrder, perform));
  }

  #override({ instance }: Batch, rows: NumberedRows): Promise<Effect> {
    return this.#session.updateEach(rows, present(instance.override)).catch((error) => {
      if (error instanceof ConstraintError || !(error instanceof RowloomError)) throw error;
      const place = { node: instance.node, field: 'updateOverride' };
      throw new RowloomError(error.code, `The update override failed. ${error.message}`, place);
    });
  }

  async #refusalsOf(staged: StagedBatch): Promise<Refusal[]> {
    const { plan, batch, match, room } = staged;
    const most = Math.max(room + 1, LISTED_OFFENDERS);
    const declared = await offendersOf(this.#staging, { table: plan.table, batch, match }, most);
    // Some rows of a table that refers to itself may be refused only for want of the others.
    if (declared.length > 0 || (batch.operation === 'insert' && ownKeysOf(plan.shape).length > 0))
      return declared;
    return sift(batch.range, room + 1, (range) =>
      this.#staging.attempt(async () => {
        if (batch.operation !== 'insert') await this.#fill(staged, range);
        return this.#change(staged, range);
      }),
    );
  }
}

function columnsOf(batch: Batch): readonly string[] {
  return batch.operation === 'delete' ? batch.instance.key : batch.sets;
}

function blame(batch: Batch, refusals: readonly Refusal[], failure: Error): Promise<Error> | Error {
  return refusals.length > 0 ? batch.rows(columnsOf(batch), batch.range).blame(refusals) : failure;
}
