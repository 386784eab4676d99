import type { ChangeSet, Obstacle, Read } from '@rowloom/compiler';
import { postgresEngine, quoteTable, quoteText } from '@rowloom/sql';
import { type Cell, codeOf, messageOf } from '@rowloom/values';
import type { Session, WriteSession } from '../connector.ts';
import { gaveUp, type Kept, type Workbench } from '../workbench.ts';
import { typedRead } from './typed-read.ts';

const ROWS_AT_ONCE = 10_000;
/**
 * The planner knows little of computed keys. A loop over both sides, which it may then pick, would take hours,
 * and compiling a long expression takes longer than running it.
 */
const PLANNER = {
  enable_nestloop: 'off',
  enable_mergejoin: 'off',
  jit: 'off',
  default_statistics_target: '10',
};
const TUNE = Object.entries(PLANNER)
  .map(([name, value]) => `SET LOCAL ${name} = ${value}`)
  .join('; ');
const UNTUNE = Object.keys(PLANNER)
  .map((name) => `SET LOCAL ${name} TO DEFAULT`)
  .join('; ');

/** What keeps a server from computing, or from taking rows by an INSERT as it would by COPY. */
export async function whyUnfit(
  session: Pick<Session, 'query'>,
  changeSets: readonly ChangeSet[],
): Promise<Obstacle | undefined> {
  const [[version, encoding] = []] = await session.query(
    "SELECT current_setting('server_version_num'), current_setting('server_encoding')",
  );
  if (Number(version) < 140_000) return { message: 'It takes PostgreSQL 14 or later.' };
  if (encoding !== 'UTF8') return { message: `The database is in ${encoding}, and not in UTF8.` };
  for (const { table, shape, instances } of changeSets) {
    const rules = await session.query(
      `SELECT FROM pg_rewrite WHERE ev_class = to_regclass(${quoteText(quoteTable(table))}) AND ev_type = '3'`,
    );
    if (rules.length > 0 && !shape.refusesBulk)
      return { node: instances[0]?.node, message: `${table.name} has a rule for inserts.` };
  }
  return undefined;
}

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
      await session.execute(`${UNTUNE}; SAVEPOINT reading; SET LOCAL transaction_read_only = on`);
      const rows = await session.execute(`INSERT INTO ${table} ${typed}`);
      await session.execute(`RELEASE SAVEPOINT reading; ${TUNE}`);
      return this.#analysed({ table, rows });
    });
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

  async #analysed(kept: Kept): Promise<Kept> {
    if (kept.rows > 0) await this.session.execute(`ANALYZE ${kept.table}`);
    return kept;
  }

  /** The writer's own statements come between these, and have the usual settings. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#turn.then(async () => {
      await this.session.execute(TUNE);
      const value = await work();
      await this.session.execute(UNTUNE);
      return value;
    });
    this.#turn = result;
    return result.catch((error) => {
      throw codeOf(error) === 'database' ? gaveUp('PostgreSQL', messageOf(error)) : error;
    });
  }
}
