import {
  createTable,
  mysql,
  quoteNames,
  quoteTable,
  quoteText,
  type TableDefinition,
  type TableName,
} from '@rowloom/sql';
import { markOf, UNFINISHED } from '../drivers/unfinished.ts';
import { type FoundTable, findTable } from './catalogue.ts';
import { numberOf, statementFailure } from './errors.ts';
import type { Wire } from './wire.ts';

const DENIED = [1044, 1142];
/** The VARCHARs of a table share 65,535 bytes with its other columns. */
const ROW_BYTES = 60_000;

/** Keys tell apart texts that differ in letter case or in blanks at the end, as Rowloom does. */
function statementOf(definition: TableDefinition, isMariaDb: boolean): string {
  const exact = isMariaDb ? 'utf8mb4_nopad_bin' : 'utf8mb4_0900_bin';
  const bytes = definition.columns.reduce(
    (sum, { type }) => sum + (type.kind === 'string' ? Math.min(type.length ?? 0, 255) * 4 : 0),
    0,
  );
  const columnType: typeof mysql.columnType = (type, keyWidth) => {
    if (type.kind !== 'string') return mysql.columnType(type, keyWidth);
    if (keyWidth > 0)
      return `${mysql.columnType(type, keyWidth)} COLLATE ${type.padded ? 'utf8mb4_bin' : exact}`;
    return bytes > ROW_BYTES && !type.padded ? 'LONGTEXT' : mysql.columnType(type, 0);
  };
  const indexes = (definition.indexes ?? []).map((columns) => `INDEX (${quoteNames(columns)})`);
  return `${createTable(definition, { columnType }, indexes)} ENGINE = InnoDB DEFAULT CHARSET = utf8mb4`;
}

/** The tables that a load creates. That commits, and so is done through a connection of its own. */
export class NewTables {
  readonly #wire: Wire;
  readonly #connect: () => Promise<Wire>;
  readonly #isMariaDb: boolean;
  readonly #created = new Set<string>();

  constructor(wire: Wire, connect: () => Promise<Wire>, isMariaDb: boolean) {
    this.#wire = wire;
    this.#connect = connect;
    this.#isMariaDb = isMariaDb;
  }

  /** Whether a table is only what a load that failed has left. */
  async isLeftOver({ comment, ...table }: FoundTable): Promise<boolean> {
    return (
      comment.startsWith(UNFINISHED) &&
      !this.#isOwn(table) &&
      (await this.#isEmpty(this.#wire, quoteTable(table)))
    );
  }

  /** The load has the lock on its name. */
  async create(definition: TableDefinition): Promise<void> {
    const name = quoteTable(definition.table);
    if (this.#created.has(name)) return;
    await this.#aside(async (side) => {
      const left = await findTable(side, definition.table);
      if (left?.comment === markOf(definition)) return;
      if (left?.comment.startsWith(UNFINISHED) && (await this.#isEmpty(side, quoteTable(left))))
        await side.run(`DROP TABLE ${quoteTable(left)}`);
      await side.run(
        `${statementOf(definition, this.#isMariaDb)} COMMENT = ${quoteText(markOf(definition))}`,
      );
    });
    this.#created.add(name);
  }

  /** Returns whether this user may create it. */
  createForGood(definition: TableDefinition): Promise<boolean> {
    const sql = statementOf(definition, this.#isMariaDb).replace(
      'CREATE TABLE',
      '$& IF NOT EXISTS',
    );
    return this.#aside((side) =>
      side.send({ sql }).then(
        () => true,
        (error) =>
          DENIED.includes(numberOf(error) ?? 0)
            ? false
            : Promise.reject(statementFailure(side.name, error)),
      ),
    );
  }

  /** Called once the transaction has ended. What fails here does no harm, as the mark tells. */
  async settle(isCommitted: boolean): Promise<void> {
    for (const name of this.#created) {
      const settling = async (): Promise<void> => {
        if (isCommitted) await this.#wire.run(`ALTER TABLE ${name} COMMENT = ''`);
        else if (await this.#isEmpty(this.#wire, name)) await this.#wire.run(`DROP TABLE ${name}`);
      };
      await settling().catch(() => {});
    }
    this.#created.clear();
  }

  get areAny(): boolean {
    return this.#created.size > 0;
  }

  #isOwn({ name }: TableName): boolean {
    return [...this.#created].some((own) => own.endsWith(quoteTable({ name })));
  }

  async #isEmpty(wire: Wire, name: string): Promise<boolean> {
    return (await wire.texts(`SELECT 1 FROM ${name} LIMIT 1`)).length === 0;
  }

  async #aside<T>(work: (side: Wire) => Promise<T>): Promise<T> {
    const side = await this.#connect();
    return work(side).finally(() => side.close());
  }
}
