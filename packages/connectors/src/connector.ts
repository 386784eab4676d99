import type { Readable } from 'node:stream';
import type { ChangeColumn } from '@rowloom/compiler';
import type { ColumnShape, TableShape } from '@rowloom/mapping';
import type {
  Dialect,
  KeyMatch,
  Override,
  TableDefinition,
  TableName,
  Temporary,
} from '@rowloom/sql';
import { type Cell, type DataType, type Instant, RowloomError } from '@rowloom/values';

export interface TableEntry extends TableName {
  readonly kind: 'table' | 'view' | 'file';
}

/** Something that can be called. One name may have several, with different parameters. */
export interface Routine extends TableName {
  readonly kind: 'procedure' | 'function';
  /** As they were declared. */
  readonly parameters: string;
  /** Its name finds it without its schema. */
  readonly isVisible: boolean;
}

/** A row that the database refused. */
export interface Refusal {
  /** Its ordinal. */
  readonly row: number;
  readonly columns: readonly string[];
  readonly reason: string;
}

/** A statement that failed on some row's values, without the database saying which row. */
export class ConstraintError extends RowloomError {
  readonly refusal: Omit<Refusal, 'row'>;

  constructor(message: string, refusal: Omit<Refusal, 'row'>) {
    super('database', message);
    this.refusal = refusal;
  }
}

/** The columns of a file of rows. */
export type SavedRows = readonly ChangeColumn[];

/** How the name of a staging table starts. */
export const STAGED = 'ROWLOOM_STAGED_';

/** The column of a staging table that has the ordinal of each row. A batch gives it like any other. */
export const ORDINAL = 'rowloom_row';

interface Blamable {
  readonly columns: readonly { readonly column: string; readonly type: DataType }[];
  /** An error that names the source rows behind some refusals. */
  blame(refusals: readonly Refusal[]): Promise<Error>;
}

/** Rows that are in the database of their target already. */
export interface HeldRows extends Blamable {
  /** Gives them in order. A value whose column would read it in its own way is text. */
  readonly query: string;
  readonly isOne: boolean;
}

/** A handle on rows that the executor holds. Values are in their exact text forms. */
export interface Rows extends Blamable {
  /**
   * A line for each row, with tabs between fields, backslash escapes, and \N for NULL.
   * @param spelling `usual` is DuckDB's own, which is quicker, and which most databases read
   */
  lines(onRows: (count: number) => void, spelling?: 'usual' | 'exact'): AsyncIterable<Buffer>;
  /** The executor's queries for one part of the rows after another, or for all at once. They give the columns under their `name`. */
  queries(inParts: boolean): string[];
  /** Starts on the usual lines, which will be asked for after other work. */
  prepareLines(): void;
  /** Writes the rows to a file in the job's scratch folder, from which an executor can have them again. */
  save(path: string): Promise<SavedRows>;
}

/** A staging table whose rows know the order in which they came. */
export interface NumberedRows {
  readonly staged: TableName;
  readonly columns: readonly string[];
  /** The column that orders them. */
  readonly arrival: string;
}

/** What some rows did to a table. */
export interface Effect {
  /** The number of the table's rows that changed. */
  readonly changed: number;
  /** The number of the given rows that changed none. */
  readonly idle: number;
}

/** A foreign key that changes its own table when the rows that it refers to are deleted. */
export interface Dependant {
  readonly table: TableName;
  readonly columns: readonly string[];
}

/** A CHECK constraint. */
export interface Check {
  readonly name?: string;
  /** In the database's own SQL. */
  readonly condition: string;
}

/** A database's clock, and what it shows of the transactions that are open in it. */
export interface Activity {
  readonly now: Instant;
  /** How far the server's own time zone is ahead of UTC. */
  readonly offset: Instant;
  readonly oldestStart?: Instant;
  /** The ids of those that have written. */
  readonly writing: readonly string[];
}

/** One connection to a database. Every failure is a `RowloomError`. */
export interface Session {
  readonly dialect: Dialect;
  query(sql: string): Promise<Cell[][]>;
  listTables(): Promise<TableEntry[]>;
  listRoutines(): Promise<Routine[]>;
  /** A name that differs only in letter case will do, if there is just one. */
  describe(table: TableName): Promise<TableShape | undefined>;
  /** Whether the table exists, and this user may read it. */
  canRead(table: TableName): Promise<boolean>;
  /** The greatest number in a column, or NULL if it has none. */
  greatest(table: TableName, column: string): Promise<Cell>;
  /** @param propose where the database has no type for a column, propose one from the first rows */
  describeQuery(sql: string, propose?: boolean): Promise<TableShape>;
  activity(): Promise<Activity>;
  dependants(table: TableName): Promise<Dependant[]>;
  /** Why a table may not hold just the rows that it is given, or they cannot be read back: "has a trigger". */
  opacityOf(table: TableName): Promise<string | undefined>;
  /** Streams a result as CSV without a header. Each chunk ends at the end of a row. */
  extract(sql: string, types: readonly DataType[]): AsyncIterable<Buffer>;
  /** Rolls back whatever is not committed. */
  close(): Promise<void>;
}

export interface Locks {
  readonly tables: readonly TableName[];
  readonly timeoutMilliseconds: number;
}

export interface Savepoint {
  /** Takes back all that was done after it. */
  rewind(): Promise<unknown>;
  release(): Promise<unknown>;
}

export interface StagedInsert {
  readonly shape: TableShape;
  readonly staged: TableName;
  readonly columns: readonly string[];
  /** Some rows refer to others among them. */
  readonly isTangled: boolean;
}

export interface WriteSession extends Session {
  /** Starts the transaction, and waits until no other writer has any of the tables. Without locks, it is only for temporary tables. */
  begin(locks?: Locks): Promise<void>;
  /** For a database without savepoints. */
  mark?(): Savepoint;
  /** For a database that cannot simply create a table in the transaction. It must not pass for loaded unless that commits. */
  create?(definition: TableDefinition): Promise<void>;
  /** For a database whose temporary tables take more than the dialect's statement. */
  keep?(query: Temporary): Promise<TableName>;
  /** Returns the number of rows changed. */
  execute(sql: string): Promise<number>;
  /** Runs one statement that a user wrote. Returns its first row, if it gives any. */
  perform(statement: string): Promise<Cell[] | undefined>;
  /** Appends rows by the fastest safe path. Returns the number that the table stored. */
  load(table: TableName, rows: Rows, onRows: (count: number) => void): Promise<number>;
  /** For a database that computes: a statement that appends rows as `load` would. */
  insertOf?(table: TableName, rows: HeldRows): Promise<string>;
  /** Says that these rows will be loaded once the database has done other work. */
  expect?(rows: Rows): void;
  /** Readies a table for an INSERT of staged rows, which `work` runs. */
  aroundInsert?(insert: StagedInsert, work: () => Promise<number>): Promise<number>;
  /** Runs a user's UPDATE for each of some rows in turn. Their values never become SQL. */
  updateEach(rows: NumberedRows, override: Override): Promise<Effect>;
  /** Moves the table's own counters, such as an identity, past the values now in these columns. */
  advanceCounters?(table: TableName, columns: readonly string[]): Promise<void>;
  /** Readies a staging table for being joined on its key. */
  prepareStaging?(match: KeyMatch): Promise<void>;
  checks(table: TableName): Promise<Check[]>;
  /** Streams a result with a line for each row, in a form from which `restore` stores just the same values. */
  dump(sql: string): AsyncIterable<Buffer>;
  /** Returns the number of rows. */
  restore(staged: TableName, columns: readonly string[], dump: Readable): Promise<number>;
  /** Creates a table that all loads share, if it is missing. Returns whether this user can write it. */
  provide(definition: TableDefinition): Promise<boolean>;
  commit(): Promise<void>;
}

export interface Connector {
  readonly dialect: Dialect;
  /** The same for two connections that must share a transaction. */
  readonly identity: string;
  /** Connecting takes time, and depends on nothing that a run does. */
  readonly isServer?: boolean;
  /**
   * The column that Rowloom creates for a type, as the database will describe it.
   * @param keyWidth the columns of the widest key or index that it is in, or 0
   */
  created(type: DataType, keyWidth: number): Pick<ColumnShape, 'type' | 'limits'>;
  /** A session that cannot write. */
  openReader(): Promise<Session>;
  /** @param create makes the database if it is a file that does not exist */
  openWriter(create: boolean): Promise<WriteSession>;
}

/** The code of the error for a database that a writer could create. */
export const DATABASE_MISSING = 'database-missing';

/** The code of the error for stored text that cannot be read as it is. */
export const DAMAGED_TEXT = 'damaged-text';
