import type { DataType } from '@rowloom/values';
import type { Dialect, StoredColumn, Temporary } from './dialect.ts';
import { quoteName, quoteNames, quoteTable, type TableName } from './quote.ts';

const LONGEST_NAME = 120;

export interface ColumnDefinition {
  readonly name: string;
  readonly type: DataType;
  readonly nullable: boolean;
}

export interface TableDefinition {
  readonly table: TableName;
  readonly columns: readonly ColumnDefinition[];
  readonly primaryKey: readonly string[];
  /** Further sets of columns by which its rows are searched for. */
  readonly indexes?: readonly (readonly string[])[];
}

/** The columns of the widest key or index that a column is in, or 0. */
export function keyWidthOf(
  { primaryKey, indexes = [] }: Pick<TableDefinition, 'primaryKey' | 'indexes'>,
  column: string,
): number {
  return Math.max(
    0,
    ...[primaryKey, ...indexes].map((key) => (key.includes(column) ? key.length : 0)),
  );
}

/** @param further SQL for more of its parts, such as a constraint */
export function createTable(
  definition: TableDefinition,
  dialect: Pick<Dialect, 'columnType'>,
  further: readonly string[] = [],
): string {
  const { table, columns, primaryKey } = definition;
  const parts = columns.map(({ name, type, nullable }) => {
    const native = dialect.columnType(type, keyWidthOf(definition, name));
    return `${quoteName(name)} ${native}${nullable ? '' : ' NOT NULL'}`;
  });
  if (primaryKey.length > 0) parts.push(`PRIMARY KEY (${quoteNames(primaryKey)})`);
  return `CREATE TABLE ${quoteTable(table)} (${[...parts, ...further].join(', ')})`;
}

export function createIndexes(
  { table, indexes = [] }: Pick<TableDefinition, 'table' | 'indexes'>,
  dialect: Dialect,
): string[] {
  return indexes.map((columns) => {
    const name = quoteName([table.name, ...columns, 'idx'].join('_').slice(-LONGEST_NAME));
    const start = `CREATE INDEX ${dialect.indexNamed(name)}`.trimEnd();
    return `${start} ON ${quoteTable(table)} (${quoteNames(columns)})`;
  });
}

export interface StagingLayout {
  /** Columns of the table. */
  readonly columns: readonly string[];
  /** SQL for more columns, with their names. */
  readonly further?: readonly string[];
  /** The columns by which its rows will be searched for. */
  readonly key?: readonly StoredColumn[];
}

/** An empty temporary table with the native types of some of a table's columns, and none of their rules. */
export function stagingFor(
  table: TableName,
  { columns, further = [], key = [] }: StagingLayout,
  dialect: Dialect,
): Temporary {
  const name = quoteTable(table);
  // On the outer side of a join, any column may be NULL.
  const rows = dialect.copiesRules
    ? `(SELECT count(*) AS rowloom_none FROM ${name} WHERE 1 = 0) rowloom_one LEFT JOIN ${name} ON 1 = 0`
    : name;
  const list = [...columns.map(quoteName), ...further].join(', ');
  return { columns: list, from: `${rows} WHERE 1 = 0`, key };
}

/** Inserts the rows of a staging table by one statement, so that a row may refer to one that comes after it. */
export function insertStaged(
  table: TableName,
  rows: {
    readonly staged: TableName;
    readonly columns: readonly string[];
    readonly arrival?: string;
  },
  dialect: Dialect,
): string {
  const columns = quoteNames(rows.columns);
  const order = rows.arrival === undefined ? '' : ` ORDER BY ${quoteName(rows.arrival)}`;
  return `${dialect.insert(quoteTable(table), columns)} SELECT ${columns} FROM ${quoteTable(rows.staged)}${order}`;
}

export function deleteAll(table: TableName): string {
  return `DELETE FROM ${quoteTable(table)}`;
}

/** @param args a user's SQL. The line break keeps a closing `--` comment from swallowing the bracket. */
export function callOf(
  routine: TableName,
  kind: 'procedure' | 'function',
  args: string,
  dialect: Dialect,
): string {
  const list = /--|#/.test(args) ? `${args}\n` : args;
  return dialect.call(quoteTable(routine), kind, list);
}
