import type { TableShape } from '@rowloom/mapping';
import { mysql, type TableName } from '@rowloom/sql';
import { present } from '@rowloom/values';
import type { Check, Dependant, Routine, TableEntry } from '../connector.ts';
import {
  checksFrom,
  dependantsFrom,
  entriesFrom,
  foundAmong,
  routinesFrom,
  shapeFrom,
} from '../drivers/shapes.ts';
import { columnOfType } from './types.ts';
import type { Wire } from './wire.ts';

const SYSTEM_SCHEMAS = "('information_schema', 'mysql', 'performance_schema', 'sys')";

/** The connection's own database goes without saying, so that a mapping can be run on another. */
function schemaIn(column: string): string {
  return `CASE WHEN CAST(${column} AS BINARY) <> CAST(DATABASE() AS BINARY) THEN ${column} END`;
}

function schemaOf({ schema }: TableName): string {
  return schema === undefined ? 'DATABASE()' : mysql.text(schema);
}

function isOf(table: TableName, [schema, name] = ['table_schema', 'table_name']): string {
  return `${schema} = ${schemaOf(table)} AND ${name} = ${mysql.text(table.name)}`;
}

function triggersOf(table: TableName): string {
  return `SELECT 1 FROM information_schema.triggers WHERE ${isOf(table, ['event_object_schema', 'event_object_table'])}`;
}

export async function listTables(wire: Wire): Promise<TableEntry[]> {
  return entriesFrom(
    await wire.texts(`SELECT ${schemaIn('table_schema')}, table_name, table_type = 'VIEW' FROM information_schema.tables
      WHERE table_schema NOT IN ${SYSTEM_SCHEMAS} ORDER BY 1, 2`),
  );
}

export async function listRoutines(wire: Wire): Promise<Routine[]> {
  return routinesFrom(
    await wire.texts(`SELECT routine_schema, routine_name, routine_type = 'PROCEDURE', (
        SELECT GROUP_CONCAT(CONCAT_WS(' ', p.parameter_name, p.dtd_identifier) ORDER BY p.ordinal_position SEPARATOR ', ')
        FROM information_schema.parameters p
        WHERE p.specific_schema = r.routine_schema AND p.specific_name = r.specific_name AND p.ordinal_position > 0
      ), routine_schema = DATABASE()
      FROM information_schema.routines r WHERE routine_schema NOT IN ${SYSTEM_SCHEMAS} ORDER BY 1, 2`),
  );
}

export interface FoundTable extends TableName {
  readonly comment: string;
  /** Absent for a view. */
  readonly engine?: string;
}

/** Asked for by its very name first, which spares the server a look at every table. */
export async function findTable(wire: Wire, table: TableName): Promise<FoundTable | undefined> {
  const among = async (condition: string): Promise<FoundTable | undefined> => {
    const rows = await wire.texts(
      `SELECT ${schemaIn('table_schema')}, table_name, table_comment, engine FROM information_schema.tables WHERE ${condition}`,
    );
    const [schema, name, comment, engine] = foundAmong(rows, table) ?? [];
    return name
      ? { schema: schema ?? undefined, name, comment: comment ?? '', engine: engine ?? undefined }
      : undefined;
  };
  const schema =
    table.schema === undefined
      ? 'table_schema = DATABASE()'
      : `LOWER(table_schema) = LOWER(${schemaOf(table)})`;
  return (
    (await among(isOf(table))) ??
    among(`${schema} AND LOWER(table_name) = LOWER(${mysql.text(table.name)})`)
  );
}

export async function describeTable(wire: Wire, { schema, name }: TableName): Promise<TableShape> {
  const table = { schema, name };
  const [filler] = await wire.texts(
    `${triggersOf(table)} AND action_timing = 'BEFORE' AND event_manipulation = 'INSERT'`,
  );
  const rows =
    await wire.texts(`SELECT column_name, column_type, column_comment, character_set_name, is_nullable, column_default, extra
    FROM information_schema.columns WHERE ${isOf(table)} ORDER BY ordinal_position`);
  // MariaDB spells the lack of a default as NULL.
  const columns = rows.map(([column, native, comment, charset, nullable, fallback, extra]) => ({
    ...columnOfType(present(column), present(native), comment ?? '', charset),
    nullable: nullable === 'YES',
    hasDefault:
      (fallback ?? 'NULL') !== 'NULL' ||
      /auto_increment/i.test(extra ?? '') ||
      filler !== undefined,
    generated: /(?:virtual|stored) generated/i.test(extra ?? ''),
  }));
  const unique = await wire.texts(`SELECT index_name, index_name = 'PRIMARY', column_name
    FROM information_schema.statistics WHERE ${isOf(table)} AND non_unique = 0 ORDER BY 1, seq_in_index`);
  const foreign =
    await wire.texts(`SELECT constraint_name, column_name, ${schemaIn('referenced_table_schema')}, referenced_table_name, referenced_column_name
    FROM information_schema.key_column_usage WHERE ${isOf(table)} AND referenced_table_name IS NOT NULL ORDER BY 1, ordinal_position`);
  return shapeFrom(table, columns, unique, foreign);
}

/** MariaDB opens every table for a search across databases, so that is done once, and not in a join. */
export async function dependantsOf(wire: Wire, table: TableName): Promise<Dependant[]> {
  const keys =
    await wire.texts(`SELECT constraint_schema, table_name, constraint_name FROM information_schema.referential_constraints
    WHERE ${isOf(table, ['unique_constraint_schema', 'referenced_table_name'])} AND delete_rule NOT IN ('NO ACTION', 'RESTRICT')`);
  const queries = keys.map(
    ([
      schema,
      name,
      key,
    ]) => `SELECT ${schemaIn('table_schema')}, table_name, constraint_name, column_name
      FROM information_schema.key_column_usage WHERE ${isOf({ schema: present(schema), name: present(name) })}
        AND constraint_name = ${mysql.text(present(key))} AND referenced_table_name IS NOT NULL`,
  );
  return queries.length > 0 ? dependantsFrom(await wire.texts(queries.join(' UNION '))) : [];
}

/** MySQL shows a condition with escapes that it would not read again. */
export async function checksOf(wire: Wire, table: TableName, isMariaDb: boolean): Promise<Check[]> {
  if (!isMariaDb) return [];
  const rows =
    await wire.texts(`SELECT constraint_name, check_clause FROM information_schema.check_constraints
    WHERE ${isOf(table, ['constraint_schema', 'table_name'])} ORDER BY 1`);
  return checksFrom(rows);
}

export async function opacityOf(wire: Wire, table: TableName): Promise<string | undefined> {
  const [[reason] = []] = await wire.texts(`SELECT CASE
      WHEN table_type = 'VIEW' THEN 'is not a table'
      WHEN EXISTS (${triggersOf(table)}) THEN 'has a trigger'
      WHEN EXISTS (SELECT 1 FROM information_schema.columns WHERE ${isOf(table)} AND extra LIKE '%on update%')
        THEN 'has a column that updates itself'
    END FROM information_schema.tables WHERE ${isOf(table)}`);
  return reason ?? undefined;
}
