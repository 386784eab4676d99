import { availableParallelism, totalmem } from 'node:os';
import { join } from 'node:path';
import type { DuckDBConnection, DuckDBInstance, DuckDBValue } from '@duckdb/node-api';
import type { Materialisation } from '@rowloom/compiler';
import { UNTIMED } from '@rowloom/connectors';
import { type Printer, quoteName, quoteText } from '@rowloom/sql';
import { type Cell, formatCount, messageOf, present, RowloomError } from '@rowloom/values';
import { freshInstance, USUAL_MEGABYTES } from './duckdb-instances.ts';
import { atNode } from './environment.ts';
import { runUserQuery } from './sandbox.ts';

const MOST_MEGABYTES =
  (Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2 ** 20) * 0.6;

/** Makes every value text behind one more character, since the driver drops a U+FEFF that starts a text. */
function marked(sql: string): string {
  return `SELECT ':' || CAST(COLUMNS(*) AS TEXT) FROM (${sql})`;
}

function keptAs(relation: string): string {
  return quoteName(`${relation}_kept`);
}

function cellOf(value: DuckDBValue): Cell {
  return value === null ? null : String(value).slice(1);
}

/** The embedded DuckDB of one job. It reaches no file outside the job's scratch folder and those that it is given. */
export class Executor {
  readonly #instance: DuckDBInstance;
  readonly #scratch: string;
  readonly #busy = new Map<DuckDBConnection, Promise<unknown>>();
  #megabytes = USUAL_MEGABYTES;
  #files = 0;
  #sharedAmong: Promise<number> | undefined;

  private constructor(instance: DuckDBInstance, scratch: string) {
    this.#instance = instance;
    this.#scratch = scratch;
  }

  /**
   * @param threads one for each core, when absent
   * @param folders further ones, whose files it is to read
   */
  static async open(
    scratch: string,
    threads?: number,
    folders: readonly string[] = [],
  ): Promise<Executor> {
    const executor = new Executor(await freshInstance(), scratch);
    await executor.run(`
      ${threads ? `SET threads = ${threads};` : ''}
      SET temp_directory = ${quoteText(join(scratch, 'spill'))};
      SET allowed_directories = [${[scratch, ...folders].map(quoteText).join(', ')}];
      SET allowed_configs = ['threads', 'memory_limit'];
      SET enable_external_access = false;
      SET lock_configuration = true`);
    return executor;
  }

  /** Leaves one core to a database on this machine, which is the slower of the two while it loads. */
  async spareOneCore(): Promise<void> {
    await this.run(`SET threads = ${Math.max(1, availableParallelism() - 1)}`);
  }

  /** For long statements that cannot be shared out. Whoever starts one would spin while another thread does it. */
  stopSharing(): Promise<unknown> {
    this.#sharedAmong ??= this.rows("SELECT current_setting('threads')").then(async ([row]) => {
      await this.run('SET threads = 1');
      return Number(row?.[0]);
    });
    return this.#sharedAmong;
  }

  async shareAgain(): Promise<void> {
    const threads = await this.#sharedAmong;
    this.#sharedAmong = undefined;
    if (threads !== undefined) await this.run(`SET threads = ${threads}`);
  }

  /** A new path in the scratch folder. */
  scratchFile(): string {
    return join(this.#scratch, `${++this.#files}.csv`);
  }

  /** A name for a table that no plan gives to one. */
  newName(): string {
    return `rowloom_${++this.#files}_own`;
  }

  /** Returns the number of rows changed. */
  run(sql: string): Promise<number> {
    return this.#using(async (connection) => (await connection.run(sql)).rowsChanged);
  }

  async materialise(
    tables: readonly Materialisation[],
    printer: Printer,
    timed = UNTIMED,
  ): Promise<void> {
    for (const one of tables) {
      await timed(one.node, () =>
        'query' in one
          ? this.#keep(one.table, printer.query(one.query), one.ordinal)
          : this.#keepResult(one, printer),
      );
      for (const spent of one.frees)
        await this.run(`DROP VIEW ${quoteName(spent)}; DROP TABLE ${keptAs(spent)}`);
    }
  }

  /**
   * A table keeps its rows in the order in which they came, and that is the quickest way to number them.
   * One for rare cases is usually empty. Once the optimiser is told so, joining it costs nothing.
   */
  async #keep(name: string, rows: string, ordinal?: string): Promise<void> {
    const [[count] = []] = await this.#using(async (connection) =>
      (
        await connection.runAndReadAll(`CREATE OR REPLACE TABLE ${keptAs(name)} AS ${rows}`)
      ).getRows(),
    );
    const columns = ordinal === undefined ? '*' : `rowid + 1 AS ${quoteName(ordinal)}, *`;
    await this.run(
      `CREATE OR REPLACE VIEW ${quoteName(name)} AS SELECT ${columns} FROM ${keptAs(name)} WHERE ${count !== 0n}`,
    );
  }

  #keepResult(
    { table, node, userQuery, inputs }: Extract<Materialisation, { userQuery: unknown }>,
    printer: Printer,
  ): Promise<void> {
    return runUserQuery(userQuery, this.#scratch, {
      give: (at, path) =>
        this.run(`COPY (${printer.query(present(inputs[at]))}) TO ${quoteText(path)}`),
      take: (path) =>
        this.#keep(
          table,
          `FROM read_parquet(${quoteText(path)}, hive_partitioning = false)`,
          userQuery.ordinal,
        ),
    }).catch((error) => Promise.reject(atNode(node, error)));
  }

  /** For small results. */
  rows(sql: string): Promise<Cell[][]> {
    return this.#using(async (connection) => {
      const reader = await connection.runAndReadAll(marked(sql));
      return reader.getRows().map((row) => row.map(cellOf));
    });
  }

  /** @param sql must order its rows completely, so that it can be resumed */
  async *stream(sql: string): AsyncGenerator<Cell[][]> {
    for (let given = 0; ; ) {
      const megabytes = this.#megabytes;
      const connection = await this.#instance.connect();
      try {
        for await (const chunk of await connection.stream(
          marked(`FROM (${sql}) OFFSET ${given}`),
        )) {
          const rows = chunk.getRows().map((row) => row.map(cellOf));
          given += rows.length;
          yield rows;
        }
        return;
      } catch (error) {
        await this.#recover(error, megabytes);
      } finally {
        connection.closeSync();
      }
    }
  }

  async close(): Promise<void> {
    for (const connection of this.#busy.keys()) connection.interrupt();
    await Promise.allSettled(this.#busy.values());
    this.#instance.closeSync();
  }

  /** Each statement has a connection of its own, so that statements can overlap. */
  async #using<T>(work: (connection: DuckDBConnection) => Promise<T>): Promise<T> {
    for (;;) {
      const megabytes = this.#megabytes;
      const connection = await this.#instance.connect();
      const result = work(connection);
      this.#busy.set(connection, result);
      try {
        return await result;
      } catch (error) {
        await this.#recover(error, megabytes);
      } finally {
        this.#busy.delete(connection);
        connection.closeSync();
      }
    }
  }

  /** DuckDB holds 2,048 rows at a time and cannot spill those, so very wide rows need a higher limit. */
  async #recover(error: unknown, megabytes: number): Promise<void> {
    const [cause = ''] = messageOf(error).split('\n');
    if (
      !/Out of Memory|failed to pin|could not allocate/i.test(cause) ||
      cause.includes('offload')
    ) {
      throw new RowloomError('engine', `The embedded engine failed: ${cause}`);
    }
    if (megabytes * 2 > MOST_MEGABYTES) {
      const message = `The rows are too wide to compute in ${formatCount(megabytes)} MB of memory. Read fewer or shorter columns.`;
      throw new RowloomError('out-of-memory', message);
    }
    this.#megabytes = Math.max(this.#megabytes, megabytes * 2);
    await this.run(`SET memory_limit = '${this.#megabytes}MB'`);
  }
}
