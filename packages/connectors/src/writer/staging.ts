import type { TableShape } from '@rowloom/mapping';
import {
  createStaging,
  insertStaged,
  quoteName,
  quoteNames,
  quoteTable,
  type StagingLayout,
  type TableName,
} from '@rowloom/sql';
import { BIGINT } from '@rowloom/values';
import { ConstraintError, ORDINAL, type WriteSession } from '../connector.ts';
import { awaitsOwnRow } from './orphans.ts';
import { savepointOf } from './savepoint.ts';

/** The temporary tables of one transaction. */
export class Staging {
  readonly session: WriteSession;
  #tables = 0;
  #attempts = 0;

  constructor(session: WriteSession) {
    this.session = session;
  }

  /** Oracle knows a temporary table by capitals. */
  newName(): TableName {
    return { name: `${this.session.dialect.temporaryPrefix}ROWLOOM_STAGED_${++this.#tables}` };
  }

  async create(table: TableName, layout: StagingLayout): Promise<TableName> {
    const staged = this.newName();
    await this.session.execute(createStaging(staged, table, layout, this.session.dialect));
    return staged;
  }

  /** It also has the column `ORDINAL`. */
  createNumbered(table: TableName, layout: Omit<StagingLayout, 'further'>): Promise<TableName> {
    const ordinal = `CAST(NULL AS ${this.session.dialect.valueType(BIGINT)}) AS ${quoteName(ORDINAL)}`;
    return this.create(table, { ...layout, further: [ordinal] });
  }

  /** A table with the rows of a staging table, which one statement can name beside that. */
  async twinOf(staged: TableName, columns: readonly string[]): Promise<TableName> {
    const { dialect } = this.session;
    if (!dialect.opensTemporaryOnce) return staged;
    const twin = this.newName();
    const names = {
      name: quoteTable(twin),
      columns: quoteNames(columns),
      from: quoteTable(staged),
    };
    await this.session.execute(dialect.createTemporary({ ...names, key: [] }));
    return twin;
  }

  /** Work that the database refuses leaves nothing behind, and the transaction goes on. */
  async attempt<T>(work: () => Promise<T>): Promise<T | ConstraintError> {
    const savepoint = await savepointOf(this.session, `batch_${++this.#attempts}`);
    const outcome = await work().catch(async (error) => {
      if (!(error instanceof ConstraintError)) throw error;
      // A trigger may have rolled back the whole transaction, and the savepoint with it.
      await savepoint.rewind().catch(() => Promise.reject(error));
      return error;
    });
    await savepoint.release();
    return outcome;
  }

  /** Moves staged rows into their table. They may refer to each other in any order. */
  async insert(
    shape: TableShape,
    rows: Parameters<typeof insertStaged>[1],
    perform: (statement: string) => Promise<number> = (statement) =>
      this.session.execute(statement),
  ): Promise<number> {
    const { session } = this;
    const work = (): Promise<number> => perform(insertStaged(shape, rows, session.dialect));
    if (!session.aroundInsert) return work();
    const isTangled = await awaitsOwnRow(session, shape, rows);
    return session.aroundInsert({ shape, ...rows, isTangled }, work);
  }
}
