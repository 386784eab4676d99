import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { TableShape } from '@rowloom/mapping';
import {
  createTable,
  fromNative,
  type KeyMatch,
  type Override,
  Printer,
  postgres,
  quoteNames,
  quoteTable,
  quoteText,
  select,
  type TableDefinition,
  type TableName,
} from '@rowloom/sql';
import { type Cell, RowloomError } from '@rowloom/values';
import type { Client, QueryArrayConfig } from 'pg';
import copyStreams from 'pg-copy-streams';
import type {
  Activity,
  Check,
  Dependant,
  Effect,
  HeldRows,
  Locks,
  NumberedRows,
  Routine,
  Rows,
  TableEntry,
  WriteSession,
} from '../connector.ts';
import { queryShape } from '../drivers/shapes.ts';
import type { HeldConnection } from '../held-connection.ts';
import { wholeRows } from '../whole-rows.ts';
import { activityOf } from './activity.ts';
import {
  countersOf,
  dependantsOf,
  describeTable,
  findRelation,
  listRoutines,
  listTables,
} from './catalogue.ts';
import { checksOf, opacityOf } from './constraints.ts';
import { statementFailure } from './errors.ts';
import { insertOf } from './held-rows.ts';
import { columnOfType } from './types.ts';
import { updateEach } from './update-each.ts';

/** The driver's own parsers would round numbers and move dates to the host's zone. */
const AS_TEXT = { getTypeParser: () => (text: string) => text };

/** The extended protocol takes one statement and no more. */
function oneStatement(text: string): QueryArrayConfig & { queryMode: 'extended' } {
  return { text, rowMode: 'array', types: AS_TEXT, queryMode: 'extended' };
}

export class PostgresSession implements WriteSession {
  readonly dialect = postgres;
  readonly #name: string;
  readonly #connection: HeldConnection<Client>;
  readonly #client: Client;

  constructor(name: string, connection: HeldConnection<Client>) {
    this.#name = name;
    this.#connection = connection;
    this.#client = connection.driver;
  }

  async query(sql: string): Promise<Cell[][]> {
    return (await this.#explained(this.#client.query<Cell[]>(oneStatement(sql)))).rows;
  }

  async execute(sql: string): Promise<number> {
    return (await this.#explained(this.#client.query(sql))).rowCount ?? 0;
  }

  async perform(statement: string): Promise<Cell[] | undefined> {
    return (await this.query(statement))[0];
  }

  activity(): Promise<Activity> {
    return activityOf(this);
  }

  listTables(): Promise<TableEntry[]> {
    return this.#explained(listTables(this.#connection));
  }

  listRoutines(): Promise<Routine[]> {
    return this.#explained(listRoutines(this.#connection));
  }

  describe(table: TableName): Promise<TableShape | undefined> {
    return this.#explained(describeTable(this.#connection, table));
  }

  async canRead(table: TableName): Promise<boolean> {
    const name = quoteText(quoteTable(table));
    const [[allowed] = []] = await this.query(
      `SELECT has_table_privilege(to_regclass(${name}), 'SELECT')`,
    );
    return allowed === 't';
  }

  async greatest(table: TableName, column: string): Promise<Cell> {
    const [[value = null] = []] = await this.query(
      `SELECT max(${quoteNames([column])}) FROM ${quoteTable(table)}`,
    );
    return value;
  }

  async describeQuery(sql: string): Promise<TableShape> {
    const probe = new Printer(postgres).query(
      select({ from: fromNative({ text: sql }), limit: 0 }),
    );
    const { fields } = await this.#explained(this.#client.query(oneStatement(probe)));
    const columns = fields.map((field) =>
      columnOfType(field.name, field.dataTypeID, field.dataTypeModifier),
    );
    return queryShape(columns);
  }

  async *extract(sql: string): AsyncGenerator<Buffer> {
    // COPY goes by the simple protocol, which would run a second statement hidden in a filter.
    if (sql.includes(';')) await this.describeQuery(sql);
    yield* wholeRows(this.#copyOut(`COPY (${sql}) TO STDOUT (FORMAT csv)`));
  }

  async begin(
    { tables, timeoutMilliseconds }: Locks = { tables: [], timeoutMilliseconds: 0 },
  ): Promise<void> {
    await this.execute(
      `BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = ${timeoutMilliseconds}`,
    );
    const [[currentSchema] = []] = await this.query('SELECT current_schema()');
    const locks = new Map<string, string | undefined>();
    for (const table of tables) {
      const found = await this.#explained(findRelation(this.#connection, table));
      const name = quoteTable(
        found ?? { schema: table.schema ?? currentSchema ?? undefined, name: table.name },
      );
      locks.set(name.toLowerCase(), found?.lockable ? name : undefined);
    }
    for (const key of [...locks.keys()].sort()) {
      await this.#lockName(key);
      const table = locks.get(key);
      if (table) await this.execute(`LOCK TABLE ${table} IN SHARE ROW EXCLUSIVE MODE`);
    }
  }

  load(table: TableName, rows: Rows, onRows: (count: number) => void): Promise<number> {
    return this.restore(
      table,
      rows.columns.map(({ column }) => column),
      Readable.from(rows.lines(onRows), { highWaterMark: 1 }),
    );
  }

  insertOf(table: TableName, rows: HeldRows): Promise<string> {
    return insertOf(this, table, rows);
  }

  expect(rows: Rows): void {
    rows.prepareLines();
  }

  dump(sql: string): AsyncIterable<Buffer> {
    return this.#copyOut(`COPY (${sql}) TO STDOUT`);
  }

  async restore(table: TableName, columns: readonly string[], lines: Readable): Promise<number> {
    const copy = this.#client.query(
      copyStreams.from(`COPY ${quoteTable(table)} (${quoteNames(columns)}) FROM STDIN`),
    );
    await this.#explained(pipeline(lines, copy));
    return copy.rowCount;
  }

  updateEach(rows: NumberedRows, override: Override): Promise<Effect> {
    return updateEach(this, rows, override);
  }

  /** A sequence is not rolled back with the transaction, but it only ever moves forward. */
  async advanceCounters(table: TableName, columns: readonly string[]): Promise<void> {
    for (const { column, sequence, most } of await this.#explained(
      countersOf(this.#connection, table),
    )) {
      if (!columns.includes(column)) continue;
      const greatest = `SELECT max(${quoteNames([column])})::bigint AS top FROM ${quoteTable(table)}`;
      const isBehind = `top BETWEEN last_value AND ${most}`;
      await this.execute(
        `SELECT setval(${quoteText(sequence)}, top) FROM (${greatest}) t, ${sequence} WHERE ${isBehind}`,
      );
    }
  }

  async prepareStaging({ staged, key }: KeyMatch): Promise<void> {
    await this.execute(
      `ANALYZE ${quoteTable(staged)} (${quoteNames(key.map(({ name }) => name))})`,
    );
  }

  dependants(table: TableName): Promise<Dependant[]> {
    return this.#explained(dependantsOf(this.#connection, table));
  }

  checks(table: TableName): Promise<Check[]> {
    return this.#explained(checksOf(this.#connection, table));
  }

  opacityOf(table: TableName): Promise<string | undefined> {
    return this.#explained(opacityOf(this.#connection, table));
  }

  async provide(definition: TableDefinition): Promise<boolean> {
    const { table } = definition;
    const name = `to_regclass(${quoteText(quoteTable(table))})`;
    const schema = table.schema === undefined ? 'current_schema()' : quoteText(table.schema);
    const rights = ['SELECT', 'INSERT', 'DELETE'].map(
      (right) => `has_table_privilege(${name}, '${right}')`,
    );
    const question = `SELECT ${rights.join(' AND ')}, has_schema_privilege(${schema}, 'CREATE')`;
    const [[writable, creatable] = []] = await this.query(question);
    if (writable !== null) return writable === 't';
    // Two transactions that both create a table fail on a catalogue index.
    await this.#lockName(table.name);
    const created = await this.query(
      `SELECT 1 FROM pg_tables WHERE schemaname = ${schema} AND tablename = ${quoteText(table.name)}`,
    );
    if (created.length > 0) return true;
    if (creatable === 't') await this.execute(createTable(definition, postgres));
    return creatable === 't';
  }

  async commit(): Promise<void> {
    const { command } = await this.#explained(this.#client.query('COMMIT'));
    // After an error that was not noticed, COMMIT rolls back and still succeeds.
    if (command !== 'COMMIT')
      throw new RowloomError('database', `PostgreSQL (${this.#name}) rolled the load back.`);
  }

  close(): Promise<void> {
    return this.#connection.close();
  }

  async *#copyOut(statement: string): AsyncGenerator<Buffer> {
    try {
      yield* this.#client.query(copyStreams.to(statement));
    } catch (error) {
      throw statementFailure(this.#name, error);
    }
  }

  /** A lock on a name, which needs neither a table nor a privilege. */
  async #lockName(name: string): Promise<void> {
    await this.execute(
      `SELECT pg_advisory_xact_lock(hashtextextended(${quoteText(`rowloom ${name}`)}, 0))`,
    );
  }

  async #explained<T>(work: Promise<T>): Promise<T> {
    try {
      return await work;
    } catch (error) {
      throw statementFailure(this.#name, error);
    }
  }
}
