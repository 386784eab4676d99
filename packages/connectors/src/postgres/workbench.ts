import type { Read } from '@rowloom/compiler';
import { postgresEngine, quoteText, UNTRANSLATABLE } from '@rowloom/sql';
import { type Cell, codeOf, messageOf, RowloomError } from '@rowloom/values';
import type { WriteSession } from '../connector.ts';
import { gaveUp, type Kept, type Workbench } from '../workbench.ts';
import { StoppedError } from './errors.ts';
import { typedRead } from './typed-read.ts';

const ROWS_AT_ONCE = 10_000;
const QUICK_ANALYSIS = { default_statistics_target: '10' };
/**
 * The planner knows little of computed keys. A loop over both sides, which it may then pick, would take hours,
 * and compiling a long expression takes longer than running it.
 */
const PLANNER = {
  enable_nestloop: 'off',
  enable_mergejoin: 'off',
  jit: 'off',
  ...QUICK_ANALYSIS,
};
/** As on a reader's connection. */
const READING = { lock_timeout: '0', ...QUICK_ANALYSIS };

/** Temporary tables in the transaction of a writer, which go with its connection. */
export class PostgresWorkbench implements Workbench {
  readonly dialect = postgresEngine;
  readonly session: WriteSession;
  #names = 0;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(session: WriteSession) {
    this.session = session;
  }

  keep(query: string): Promise<Kept> {
    const table = `pg_temp.${this.#newName()}`;
    return this.#inTurn(async () => {
      const rows = await this.session.execute(`CREATE TABLE ${table} AS ${query}`);
      return this.#analysed({ table, rows });
    });
  }

  /** A read may write nothing, as on a reader's connection, and is planned as the server likes. */
  keepRead(read: Read, query: string): Promise<Kept> {
    const [{ session }, table] = [this, `pg_temp.${this.#newName()}`];
    const typed = typedRead(read, query, false);
    return this.#inTurn(async () => {
      // Sent as one statement, so that no second one can hide in a filter.
      await session.perform(`CREATE TABLE ${table} AS ${typed} WITH NO DATA`);
      await session.execute('SAVEPOINT reading; SET LOCAL transaction_read_only = on');
      const rows = await session.execute(`INSERT INTO ${table} ${typed}`);
      await session.execute('RELEASE SAVEPOINT reading');
      return this.#analysed({ table, rows });
    }, READING);
  }

  async drop(table: string): Promise<void> {
    await this.#inTurn(() => this.session.execute(`DROP TABLE ${table}`));
  }

  rows(query: string): Promise<Cell[][]> {
    return this.#inTurn(() => this.session.query(query));
  }

  async *stream(query: string): AsyncGenerator<Cell[][]> {
    const cursor = this.#newName();
    await this.rows(`DECLARE ${cursor} NO SCROLL CURSOR FOR ${query}`);
    for (;;) {
      const rows = await this.rows(`FETCH ${ROWS_AT_ONCE} FROM ${cursor}`);
      if (rows.length === 0) break;
      yield rows;
    }
    await this.rows(`CLOSE ${cursor}`);
  }

  #newName(): string {
    return `rowloom_work_${++this.#names}`;
  }

  /** Returns the values that they had. */
  async #change(settings: Record<string, string>): Promise<Record<string, string>> {
    const rows = Object.entries(settings).map((pair) => `(${pair.map(quoteText).join(', ')})`);
    const found = await this.session.query(
      `SELECT name, old, set_config(name, new, true)
        FROM (SELECT *, current_setting(name) AS old FROM (VALUES ${rows.join(', ')}) given (name, new) OFFSET 0) known`,
    );
    return Object.fromEntries(found.map(([name, old]) => [name, old]));
  }

  async #analysed(kept: Kept): Promise<Kept> {
    if (kept.rows > 0) await this.session.execute(`ANALYZE ${kept.table}`);
    return kept;
  }

  /** The writer's own statements come between these, and have the usual settings. */
  #inTurn<T>(work: () => Promise<T>, settings: Record<string, string> = PLANNER): Promise<T> {
    const result = this.#turn.then(async () => {
      const usual = await this.#change(settings);
      const value = await work();
      await this.#change(usual);
      return value;
    });
    this.#turn = result;
    return result.catch((error) => {
      if (codeOf(error) !== 'database' || error instanceof StoppedError) throw error;
      throw (
        gaveUp('PostgreSQL', messageOf(error)) ?? new RowloomError(UNTRANSLATABLE, messageOf(error))
      );
    });
  }
}
