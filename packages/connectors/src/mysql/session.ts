import type { ServerSettings, TableShape } from '@rowloom/mapping';
import {
  fromNative,
  limited,
  mysql,
  type Override,
  Printer,
  quoteTable,
  select,
  type TableDefinition,
  type TableName,
  type Temporary,
} from '@rowloom/sql';
import { type Cell, type DataType, RowloomError } from '@rowloom/values';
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
import { CellSession } from '../drivers/cell-session.ts';
import { clockFrom } from '../drivers/server-clock.ts';
import { queryShape } from '../drivers/shapes.ts';
import { type Batches, linesOf } from '../drivers/tab-lines.ts';
import { digestOf } from '../drivers/unfinished.ts';
import { labelOf } from '../writer/guards.ts';
import { withoutParent } from '../writer/orphans.ts';
import {
  checksOf,
  dependantsOf,
  describeTable,
  findTable,
  listRoutines,
  listTables,
  opacityOf,
} from './catalogue.ts';
import { refusal } from './errors.ts';
import { insertValues, type Loading, loadData } from './loading.ts';
import { NewTables } from './new-tables.ts';
import { TemporaryTables } from './temporary-tables.ts';
import { columnOfType, nativeOfField } from './types.ts';
import { updateEach } from './update-each.ts';
import { Wire } from './wire.ts';

const TRANSACTIONAL = /^(?:innodb|rocksdb|tokudb|ndb)/i;

export class MysqlSession extends CellSession implements WriteSession {
  readonly dialect = mysql;
  readonly #wire: Wire;
  readonly #database: string;
  readonly #isMariaDb: boolean;
  readonly #takesFiles: boolean;
  readonly #newTables: NewTables;
  readonly #temporaries: TemporaryTables;
  /** A user's statement has committed the transaction. */
  #wasCut = false;

  private constructor(
    wire: Wire,
    settings: ServerSettings,
    [version, takesFiles]: readonly Cell[],
  ) {
    super();
    this.#wire = wire;
    this.#database = settings.database;
    this.#isMariaDb = /mariadb/i.test(version ?? '');
    this.#takesFiles = takesFiles === '1';
    this.#temporaries = new TemporaryTables(wire);
    this.#newTables = new NewTables(wire, () => Wire.open(wire.name, settings), this.#isMariaDb);
  }

  static async open(
    name: string,
    settings: ServerSettings,
    access: 'READ ONLY' | 'READ WRITE',
  ): Promise<MysqlSession> {
    const wire = await Wire.open(name, settings);
    try {
      await wire.run(`SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED, ${access}`);
      const [facts = []] = await wire.texts('SELECT VERSION(), @@global.local_infile + 0');
      return new MysqlSession(wire, settings, facts);
    } catch (error) {
      await wire.close();
      throw error;
    }
  }

  async activity(): Promise<Activity> {
    const local = "CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', @@global.time_zone)";
    return clockFrom(
      await this.#wire.texts(
        `SELECT UTC_TIMESTAMP(6), TIMESTAMPDIFF(MINUTE, UTC_TIMESTAMP(), ${local})`,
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
    return !found || (await this.#newTables.isLeftOver(found))
      ? undefined
      : describeTable(this.#wire, found);
  }

  override async canRead(table: TableName): Promise<boolean> {
    return (await findTable(this.#wire, table)) !== undefined;
  }

  async describeQuery(text: string): Promise<TableShape> {
    const { fields = [] } = await this.#wire.ask({
      sql: new Printer(mysql).query(select({ from: fromNative({ text }), limit: 0 })),
    });
    // A result does not tell the character sets of its columns.
    return queryShape(
      fields
        .map((field) => columnOfType(field.name, nativeOfField(field)))
        .map((column) =>
          column.type.kind === 'string' ? { ...column, searchable: false } : column,
        ),
    );
  }

  dependants(table: TableName): Promise<Dependant[]> {
    return dependantsOf(this.#wire, table);
  }

  checks(table: TableName): Promise<Check[]> {
    return checksOf(this.#wire, table, this.#isMariaDb);
  }

  async opacityOf(table: TableName): Promise<string | undefined> {
    if (!(await this.#temporaries.areAllowed())) return 'cannot be staged by this user';
    return opacityOf(this.#wire, table);
  }

  /** LOCK TABLES would commit, so the locks are on names, and keep out only other loads. */
  async begin(
    { tables, timeoutMilliseconds }: Locks = { tables: [], timeoutMilliseconds: 0 },
  ): Promise<void> {
    const seconds = Math.max(1, Math.ceil(timeoutMilliseconds / 1000));
    await this.#wire.run(
      `SET SESSION autocommit = 0, innodb_lock_wait_timeout = ${seconds}, lock_wait_timeout = ${seconds}`,
    );
    const names = tables.map(({ schema = this.#database, name }) =>
      digestOf(`${schema}.${name}`.toLowerCase()),
    );
    for (const name of [...new Set(names)].sort()) {
      const [[isHeld] = []] = await this.#wire.texts(
        `SELECT GET_LOCK('rowloom_${name}', ${seconds})`,
      );
      if (isHeld !== '1') throw new RowloomError('locked', 'The lock was not given.');
    }
    for (const table of tables) {
      const { engine = 'InnoDB' } = (await findTable(this.#wire, table)) ?? {};
      if (TRANSACTIONAL.test(engine)) continue;
      const message = `${labelOf(table)} has the engine ${engine}, which cannot take back a load that fails. Change it to InnoDB.`;
      throw new RowloomError('no-transactions', message);
    }
    await this.#wire.run('START TRANSACTION');
  }

  async execute(sql: string): Promise<number> {
    this.#requireWhole();
    return (await this.#wire.run(sql)).changed;
  }

  /** A commit takes all savepoints with it. */
  async perform(statement: string): Promise<Cell[] | undefined> {
    await this.#wire.run('SAVEPOINT rowloom_whole');
    const [row] = await this.#wire.texts(statement);
    await this.#wire.run('RELEASE SAVEPOINT rowloom_whole').catch(() => {
      this.#wasCut = true;
    });
    return row;
  }

  create(definition: TableDefinition): Promise<void> {
    return this.#newTables.create(definition);
  }

  keep(query: Temporary): Promise<TableName> {
    this.#requireWhole();
    return this.#temporaries.keep(query);
  }

  async provide(definition: TableDefinition): Promise<boolean> {
    return (await this.canRead(definition.table)) || this.#newTables.createForGood(definition);
  }

  override load(table: TableName, rows: Rows, onRows: (count: number) => void): Promise<number> {
    const columns = rows.columns.map(({ column }) => column);
    const truths = rows.columns.flatMap(({ column, type }) =>
      type.kind === 'boolean' ? column : [],
    );
    return this.#load({ table, columns, truths, lines: rows.lines(onRows) });
  }

  expect(rows: Rows): void {
    rows.prepareLines();
  }

  /** InnoDB checks a foreign key row by row, so here it is checked afterwards. */
  async aroundInsert(
    { shape, staged, columns, isTangled }: StagedInsert,
    work: () => Promise<number>,
  ): Promise<number> {
    if (!isTangled) return work();
    await this.#wire.run('SET SESSION foreign_key_checks = 0');
    const count = await work().finally(() => this.#wire.run('SET SESSION foreign_key_checks = 1'));
    for (const key of shape.foreignKeys ?? []) {
      const rows = key.pairs.every(({ column }) => columns.includes(column)) ? staged : shape;
      const orphans = limited(
        mysql,
        `SELECT 1 ${withoutParent(quoteTable(rows), key, [key.parent])}`,
        1,
      );
      if ((await this.#wire.texts(orphans)).length > 0)
        throw refusal(this.#wire.name, `a foreign key refers to no row of ${labelOf(key.parent)}`);
    }
    return count;
  }

  updateEach(rows: NumberedRows, override: Override): Promise<Effect> {
    return updateEach(this.#wire, rows, override);
  }

  async commit(): Promise<void> {
    await this.#wire.run('COMMIT');
    await this.#newTables.settle(true);
  }

  async close(): Promise<void> {
    if (this.#newTables.areAny)
      await this.#wire.run('ROLLBACK').then(
        () => this.#newTables.settle(false),
        () => {},
      );
    await this.#wire.close();
  }

  protected rows(sql: string, types?: readonly DataType[]): AsyncIterable<Cell[][]> {
    return this.#wire.rows(sql, types?.some(({ kind }) => kind === 'binary') ?? true);
  }

  protected insert(table: TableName, columns: readonly string[], rows: Batches): Promise<number> {
    return this.#load({ table, columns, truths: [], lines: linesOf(rows) });
  }

  #load(loading: Loading): Promise<number> {
    return (this.#takesFiles ? loadData : insertValues)(this.#wire, loading);
  }

  #requireWhole(): void {
    if (!this.#wasCut) return;
    const message = `A procedure or a statement has made MySQL (${this.#wire.name}) commit in the middle of the load, so all before it is stored. Call it from a SQL task.`;
    throw new RowloomError('ends-transaction', message);
  }
}
