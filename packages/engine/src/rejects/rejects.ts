import { type BadRows, type ChangeSet, FIELD, isAbort } from '@rowloom/compiler';
import { MOST_ERRORS } from '@rowloom/mapping';
import { sql } from '@rowloom/sql';
import {
  countOf,
  type Diagnostic,
  formatCount,
  groupBy,
  present,
  RowloomError,
} from '@rowloom/values';
import { type BadRow, firstBadRow, rowFailure } from '../bad-rows.ts';
import type { Computation } from '../computation.ts';
import { RejectFile } from './reject-file.ts';

/** So many bad rows of a failed load are kept, so that they can be mended together. */
const KEPT_ON_FAILURE = 10_000;

/** No limit allows for ABORT, nor for a row without which others would go wrong. */
async function fatalRow(
  computation: Computation,
  found: readonly BadRows[],
): Promise<RowloomError | undefined> {
  const fatal =
    (await firstBadRow(
      computation,
      found.filter(({ areFatal }) => areFatal),
    )) ?? (await firstBadRow(computation, found, { where: isAbort(sql.column(FIELD.error)) }));
  const advice = 'No error limit allows for this, since the load could go wrong without the row.';
  return fatal && new RowloomError(fatal.code, `${fatal.message} ${advice}`, fatal.place);
}

/** The rows that a load does not write because they are flagged or bad, and its limit on the bad ones. */
export class Rejects {
  readonly #limit: number;
  readonly #file: RejectFile;
  /** Those of the stages that are done. */
  #earlier = 0;
  #first: RowloomError | undefined;
  #refused: BadRow[] = [];
  #ofStage = 0;

  constructor(path: string, limit = 0) {
    this.#file = new RejectFile(path);
    this.#limit = limit;
  }

  get file(): string | undefined {
    return this.#file.path;
  }

  get bad(): number {
    return this.#earlier + this.#ofStage;
  }

  get ofStage(): number {
    return this.#ofStage;
  }

  get room(): number {
    return this.#limit - this.bad;
  }

  warnings(): Diagnostic[] {
    if (!this.#first) return [];
    const within =
      this.#limit < MOST_ERRORS ? `, within the error limit of ${formatCount(this.#limit)}` : '';
    const message = `${countOf(this.bad, 'bad row')} left out${within}. ${this.#first.message}`;
    return [{ ...this.#first.place, code: 'bad-rows', severity: 'warning', message }];
  }

  /** Counts the bad rows of a stage that has been computed, and fails if they are too many. */
  async judge(computation: Computation): Promise<void> {
    const { badRows } = computation.stage;
    const sizes = await computation.sizes(badRows.map(({ rows }) => rows));
    const found = badRows.filter(({ rows }) => sizes.get(rows));
    const own =
      found.length > 0 ? await computation.distinctRows(found.map(({ rows }) => rows)) : 0;
    this.#ofStage = own + this.#refused.length;
    const fatal = own > 0 && this.#limit > 0 ? await fatalRow(computation, found) : undefined;
    if (!fatal && this.room >= 0) return;
    await this.#file.addBad(computation, this.#refused, KEPT_ON_FAILURE);
    throw fatal ?? this.#beyondLimit(await this.#firstOf(computation, this.#ofStage - 1));
  }

  /** Leaves out rows that a database has refused, from the next computation on. */
  async refuse(computation: Computation, badRows: readonly BadRow[]): Promise<void> {
    const distinct = [...groupBy(badRows, ({ origin, row }) => `${origin} ${row}`).values()].map(
      ([one]) => one,
    );
    const values = distinct.map(({ origin, row }) => `(${origin}, ${row})`);
    await computation.store.addRefused(computation.stage.refused, values);
    this.#refused = [...this.#refused, ...distinct].sort(
      (a, b) => a.origin - b.origin || a.row - b.row,
    );
    await this.judge(computation);
  }

  /** The bad rows of the stage that went bad at a table. */
  async badAt(computation: Computation, { instances }: ChangeSet): Promise<number> {
    if (this.#ofStage === 0) return 0;
    const isOwn = (name: string): boolean => instances.some(({ node }) => node === name);
    const own = computation.stage.badRows.filter(
      ({ nodes, ofRead }) => !ofRead && nodes.some(isOwn),
    );
    const computed =
      own.length > 0 ? await computation.distinctRows(own.map(({ rows }) => rows)) : 0;
    return computed + this.#refused.filter(({ error }) => isOwn(error.node)).length;
  }

  /** Keeps the rejects of a stage that is done. */
  async keep(computation: Computation, flagged: readonly ChangeSet[]): Promise<void> {
    for (const instance of flagged.flatMap(({ instances }) => instances))
      await this.#file.addFlagged(computation, instance);
    if (this.#ofStage === 0) return;
    await this.#file.addBad(computation, this.#refused);
    this.#first ??= await this.#firstOf(computation, 0);
    this.#earlier += this.#ofStage;
    this.#ofStage = 0;
    this.#refused = [];
  }

  async #firstOf(computation: Computation, others: number): Promise<RowloomError> {
    const computed = await firstBadRow(computation, undefined, { others });
    return computed ?? rowFailure(computation, present(this.#refused[0]), others);
  }

  #beyondLimit(failure: RowloomError): RowloomError {
    if (this.#limit === 0) return failure;
    const message = `${failure.message} That passes the error limit of ${formatCount(this.#limit)}.`;
    return new RowloomError(failure.code, message, failure.place);
  }
}
