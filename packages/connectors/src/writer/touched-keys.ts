import type { ChangeSet, History } from '@rowloom/compiler';
import { isStaged, quoteName, quoteNames, quoteTable, type TableName } from '@rowloom/sql';
import type { HeldRows, Rows, WriteSession } from '../connector.ts';
import { assignedBy, type Batch, type StagedBatch } from './changes.ts';
import { expect, load } from './load.ts';
import type { Staging } from './staging.ts';

/** The surrogate key of a dimension, unless the table itself keeps that unique. */
export function unguardedSurrogate(
  { shape, create }: ChangeSet,
  { surrogateKey }: History,
): string | undefined {
  const keys = [...shape.uniqueKeys, create?.primaryKey ?? []];
  const isUnique = keys.some((key) => key.length === 1 && key[0] === surrogateKey?.name);
  return isUnique ? undefined : surrogateKey?.name;
}

function movesHistory(batch: Batch, history: History): boolean {
  if (batch.operation !== 'update') return batch.operation === 'insert';
  const { key, surrogateKey, validFrom, validTo, currentFlag, version } = history;
  const columns = [...key, surrogateKey, validFrom, validTo, currentFlag, version];
  return columns.some((one) => one && assignedBy(batch).includes(one.name));
}

function stagedColumns({ key }: History, surrogateKey: string | undefined): string[] {
  return [...new Set([...key.map(({ name }) => name), surrogateKey ?? []].flat())];
}

export interface Dimension {
  readonly plan: Pick<ChangeSet, 'table' | 'shape'>;
  readonly history: History;
  readonly staged: TableName;
  /** The staging table has the surrogate keys too, since the dimension does not keep them unique. */
  readonly surrogateKey?: string;
  readonly isUndo?: boolean;
}

/** Gathers the keys of a dimension that a stage writes to, in a staging table. */
export class TouchedKeys {
  readonly dimension: Dimension;
  readonly #session: WriteSession;
  /** Those whose keys are still to be fetched, and for an insert its keys. */
  readonly #waiting = new Map<StagedBatch, Rows | HeldRows | undefined>();
  readonly #isPlainTable: boolean;

  private constructor(session: WriteSession, dimension: Dimension, isPlainTable: boolean) {
    this.dimension = dimension;
    this.#session = session;
    this.#isPlainTable = isPlainTable;
  }

  /** Undefined if the batches of a table leave its history as it is. */
  static async of(
    staging: Staging,
    plan: ChangeSet,
    batches: readonly StagedBatch[],
  ): Promise<TouchedKeys | undefined> {
    const { session } = staging;
    const { history, table } = plan;
    const moving = batches.filter(({ batch }) => history && movesHistory(batch, history));
    if (!history || moving.length === 0) return undefined;
    const surrogateKey = unguardedSurrogate(plan, history);
    const columns = stagedColumns(history, surrogateKey);
    const dimension = {
      plan,
      history,
      surrogateKey,
      staged: await staging.create(table, { columns, key: history.key }),
    };
    const keys = new TouchedKeys(session, dimension, !(await session.opacityOf(table)));
    for (const staged of moving) {
      const { batch, match } = staged;
      const given = match ? [] : columns.filter((name) => batch.sets.includes(name));
      const rows = given.length > 0 ? batch.rows(given, batch.range) : undefined;
      if (rows) expect(session, rows);
      keys.#waiting.set(staged, rows);
    }
    return keys;
  }

  /** Spares a second search for the rows of an update, where it can note their keys itself. */
  noting(staged: StagedBatch, update: string): string {
    const { noting } = this.#session.dialect;
    if (!noting || !this.#isPlainTable || !this.#waiting.delete(staged)) return update;
    const columns = this.#columnsOf(staged.batch).map(quoteName);
    return noting(update, columns, quoteTable(this.dimension.staged));
  }

  /** Called once the batches are applied. */
  async complete(): Promise<void> {
    const session = this.#session;
    const { plan, history, staged, surrogateKey } = this.dimension;
    // In MySQL, a staging table has no default for a column that has none in the dimension.
    const all = stagedColumns(history, surrogateKey);
    for (const [{ batch, match }, rows] of this.#waiting) {
      const known = this.#columnsOf(batch);
      const found = all.map((name) => (known.includes(name) ? quoteName(name) : 'NULL'));
      if (rows) await load(session, staged, rows);
      if (match)
        await session.execute(
          `INSERT INTO ${quoteTable(staged)} (${quoteNames(all)}) SELECT ${found.join(', ')} FROM ${quoteTable(plan.table)} WHERE ${isStaged(match)}`,
        );
    }
    await session.prepareStaging?.({
      dialect: session.dialect,
      table: plan.table,
      staged,
      key: history.key,
      indexed: true,
      nullKey: [],
    });
  }

  #columnsOf(batch: Batch): string[] {
    const { history, surrogateKey } = this.dimension;
    const assigned = assignedBy(batch).filter((name) => name === surrogateKey);
    return [...new Set([...history.key.map(({ name }) => name), ...assigned])];
  }
}
