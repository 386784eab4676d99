import type { TableShape } from '@rowloom/mapping';
import {
  insertStaged,
  quoteName,
  quoteNames,
  quoteTable,
  type StagingLayout,
  stagingFor,
  type TableName,
  type Temporary,
} from '@rowloom/sql';
import { BIGINT } from '@rowloom/values';
import { ConstraintError, ORDINAL, STAGED, type WriteSession } from '../connector.ts';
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

  async keep(query: Temporary): Promise<TableName> {
    const { session } = this;
    if (session.keep) return session.keep(query);
    const staged = { name: `${session.dialect.temporaryPrefix}${STAGED}${++this.#tables}` };
    await session.execute(session.dialect.createTemporary(quoteTable(staged), query));
    return staged;
  }

  create(table: TableName, layout: StagingLayout): Promise<TableName> {
    return this.keep(stagingFor(table, layout, this.session.dialect));
  }

  /** It also has the column `ORDINAL`. */
  createNumbered(table: TableName, layout: Omit<StagingLayout, 'further'>): Promise<TableName> {
    const ordinal = `CAST(NULL AS ${this.session.dialect.valueType(BIGINT)}) AS ${quoteName(ORDINAL)}`;
    return this.create(table, { ...layout, further: [ordinal] });
  }

  /** A table with the rows of a staging table, which one statement can name beside that. */
  async twinOf(staged: TableName, columns: readonly string[]): Promise<TableName> {
    if (!this.session.dialect.opensTemporaryOnce) return staged;
    return this.keep({ columns: quoteNames(columns), from: quoteTable(staged), key: [] });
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
