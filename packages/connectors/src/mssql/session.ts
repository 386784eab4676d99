import type { TableShape } from '@rowloom/mapping';
import {
  createTable,
  mssql,
  type Override,
  overrideText,
  quoteName,
  quoteTable,
  type TableDefinition,
  type TableName,
} from '@rowloom/sql';
import { type Cell, RowloomError } from '@rowloom/values';
import type {
  Activity,
  Check,
  Dependant,
  Effect,
  Locks,
  NumberedRows,
  Routine,
  StagedInsert,
  TableEntry,
  WriteSession,
} from '../connector.ts';
import { CellSession } from '../drivers/cell-session.ts';
import { clockFrom } from '../drivers/server-clock.ts';
import { queryShape } from '../drivers/shapes.ts';
import type { Batches } from '../drivers/tab-lines.ts';
import { digestOf } from '../drivers/unfinished.ts';
import {
  checksOf,
  dependantsOf,
  describeTable,
  findTable,
  listRoutines,
  listTables,
  opacityOf,
} from './catalogue.ts';
import { givenText } from './given-values.ts';
import { changedBy, insertTexts, withIdentity } from './loading.ts';
import { exactRows, plainRows, resultColumnsOf } from './reading.ts';
import { columnOfType } from './types.ts';
import type { Wire } from './wire.ts';

export class MssqlSession extends CellSession implements WriteSession {
  readonly dialect = mssql;
  readonly #wire: Wire;
  #timeoutMilliseconds = 0;

  constructor(wire: Wire) {
    super();
    this.#wire = wire;
  }

  async activity(): Promise<Activity> {
    return clockFrom(
      await this.#ask(
        'SELECT CONVERT(NVARCHAR(40), SYSUTCDATETIME(), 121), DATEPART(TZOFFSET, SYSDATETIMEOFFSET())',
      ),
    );
  }

  listTables(): Promise<TableEntry[]> {
    return listTables(this.#wire);
  }

  listRoutines(): Promise<Routine[]> {
    return listRoutines(this.#wire);
  }

  async describe(table: TableName): Promise<TableShape | undefined> {
    const found = await findTable(this.#wire, table);
    return found && describeTable(this.#wire, found);
  }

  override async canRead(table: TableName): Promise<boolean> {
    return (await findTable(this.#wire, table)) !== undefined;
  }

  async describeQuery(sql: string): Promise<TableShape> {
    return queryShape(
      (await resultColumnsOf(this.#wire, sql)).map(({ name, native }) =>
        columnOfType(name, native),
      ),
    );
  }

  dependants(table: TableName): Promise<Dependant[]> {
    return dependantsOf(this.#wire, table);
  }

  checks(table: TableName): Promise<Check[]> {
    return checksOf(this.#wire, table);
  }

  opacityOf(table: TableName): Promise<string | undefined> {
    return opacityOf(this.#wire, table);
  }

  /** A lock on a table would keep out the load's own lookups, so the locks are on names. */
  async begin(
    { tables, timeoutMilliseconds }: Locks = { tables: [], timeoutMilliseconds: -1 },
  ): Promise<void> {
    this.#timeoutMilliseconds = timeoutMilliseconds;
    await this.#ask(`SET LOCK_TIMEOUT ${timeoutMilliseconds}; BEGIN TRANSACTION`);
    const [[usual] = []] = await this.#ask('SELECT SCHEMA_NAME()');
    const names: string[] = [];
    for (const table of tables) {
      const { schema = usual, name } = (await findTable(this.#wire, table)) ?? table;
      names.push(`${schema}.${name}`.toLowerCase());
    }
    for (const name of names.sort()) await this.#lock(name);
  }

  execute(sql: string): Promise<number> {
    return changedBy(this.#wire, sql);
  }

  /** The first row of the last result. */
  async perform(statement: string): Promise<Cell[] | undefined> {
    const row = await this.#wire.firstOfLast(statement);
    await this.#requireTransaction();
    return row?.map(givenText);
  }

  async provide(definition: TableDefinition): Promise<boolean> {
    if (await this.canRead(definition.table)) return true;
    await this.#lock(definition.table.name);
    if (await this.canRead(definition.table)) return true;
    const schema =
      definition.table.schema === undefined ? 'SCHEMA_NAME()' : mssql.text(definition.table.schema);
    const [[mayCreate] = []] = await this.#ask(
      `SELECT HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'CREATE TABLE') * HAS_PERMS_BY_NAME(QUOTENAME(${schema}), 'SCHEMA', 'ALTER')`,
    );
    if (mayCreate === '1') await this.execute(createTable(definition, mssql));
    return mayCreate === '1';
  }

  aroundInsert({ shape, columns }: StagedInsert, work: () => Promise<number>): Promise<number> {
    return withIdentity(this.#wire, shape, columns, work);
  }

  /** Loops on the server. */
  async updateEach({ staged, arrival }: NumberedRows, override: Override): Promise<Effect> {
    const [rows, ordinal] = [quoteTable(staged), quoteName(arrival)];
    const valueIn = (column: string): string =>
      `(SELECT ${quoteName(column)} FROM ${rows} WHERE ${ordinal} = @rowloom_row)`;
    const answer = await this.#ask(`
      DROP INDEX IF EXISTS rowloom_turn ON ${rows};
      CREATE CLUSTERED INDEX rowloom_turn ON ${rows} (${ordinal});
      DECLARE @rowloom_row BIGINT = (SELECT MIN(${ordinal}) FROM ${rows}),
        @rowloom_count BIGINT, @rowloom_changed BIGINT = 0, @rowloom_idle BIGINT = 0;
      WHILE @rowloom_row IS NOT NULL BEGIN
        UPDATE ${overrideText(override, valueIn)}
        ;
        SET @rowloom_count = ROWCOUNT_BIG();
        SET @rowloom_changed += @rowloom_count;
        IF @rowloom_count = 0 SET @rowloom_idle += 1;
        SET @rowloom_row = (SELECT MIN(${ordinal}) FROM ${rows} WHERE ${ordinal} > @rowloom_row);
      END;
      SELECT @rowloom_changed, @rowloom_idle`);
    const [changed, idle] = answer.at(-1) ?? [];
    return { changed: Number(changed), idle: Number(idle) };
  }

  async commit(): Promise<void> {
    await this.#requireTransaction();
    await this.#ask('COMMIT TRANSACTION');
  }

  close(): Promise<void> {
    return this.#wire.close();
  }

  protected rows(sql: string): AsyncIterable<Cell[][]> {
    return exactRows(this.#wire, sql);
  }

  protected insert(table: TableName, columns: readonly string[], rows: Batches): Promise<number> {
    return insertTexts(this.#wire, table, columns, rows);
  }

  #ask(sql: string): Promise<Cell[][]> {
    return plainRows(this.#wire, sql);
  }

  async #lock(name: string): Promise<void> {
    const [[outcome] = []] = await this.#ask(`DECLARE @outcome INT;
      EXECUTE @outcome = sys.sp_getapplock @Resource = N'rowloom_${digestOf(name)}', @LockMode = 'Exclusive',
        @LockOwner = 'Transaction', @LockTimeout = ${this.#timeoutMilliseconds};
      SELECT @outcome`);
    if (!(Number(outcome) >= 0))
      throw new RowloomError('locked', `Another load has held ${name} for too long.`);
  }

  /** Without it, each later statement would commit by itself. */
  async #requireTransaction(): Promise<void> {
    const [[depth] = []] = await this.#ask('SELECT @@TRANCOUNT');
    if (depth !== '1')
      throw new RowloomError(
        'ends-transaction',
        `A procedure or a trigger has ended the transaction in SQL Server (${this.#wire.name}).`,
      );
  }
}
