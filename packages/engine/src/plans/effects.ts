import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { type ChangeSet, type Column, FIELD, OPERATION } from '@rowloom/compiler';
import { type Applied, assignedBy, type Batch } from '@rowloom/connectors';
import type { RowEffect } from '@rowloom/mapping';
import { quoteName, quoteText, type Scalar, sql } from '@rowloom/sql';
import { type Instant, parseInstant, present, STRING } from '@rowloom/values';
import type { CountedChanges } from '../changes.ts';
import type { Computation } from '../computation.ts';
import type { LoadFiles, SavedBatch } from './saved-load.ts';
import { cellName, givenRows } from './stored-rows.ts';

/** Rows of a plan with one effect, in a file that has the field `row`. */
export interface Part {
  readonly effect: RowEffect;
  readonly node: string;
  readonly file: string;
  readonly count: number;
  /** For each column of the table: where the file has its value, or else whether that is NULL or not known. */
  readonly values: readonly (Column | 'null' | 'unknown')[];
  /** By the position of a column that an update sets, where the file has its present value. */
  readonly old?: Readonly<Record<number, string>>;
}

const ROW = quoteName(FIELD.row);

function text(name: string): Column {
  return { name, type: STRING };
}

export function insertPart(
  { shape }: ChangeSet,
  { instance, file, count, columns }: SavedBatch,
): Part {
  const values = shape.columns.map(
    ({ name, hasDefault, generated }) =>
      columns.find(({ column }) => column === name) ??
      (hasDefault || generated ? 'unknown' : 'null'),
  );
  return { effect: 'insert', node: instance.node, file, count, values };
}

/** Does to a copy of the stored rows what the writer would do to the table, and keeps the rows that it changes. */
export class Effects {
  readonly parts: Part[] = [];
  readonly applied: Applied = { inserted: 0, updated: 0, deleted: 0, missed: 0, skipped: 0 };
  /** The latest start among the versions that it closes. */
  latestStart: Instant | undefined;
  readonly #plan: ChangeSet;
  readonly #computation: Computation;
  readonly #stored: string;
  readonly #files: LoadFiles;

  constructor(plan: ChangeSet, computation: Computation, stored: string, files: LoadFiles) {
    this.#plan = plan;
    this.#computation = computation;
    this.#stored = stored;
    this.#files = files;
  }

  async work({ batches, missed }: CountedChanges): Promise<void> {
    const { applied } = this;
    const node = present(this.#plan.instances[0]).node;
    if (this.#plan.truncate) {
      applied.emptied = await this.#keep(
        { effect: 'delete', node, values: this.#asStored() },
        `SELECT id AS ${ROW}, * FROM ${this.#stored}`,
      );
      applied.deleted += applied.emptied;
      await this.#run(`DELETE FROM ${this.#stored}`);
    }
    for (const operation of ['delete', 'update', 'insert'])
      for (const batch of batches.filter((one) => one.operation === operation))
        await this.#apply(batch);
    const all = this.#plan.columns.map(({ column }) => column);
    const isMissed = sql.equal(sql.column(FIELD.operation), sql.integer(OPERATION.missed));
    if (missed > 0)
      await this.#keep(
        { effect: 'missed', node, values: this.#asGiven(all) },
        this.#given(all, isMissed),
      );
  }

  async #apply(batch: CountedChanges['batches'][number]): Promise<void> {
    const { operation, instance, sets, optional, where } = batch;
    const { applied } = this;
    if (operation === 'insert') applied.inserted += batch.count;
    // Nothing but the database can tell what an override does.
    if (operation === 'update' && instance.override)
      applied.updated += await this.#keep(
        { effect: 'update', node: instance.node, values: this.#asGiven(sets) },
        this.#given(sets, where),
      );
    if (
      operation === 'insert' ||
      (operation === 'update' && (instance.override || assignedBy(batch).length === 0))
    )
      return;

    const isSame = instance.key.map(
      (name) => `s.${this.#cell(name)} IS NOT DISTINCT FROM b.new_${this.#cell(name)}`,
    );
    await this.#run(
      `CREATE OR REPLACE TABLE hit AS SELECT b.*, s.* FROM (${this.#given(sets, where)}) AS b LEFT JOIN ${this.#stored} AS s ON ${isSame.join(' AND ')}`,
    );
    await (operation === 'delete' ? this.#delete(batch) : this.#update(batch));
    const part = {
      effect: 'missed',
      node: instance.node,
      values: this.#asGiven(operation === 'delete' ? instance.key : sets),
    } as const;
    if (!optional) applied.missed += await this.#keep(part, 'FROM hit WHERE id IS NULL');
  }

  async #delete({ instance }: Batch): Promise<void> {
    const part = { effect: 'delete', node: instance.node, values: this.#asStored() } as const;
    this.applied.deleted += await this.#keep(part, 'FROM hit WHERE id IS NOT NULL');
    await this.#run(`DELETE FROM ${this.#stored} WHERE id IN (SELECT id FROM hit)`);
  }

  async #update(batch: Batch): Promise<void> {
    const assigned = assignedBy(batch);
    const values = this.#plan.shape.columns.map(({ name, generated }, at) =>
      generated ? 'unknown' : text(assigned.includes(name) ? `new_${cellName(at)}` : cellName(at)),
    );
    const old = Object.fromEntries(
      assigned.map((name) => [this.#position(name), this.#cell(name)]),
    );
    const part = { effect: 'update', node: batch.instance.node, values, old } as const;
    this.applied.updated += await this.#keep(part, 'FROM hit WHERE id IS NOT NULL');
    for (const column of batch.instance.closes) await this.#noteStart(this.#cell(column));
    const assignments = assigned.map((name) => `${this.#cell(name)} = hit.new_${this.#cell(name)}`);
    await this.#run(
      `UPDATE ${this.#stored} AS s SET ${assignments.join(', ')} FROM hit WHERE s.id = hit.id`,
    );
  }

  async #noteStart(cell: string): Promise<void> {
    const [[latest] = []] = await this.#computation.executor.rows(
      `SELECT arg_max(${cell}, TRY_CAST(${cell} AS TIMESTAMP)) FROM hit`,
    );
    const start = parseInstant(latest ?? '');
    if (start !== undefined && start >= (this.latestStart ?? start)) this.latestStart = start;
  }

  #position(column: string): number {
    return this.#plan.shape.columns.findIndex(({ name }) => name === column);
  }

  #cell(column: string): string {
    return cellName(this.#position(column));
  }

  #asStored(): Part['values'] {
    return this.#plan.shape.columns.map((_, at) => text(cellName(at)));
  }

  #asGiven(columns: readonly string[]): Part['values'] {
    return this.#plan.shape.columns.map(({ name }, at) =>
      columns.includes(name) ? text(`new_${cellName(at)}`) : 'unknown',
    );
  }

  #given(names: readonly string[], where: Scalar): string {
    return givenRows(this.#plan, this.#computation, names, where);
  }

  #run(statement: string): Promise<number> {
    return this.#computation.executor.run(statement);
  }

  /** Returns the number of rows. */
  async #keep(part: Omit<Part, 'file' | 'count'>, query: string): Promise<number> {
    const [draft, file] = [this.#computation.executor.scratchFile(), this.#files.newFile()];
    const count = await this.#run(`COPY (${query}) TO ${quoteText(draft)} (FORMAT parquet)`);
    if (count === 0) return 0;
    renameSync(draft, join(this.#files.folder, file));
    this.parts.push({ ...part, file, count });
    return count;
  }
}
