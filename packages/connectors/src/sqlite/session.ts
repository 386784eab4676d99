import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import type { TableShape } from '@rowloom/mapping';
import {
  createTable,
  fromNative,
  indexStaging,
  type KeyMatch,
  type Override,
  Printer,
  quoteName,
  quoteTable,
  select,
  sqlite,
  type TableDefinition,
  type TableName,
} from '@rowloom/sql';
import { type Cell, type DataType, formatCount, RowloomError } from '@rowloom/values';
import type { Database, Statement } from 'better-sqlite3';
import type {
  Activity,
  Check,
  Dependant,
  Effect,
  Locks,
  NumberedRows,
  Routine,
  Rows,
  StagedInsert,
  TableEntry,
  WriteSession,
} from '../connector.ts';
import { csvField } from '../drivers/cell-text.ts';
import { ownClock } from '../drivers/server-clock.ts';
import { queryShape } from '../drivers/shapes.ts';
import type { HeldConnection } from '../held-connection.ts';
import { dependantsOf, describeTable, listTables } from './catalogue.ts';
import { checksOf, opacityOf } from './constraints.ts';
import { REPLACEMENT, refuseDamagedText } from './damaged-text.ts';
import { dumpedLine, restoredRow } from './dump.ts';
import { failureOf } from './errors.ts';
import { indexChildren } from './index-children.ts';
import { inserter, insertRows } from './loading.ts';
import { requireOwnFile } from './own-file.ts';
import { columnOfType } from './types.ts';
import { updateEach } from './update-each.ts';
import { cellOf, declaredTypeFor, type Stored } from './values.ts';

const PROPOSAL_ROWS = 1000;
const CHUNK_CHARACTERS = 256 * 1024;

type Reader = Statement<[], Stored[]>;
type LineOf = (row: Stored[], reader: Reader) => string;

function* chunksOf(reader: Reader, lineOf: LineOf): Generator<string> {
  let chunk = '';
  for (const row of reader.iterate()) {
    chunk += `${lineOf(row, reader)}\n`;
    if (chunk.length < CHUNK_CHARACTERS) continue;
    yield chunk;
    chunk = '';
  }
  if (chunk !== '') yield chunk;
}

export class SqliteSession implements WriteSession {
  readonly dialect = sqlite;
  readonly #name: string;
  readonly #connection: HeldConnection<Database>;
  readonly #database: Database;

  constructor(name: string, connection: HeldConnection<Database>) {
    this.#name = name;
    this.#connection = connection;
    this.#database = connection.driver;
  }

  query(sql: string): Promise<Cell[][]> {
    return this.#explained(() =>
      this.#reader(sql)
        .all()
        .map((row) => row.map((value) => cellOf(value))),
    );
  }

  execute(sql: string): Promise<number> {
    return this.#explained(() => this.#database.prepare(sql).run().changes);
  }

  perform(statement: string): Promise<Cell[] | undefined> {
    return this.#explained(() => {
      requireOwnFile(this.#name, statement);
      const prepared = this.#database.prepare<[], Stored[]>(statement);
      if (!prepared.reader) return void prepared.run();
      return prepared
        .raw()
        .safeIntegers()
        .get()
        ?.map((value) => cellOf(value));
    });
  }

  activity(): Promise<Activity> {
    return Promise.resolve(ownClock());
  }

  listTables(): Promise<TableEntry[]> {
    return this.#explained(() => listTables(this.#connection));
  }

  listRoutines(): Promise<Routine[]> {
    return Promise.resolve([]);
  }

  describe(table: TableName): Promise<TableShape | undefined> {
    return this.#explained(() => describeTable(this.#connection, table));
  }

  async canRead(table: TableName): Promise<boolean> {
    return (await this.describe(table)) !== undefined;
  }

  async greatest(table: TableName, column: string): Promise<Cell> {
    const [name, from] = [quoteName(column), quoteTable(table)];
    // Only the plain max can use an index, but it compares numbers that are kept as text as text.
    const asNumbers = `(SELECT max(CAST(${name} AS NUMERIC)) FROM ${from})`;
    const greatest = `CASE typeof(top) WHEN 'text' THEN ${asNumbers} ELSE top END`;
    const [[value = null] = []] = await this.query(
      `SELECT ${greatest} FROM (SELECT max(${name}) AS top FROM ${from})`,
    );
    return value;
  }

  describeQuery(sql: string, propose = false): Promise<TableShape> {
    const probe = new Printer(sqlite).query(
      select({ from: fromNative({ text: sql }), limit: PROPOSAL_ROWS }),
    );
    return this.#explained(() => {
      const reader = this.#reader(probe);
      const declared = reader.columns();
      const rows = propose && declared.some(({ type }) => type === null) ? reader.all() : [];
      const columns = declared.map(({ name, type }, index) =>
        columnOfType(name, type ?? declaredTypeFor(rows.map((row) => row[index] ?? null))),
      );
      return queryShape(columns);
    });
  }

  extract(sql: string, types: readonly DataType[]): AsyncIterable<Buffer> {
    let number = 0;
    return this.#lines(sql, (row, reader) => {
      number++;
      let line = '';
      for (let at = 0; at < row.length; at++) {
        const value = row[at] ?? null;
        if (typeof value === 'object' && value !== null && types[at]?.kind !== 'binary') {
          const place = `Row ${formatCount(number)} has binary data in ${reader.columns()[at]?.name}`;
          const message = `${place}, which is not declared as BLOB. Read it with a query.`;
          throw new RowloomError('bad-row', message);
        }
        line += `${at > 0 ? ',' : ''}${csvField(cellOf(value, types[at]))}`;
      }
      return line;
    });
  }

  /** The lock covers the whole file. By the driver's default, a power cut could take back a commit in WAL mode. */
  async begin(locks?: Locks): Promise<void> {
    const start = locks
      ? `PRAGMA busy_timeout = ${locks.timeoutMilliseconds}; PRAGMA synchronous = FULL; BEGIN IMMEDIATE`
      : 'BEGIN';
    await this.#explained(() => this.#database.exec(start));
  }

  load(table: TableName, rows: Rows, onRows: (count: number) => void): Promise<number> {
    return this.#explained(() => insertRows(this.#database, table, rows, onRows));
  }

  dump(sql: string): AsyncIterable<Buffer> {
    return this.#lines(sql, dumpedLine);
  }

  restore(staged: TableName, columns: readonly string[], dump: Readable): Promise<number> {
    return this.#explained(async () => {
      const insert = inserter(this.#database, staged, columns);
      let stored = 0;
      for await (const line of createInterface({ input: dump }))
        stored += insert.run(...restoredRow(line)).changes;
      return stored;
    });
  }

  async aroundInsert(
    { shape, isTangled }: StagedInsert,
    work: () => Promise<number>,
  ): Promise<number> {
    const tidy = isTangled ? await indexChildren(this, shape) : undefined;
    const count = await work();
    await tidy?.();
    return count;
  }

  updateEach(rows: NumberedRows, override: Override): Promise<Effect> {
    return this.#explained(() => updateEach(this.#database, rows, override));
  }

  /** With an index here, a target that has none on its key is scanned once and not once for each row. */
  async prepareStaging(match: KeyMatch): Promise<void> {
    await this.execute(indexStaging(match));
  }

  dependants(table: TableName): Promise<Dependant[]> {
    return this.#explained(() => dependantsOf(this.#connection, table));
  }

  checks(table: TableName): Promise<Check[]> {
    return this.#explained(() => checksOf(this.#connection, table));
  }

  opacityOf(table: TableName): Promise<string | undefined> {
    return this.#explained(() => opacityOf(this.#connection, table));
  }

  async provide(definition: TableDefinition): Promise<boolean> {
    if (!(await this.canRead(definition.table)))
      await this.execute(createTable(definition, sqlite));
    return true;
  }

  async commit(): Promise<void> {
    await this.execute('COMMIT');
  }

  close(): Promise<void> {
    return this.#connection.close();
  }

  async *#lines(sql: string, lineOf: LineOf): AsyncGenerator<Buffer> {
    try {
      const reader = this.#reader(sql);
      let isSound = false;
      for (const chunk of chunksOf(reader, lineOf)) {
        if (!isSound && chunk.includes(REPLACEMENT)) {
          refuseDamagedText(this.#database, reader);
          isSound = true;
        }
        yield Buffer.from(chunk);
        if (chunk.length >= CHUNK_CHARACTERS) await setImmediate();
      }
    } catch (error) {
      throw failureOf(this.#name, error);
    }
  }

  #reader(sql: string): Reader {
    return this.#database.prepare<[], Stored[]>(sql).raw().safeIntegers();
  }

  async #explained<T>(work: () => T | Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      throw failureOf(this.#name, error);
    }
  }
}
