import { type TableShape, withoutProse } from '@rowloom/mapping';
import {
  createIndexes,
  createTable,
  fromNative,
  limited,
  type Override,
  oracle,
  overrideText,
  Printer,
  quoteName,
  quoteTable,
  quoteText,
  select,
  type TableDefinition,
  type TableName,
  type Temporary,
} from '@rowloom/sql';
import { type Cell, messageOf, RowloomError } from '@rowloom/values';
import type {
  Activity,
  Check,
  Dependant,
  Effect,
  Locks,
  NumberedRows,
  Routine,
  TableEntry,
  WriteSession,
} from '../connector.ts';
import { CellSession } from '../drivers/cell-session.ts';
import { clockFrom } from '../drivers/server-clock.ts';
import { queryShape } from '../drivers/shapes.ts';
import type { Batches } from '../drivers/tab-lines.ts';
import { markOf } from '../drivers/unfinished.ts';
import { labelOf } from '../writer/guards.ts';
import {
  checksOf,
  dependantsOf,
  describeTable,
  findTable,
  listRoutines,
  listTables,
  markOn,
  opacityOf,
} from './catalogue.ts';
import { TemporaryTables } from './temporary-tables.ts';
import { columnOfType } from './types.ts';
import { exactRows, insertTexts, plainRows } from './values.ts';
import type { Wire } from './wire.ts';

/** How texts are read as dates and numbers, and compared, must not depend on the server's defaults. */
const SESSION_SETTINGS = `ALTER SESSION SET TIME_ZONE = '+00:00' NLS_CALENDAR = 'GREGORIAN' NLS_NUMERIC_CHARACTERS = '.,'
  NLS_DATE_FORMAT = 'YYYY-MM-DD HH24:MI:SS' NLS_TIMESTAMP_FORMAT = 'YYYY-MM-DD HH24:MI:SS.FF'
  NLS_TIMESTAMP_TZ_FORMAT = 'YYYY-MM-DD HH24:MI:SS.FF TZH:TZM' NLS_COMP = BINARY NLS_SORT = BINARY NLS_NCHAR_CONV_EXCP = TRUE`;

export class OracleSession extends CellSession implements WriteSession {
  readonly dialect = oracle;
  readonly #wire: Wire;
  /** The marks of the tables that this load has created, by their quoted names. */
  readonly #created = new Map<string, string>();
  readonly #temporaries: TemporaryTables;
  #waitSeconds = 0;

  private constructor(wire: Wire) {
    super();
    this.#wire = wire;
    this.#temporaries = new TemporaryTables(wire, (statement) => this.#define(statement));
  }

  static async over(wire: Wire): Promise<OracleSession> {
    await wire.run(SESSION_SETTINGS).catch(async (error) => {
      await wire.close();
      throw error;
    });
    return new OracleSession(wire);
  }

  async activity(): Promise<Activity> {
    const minutes =
      'EXTRACT(TIMEZONE_HOUR FROM SYSTIMESTAMP) * 60 + EXTRACT(TIMEZONE_MINUTE FROM SYSTIMESTAMP)';
    return clockFrom(
      await plainRows(
        this.#wire,
        `SELECT TO_CHAR(SYS_EXTRACT_UTC(SYSTIMESTAMP), 'YYYY-MM-DD HH24:MI:SS.FF6'), ${minutes} FROM dual`,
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
    return !found || (await this.#isLeftOver(found)) ? undefined : describeTable(this.#wire, found);
  }

  override async canRead(table: TableName): Promise<boolean> {
    return (await findTable(this.#wire, table)) !== undefined;
  }

  async describeQuery(text: string): Promise<TableShape> {
    const columns = await this.#wire.columnsOf(
      new Printer(oracle).query(select({ from: fromNative({ text }) })),
    );
    return queryShape(columns.map(({ name, native }) => columnOfType(name, native)));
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

  /** A transaction starts with its first statement. One without tables is a user's own SQL, whose procedures may commit. */
  async begin(
    { tables, timeoutMilliseconds }: Locks = { tables: [], timeoutMilliseconds: 0 },
  ): Promise<void> {
    this.#waitSeconds = Math.ceil(timeoutMilliseconds / 1000);
    if (tables.length > 0) await this.execute('ALTER SESSION DISABLE COMMIT IN PROCEDURE');
    const names = new Set<string>();
    for (const table of tables) {
      const found = await findTable(this.#wire, table);
      if (found) names.add(quoteTable(found));
    }
    for (const name of [...names].sort()) await this.#lock(name);
  }

  execute(sql: string): Promise<number> {
    return this.#wire.run(sql);
  }

  /** Only a query may be described first, since Oracle carries out a RENAME or a PURGE as it parses it. */
  async perform(statement: string): Promise<Cell[] | undefined> {
    if (!/^[\s(]*(?:select|with)\b/i.test(withoutProse(statement, 'oracle')))
      return void (await this.execute(statement));
    for await (const [row] of this.rows(statement)) return row;
    return undefined;
  }

  /** What a failed load has left is used again. To drop it, this load would have to give up its lock. */
  async create(definition: TableDefinition): Promise<void> {
    const [{ table }, mark] = [definition, markOf(definition)];
    const name = quoteTable(table);
    if (this.#created.has(name)) return;
    if (!(await this.canRead(table))) {
      await this.#define(
        createTable(definition, oracle, [`CONSTRAINT ${quoteName(mark)} CHECK (1 = 1)`]),
      );
      for (const index of createIndexes(definition, oracle)) await this.#define(index);
    }
    await this.#lock(name);
    if ((await markOn(this.#wire, table)) !== mark || !(await this.#isLeftOver(table))) {
      const message = `${labelOf(table)} has been created by another run. If it is empty and has other columns, drop it. Then run again.`;
      throw new RowloomError('database', message);
    }
    this.#created.set(name, mark);
  }

  async provide(definition: TableDefinition): Promise<boolean> {
    if (await this.canRead(definition.table)) return true;
    return this.#define(createTable(definition, oracle)).then(
      () => true,
      // It is there by now, or this user has no right or no room.
      (error) =>
        /ORA-0(?:0955|1031|1950)/.test(messageOf(error))
          ? this.canRead(definition.table)
          : Promise.reject(error),
    );
  }

  keep(query: Temporary): Promise<TableName> {
    return this.#temporaries.keep(query);
  }

  updateEach({ staged, arrival }: NumberedRows, override: Override): Promise<Effect> {
    return this.#wire.count(`BEGIN
      :changed := 0;
      :idle := 0;
      FOR rowloom_each IN (SELECT * FROM ${quoteTable(staged)} ORDER BY ${quoteName(arrival)}) LOOP
        UPDATE ${overrideText(override, (column) => `rowloom_each.${quoteName(column)}`)}
        ;
        IF SQL%ROWCOUNT = 0 THEN :idle := :idle + 1; END IF;
        :changed := :changed + SQL%ROWCOUNT;
      END LOOP;
    END;`);
  }

  /** A mark that stays does no harm, once its table has rows. */
  async commit(): Promise<void> {
    await this.execute('COMMIT');
    for (const [name, mark] of this.#created)
      await this.execute(`ALTER TABLE ${name} DROP CONSTRAINT ${quoteName(mark)}`).catch(() => {});
  }

  async close(): Promise<void> {
    await this.#temporaries.drop().catch(() => {});
    await this.#wire.close();
  }

  protected rows(sql: string): AsyncIterable<Cell[][]> {
    return exactRows(this.#wire, sql);
  }

  protected insert(table: TableName, columns: readonly string[], rows: Batches): Promise<number> {
    return insertTexts(this.#wire, table, columns, rows);
  }

  async #isLeftOver(table: TableName): Promise<boolean> {
    if (this.#created.has(quoteTable(table)) || (await markOn(this.#wire, table)) === undefined)
      return false;
    return (
      (await plainRows(this.#wire, limited(oracle, `SELECT 1 FROM ${quoteTable(table)}`, 1)))
        .length === 0
    );
  }

  /** It keeps out other writers, and no reader. */
  #lock(name: string): Promise<number> {
    return this.execute(`LOCK TABLE ${name} IN SHARE ROW EXCLUSIVE MODE WAIT ${this.#waitSeconds}`);
  }

  /** In a transaction of its own, which is all that it commits. */
  async #define(statement: string): Promise<void> {
    await this.execute('ALTER SESSION ENABLE COMMIT IN PROCEDURE');
    await this.execute(
      `DECLARE PRAGMA AUTONOMOUS_TRANSACTION; BEGIN EXECUTE IMMEDIATE ${quoteText(statement)}; END;`,
    ).finally(() => this.execute('ALTER SESSION DISABLE COMMIT IN PROCEDURE'));
  }
}
