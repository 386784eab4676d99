import { randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { DuckDBConnection, DuckDBPreparedStatement } from '@duckdb/node-api';
import { FIELD } from '@rowloom/compiler';
import type { TableShape } from '@rowloom/mapping';
import {
  createTable,
  duckdb,
  fromNative,
  type Override,
  overrideText,
  Printer,
  quoteName,
  quoteNames,
  quotePath,
  quoteTable,
  quoteText,
  select,
  type TableDefinition,
  type TableName,
} from '@rowloom/sql';
import { type Cell, jsonLine, present, RowloomError } from '@rowloom/values';
import type {
  Activity,
  Check,
  Dependant,
  Effect,
  Locks,
  NumberedRows,
  Routine,
  Rows,
  Savepoint,
  StagedInsert,
  TableEntry,
  WriteSession,
} from '../connector.ts';
import { CellSession } from '../drivers/cell-session.ts';
import { ownClock } from '../drivers/server-clock.ts';
import { queryShape } from '../drivers/shapes.ts';
import type { Batches } from '../drivers/tab-lines.ts';
import { wholeRows } from '../whole-rows.ts';
import { labelOf } from '../writer/guards.ts';
import {
  checksOf,
  computesDefaults,
  describeTable,
  findTable,
  listTables,
  opacityOf,
} from './catalogue.ts';
import { failureOf } from './errors.ts';
import { Replay } from './replay.ts';
import { type Access, type Lease, lease } from './shared-file.ts';
import { asExtracted, asText, columnOfType, fromText } from './types.ts';

const READER_PATIENCE = 60_000;
const CSV = "FORMAT csv, HEADER false, NEW_LINE '\\n'";
const LONGEST_ROW_BYTES = 2 ** 25;

export class DuckdbSession extends CellSession implements WriteSession {
  readonly dialect = duckdb;
  readonly #name: string;
  readonly #file: Pick<Access, 'path' | 'scratch'>;
  readonly #replay = new Replay((sql) => this.#run(sql));
  #lease: Promise<Lease> | undefined;
  #doubt: string | undefined;

  /** The file is opened by the first statement, and for writing if that takes the lock. */
  constructor(name: string, file: Pick<Access, 'path' | 'scratch'>) {
    super();
    this.#name = name;
    this.#file = file;
  }

  activity(): Promise<Activity> {
    return Promise.resolve(ownClock());
  }

  listTables(): Promise<TableEntry[]> {
    return listTables(this);
  }

  listRoutines(): Promise<Routine[]> {
    return Promise.resolve([]);
  }

  async describe(table: TableName): Promise<TableShape | undefined> {
    const found = await findTable(this, table);
    return found && describeTable(this, found);
  }

  async describeQuery(text: string): Promise<TableShape> {
    const columns = await this.#columnsOf(
      new Printer(duckdb).query(select({ from: fromNative({ text }) })),
    );
    return queryShape(columns.map(({ name, native }) => columnOfType(name, native)));
  }

  /** Its foreign keys cannot cascade. */
  dependants(): Promise<Dependant[]> {
    return Promise.resolve([]);
  }

  checks(table: TableName): Promise<Check[]> {
    return checksOf(this, table);
  }

  opacityOf(table: TableName): Promise<string | undefined> {
    return opacityOf(this, table);
  }

  override async *extract(sql: string): AsyncGenerator<Buffer> {
    const values = (await this.#columnsOf(sql)).map(({ native }, at) =>
      asExtracted(`#${at + 1}`, native),
    );
    const path = this.#scratchFile();
    try {
      await this.#run(
        `COPY (SELECT ${values.join(', ')} FROM (${sql})) TO ${quoteText(path)} (${CSV})`,
      );
      yield* wholeRows(createReadStream(path, { highWaterMark: 2 ** 20 }));
    } finally {
      await rm(path, { force: true });
    }
  }

  /** The lock covers the whole file, and keeps out the readers of other processes too. */
  async begin(locks?: Locks): Promise<void> {
    if (locks) this.#lease ??= this.#open(true, locks.timeoutMilliseconds);
    await this.#run('BEGIN');
  }

  mark(): Savepoint {
    return this.#replay.mark();
  }

  async execute(sql: string): Promise<number> {
    const count = await this.#run(sql);
    this.#replay.note(sql, this.#doubt);
    return count;
  }

  async perform(statement: string): Promise<Cell[] | undefined> {
    const [row] = await this.#prepared(statement, async (prepared) =>
      (await prepared.runAndReadAll()).getRows(),
    );
    this.#replay.note(statement, 'the SQL that came before them');
    return row?.map((value) => (value === null ? null : String(value)));
  }

  async provide(definition: TableDefinition): Promise<boolean> {
    if (!(await findTable(this, definition.table)))
      await this.execute(createTable(definition, duckdb));
    return true;
  }

  /** The file stays until the job ends, since the statement may have to be done again. */
  override async load(
    table: TableName,
    rows: Rows,
    onRows: (count: number) => void,
  ): Promise<number> {
    const path = this.#scratchFile();
    const saved = await rows.save(path);
    const columns = saved.map(({ column }) => column);
    const file = `read_parquet(${quotePath(path)}, hive_partitioning = false)`;
    const values = `SELECT ${quoteNames(saved.map(({ name }) => name))} FROM ${file} ORDER BY ${quoteName(FIELD.row)}`;
    const count = await this.#inserting(table, columns, () =>
      this.execute(`${duckdb.insert(quoteTable(table), quoteNames(columns))} ${values}`),
    );
    onRows(count);
    return count;
  }

  aroundInsert({ shape, columns }: StagedInsert, work: () => Promise<number>): Promise<number> {
    return this.#inserting(shape, columns, work);
  }

  async updateEach({ staged, arrival }: NumberedRows, override: Override): Promise<Effect> {
    const [from, ordinal] = [`FROM ${quoteTable(staged)}`, quoteName(arrival)];
    const effect = { changed: 0, idle: 0 };
    for (const [row] of await this.query(`SELECT ${ordinal} ${from} ORDER BY 1`)) {
      const valueIn = (column: string): string =>
        `(SELECT ${quoteName(column)} ${from} WHERE ${ordinal} = ${row})`;
      const changed = await this.execute(`UPDATE ${overrideText(override, valueIn)}`);
      effect.changed += changed;
      if (changed === 0) effect.idle++;
    }
    return effect;
  }

  async commit(): Promise<void> {
    this.#replay.requireFaithful();
    // After an error that was not noticed, COMMIT rolls back and still succeeds. Any other statement fails.
    await this.#run('SELECT 1');
    await this.#run('COMMIT');
  }

  async close(): Promise<void> {
    const held = await this.#lease?.catch(() => undefined);
    this.#lease = undefined;
    held?.release();
  }

  /** Each text comes behind one more character, since the driver drops a U+FEFF that starts one. */
  protected async *rows(sql: string): AsyncGenerator<Cell[][]> {
    const texts = (await this.#columnsOf(sql)).map(
      ({ native }, at) => `':' || ${asText(`#${at + 1}`, native)}`,
    );
    const result = await this.#prepared(`SELECT ${texts.join(', ')} FROM (${sql})`, (prepared) =>
      prepared.run(),
    );
    for await (const chunk of result)
      yield chunk
        .getRows()
        .map((row) => row.map((value) => (value === null ? null : String(value).slice(1))));
  }

  protected async insert(
    table: TableName,
    columns: readonly string[],
    rows: Batches,
  ): Promise<number> {
    const path = this.#scratchFile();
    async function* lines(): AsyncGenerator<string> {
      for await (const batch of rows) yield batch.map((row) => `${jsonLine(row)}\n`).join('');
    }
    await writeFile(path, lines());
    const natives = await this.#columnsOf(
      `SELECT ${quoteNames(columns)} FROM ${quoteTable(table)}`,
    );
    const values = natives.map(({ native }, at) => fromText(`cells[${at + 1}]`, native));
    const options = `format = 'newline_delimited', records = false, columns = {cells: 'TEXT[]'}, maximum_object_size = ${LONGEST_ROW_BYTES}`;
    const file = `read_json(${quotePath(path)}, ${options})`;
    return this.execute(
      `${duckdb.insert(quoteTable(table), quoteNames(columns))} SELECT ${values.join(', ')} FROM ${file}`,
    );
  }

  async #inserting(
    table: TableName,
    columns: readonly string[],
    work: () => Promise<number>,
  ): Promise<number> {
    if (await computesDefaults(this, table, columns))
      this.#doubt = `an insert into ${labelOf(table)}, whose defaults would change`;
    return work().finally(() => {
      this.#doubt = undefined;
    });
  }

  #scratchFile(): string {
    return join(present(this.#file.scratch, 'the scratch folder'), randomUUID());
  }

  #columnsOf(sql: string): Promise<{ name: string; native: string }[]> {
    return this.#prepared(sql, async (prepared) =>
      Array.from({ length: prepared.columnCount }, (_, at) => {
        const type = prepared.columnType(at);
        return { name: prepared.columnName(at), native: type.alias ?? type.toString() };
      }),
    );
  }

  #run(sql: string): Promise<number> {
    return this.#prepared(sql, async (prepared) => (await prepared.run()).rowsChanged);
  }

  /** Unlike a plain run, this takes one statement and no more. */
  async #prepared<T>(
    sql: string,
    work: (prepared: DuckDBPreparedStatement) => Promise<T>,
  ): Promise<T> {
    try {
      const prepared = await (await this.#connection()).prepare(sql);
      return await work(prepared).finally(() => prepared.destroySync());
    } catch (error) {
      throw failureOf(this.#name, error);
    }
  }

  async #connection(): Promise<DuckDBConnection> {
    this.#lease ??= this.#open(false, READER_PATIENCE);
    return (await this.#lease).connection;
  }

  async #open(writes: boolean, timeoutMilliseconds: number): Promise<Lease> {
    const held = await lease({ ...this.#file, writes, timeoutMilliseconds });
    if (held) return held;
    const message = `Another program has had the file of ${this.#name} open for more than ${timeoutMilliseconds / 1000} s. DuckDB lets one process write it, or several read it.`;
    throw new RowloomError('locked', message);
  }
}
