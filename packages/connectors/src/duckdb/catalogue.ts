import type { TableShape } from '@rowloom/mapping';
import { quoteText, type TableName } from '@rowloom/sql';
import { present } from '@rowloom/values';
import type { Check, Session, TableEntry } from '../connector.ts';
import { checksFrom, entriesFrom, foundAmong, shapeFrom } from '../drivers/shapes.ts';
import { columnOfType } from './types.ts';

type Asked = Pick<Session, 'query'>;

const SCHEMA = "nullif(schema_name, 'main')";
const TABLES = `(SELECT database_name, schema_name, table_name, 0 AS is_view FROM duckdb_tables()
  UNION ALL SELECT database_name, schema_name, view_name, 1 FROM duckdb_views() WHERE NOT internal)`;

function isOf({ schema = 'main', name }: TableName): string {
  return `database_name = current_database() AND lower(schema_name) = lower(${quoteText(schema)}) AND lower(table_name) = lower(${quoteText(name)})`;
}

export async function listTables(session: Asked): Promise<TableEntry[]> {
  return entriesFrom(
    await session.query(
      `SELECT ${SCHEMA}, table_name, is_view FROM ${TABLES} WHERE database_name = current_database() ORDER BY 1 NULLS FIRST, 2`,
    ),
  );
}

export async function findTable(session: Asked, table: TableName): Promise<TableName | undefined> {
  const [schema, name] =
    foundAmong(
      await session.query(`SELECT ${SCHEMA}, table_name FROM ${TABLES} WHERE ${isOf(table)}`),
      table,
    ) ?? [];
  return name ? { schema: schema ?? undefined, name } : undefined;
}

export async function describeTable(session: Asked, table: TableName): Promise<TableShape> {
  const rows =
    await session.query(`SELECT column_name, data_type, is_nullable, column_default IS NOT NULL, is_generated
    FROM duckdb_columns() WHERE ${isOf(table)} ORDER BY column_index`);
  const columns = rows.map(([name, native, nullable, hasDefault, generated]) => ({
    ...columnOfType(present(name), present(native)),
    nullable: nullable === 'true',
    hasDefault: hasDefault === 'true',
    generated: generated === 'true',
  }));
  const parts =
    await session.query(`SELECT constraint_type, constraint_index, CAST(constraint_type = 'PRIMARY KEY' AS INTEGER),
      unnest(constraint_column_names), ${SCHEMA}, referenced_table, unnest(referenced_column_names)
    FROM duckdb_constraints() WHERE ${isOf(table)}`);
  const unique = parts.flatMap(([kind, ...rest]) =>
    kind === 'PRIMARY KEY' || kind === 'UNIQUE' ? [rest] : [],
  );
  const foreign = parts.flatMap(([kind, key = null, , ...rest]) =>
    kind === 'FOREIGN KEY' ? [[key, ...rest]] : [],
  );
  return shapeFrom(table, columns, unique, foreign);
}

export async function checksOf(session: Asked, table: TableName): Promise<Check[]> {
  return checksFrom(
    await session.query(
      `SELECT NULL, expression FROM duckdb_constraints() WHERE ${isOf(table)} AND constraint_type = 'CHECK'`,
    ),
  );
}

export async function opacityOf(session: Asked, table: TableName): Promise<string | undefined> {
  const [[reason] = []] = await session.query(`SELECT CASE WHEN is_view = 1 THEN 'is not a table'
    WHEN EXISTS (FROM duckdb_triggers() WHERE ${isOf(table)}) THEN 'has a trigger' END FROM ${TABLES} WHERE ${isOf(table)}`);
  return reason ?? undefined;
}

/** Whether an insert of some columns has others computed, as by a sequence or the clock. */
export async function computesDefaults(
  session: Asked,
  table: TableName,
  given: readonly string[],
): Promise<boolean> {
  const rows = await session.query(`SELECT column_name FROM duckdb_columns()
    WHERE ${isOf(table)} AND NOT is_generated AND regexp_matches(column_default, '^(?:current|local|\\w+\\()', 'i') AND NOT starts_with(column_default, 'CAST(')`);
  return rows.some(([name]) => !given.includes(present(name)));
}
