import type { TableShape } from '@rowloom/mapping';
import { mssql, quoteTable, type TableName } from '@rowloom/sql';
import type { Check, Dependant, Routine, TableEntry } from '../connector.ts';
import {
  bit,
  checksFrom,
  dependantsFrom,
  entriesFrom,
  foundAmong,
  routinesFrom,
  shapeFrom,
} from '../drivers/shapes.ts';
import { plainRows, resultColumnsOf } from './reading.ts';
import { columnOfType } from './types.ts';
import type { Wire } from './wire.ts';

/** It passes over what another transaction is creating, which would else be waited for. */
const OBJECTS = 'sys.objects o WITH (READPAST, READCOMMITTEDLOCK) WHERE o.is_ms_shipped = 0';
const TABLES = `${OBJECTS} AND o.type IN ('U', 'V')`;

function idOf(table: TableName): string {
  return `OBJECT_ID(${mssql.text(quoteTable(table))})`;
}

function triggersOf(table: TableName): string {
  return `SELECT 1 FROM sys.triggers WHERE parent_id = ${idOf(table)} AND is_disabled = 0`;
}

export async function listTables(wire: Wire): Promise<TableEntry[]> {
  return entriesFrom(
    await plainRows(
      wire,
      `SELECT SCHEMA_NAME(o.schema_id), o.name, ${bit("o.type = 'V'")} FROM ${TABLES} ORDER BY 1, 2`,
    ),
  );
}

/** A function is called only with its schema. */
export async function listRoutines(wire: Wire): Promise<Routine[]> {
  const parameters = `SELECT ', ' + p.name + ' ' + TYPE_NAME(p.user_type_id) FROM sys.parameters p
    WHERE p.object_id = o.object_id AND p.parameter_id > 0 ORDER BY p.parameter_id FOR XML PATH('')`;
  const isVisible = "o.type = 'P' AND SCHEMA_NAME(o.schema_id) IN (SCHEMA_NAME(), 'dbo')";
  return routinesFrom(
    await plainRows(
      wire,
      `SELECT SCHEMA_NAME(o.schema_id), o.name, ${bit("o.type = 'P'")}, STUFF((${parameters}), 1, 2, ''), ${bit(isVisible)}
      FROM ${OBJECTS} AND o.type IN ('P', 'FN') ORDER BY 1, 2`,
    ),
  );
}

/** A name without a schema is looked for in the user's own, and then in dbo. */
export async function findTable(wire: Wire, table: TableName): Promise<TableName | undefined> {
  for (const schema of table.schema === undefined
    ? ['SCHEMA_NAME()', "N'dbo'"]
    : [mssql.text(table.schema)]) {
    const rows = await plainRows(
      wire,
      `SELECT SCHEMA_NAME(o.schema_id), o.name FROM ${TABLES}
      AND LOWER(SCHEMA_NAME(o.schema_id)) = LOWER(${schema}) AND LOWER(o.name) = LOWER(${mssql.text(table.name)})`,
    );
    const [found, name] = foundAmong(rows, table) ?? [];
    if (found && name) return { schema: found, name };
  }
  return undefined;
}

export async function describeTable(wire: Wire, table: TableName): Promise<TableShape> {
  const hasDefault = `c.default_object_id <> 0 OR c.is_identity = 1 OR EXISTS (${triggersOf(table)} AND is_instead_of_trigger = 1)`;
  const isGenerated =
    "c.is_computed = 1 OR c.generated_always_type <> 0 OR TYPE_NAME(c.system_type_id) = 'timestamp'";
  const rules = await plainRows(
    wire,
    `SELECT c.name, ${bit('c.is_nullable = 1')}, ${bit(hasDefault)}, ${bit(isGenerated)}
    FROM sys.columns c WHERE c.object_id = ${idOf(table)}`,
  );
  const byName = new Map(rules.map(([name, ...rest]) => [name, rest.map((one) => one === '1')]));
  const columns = (await resultColumnsOf(wire, `SELECT * FROM ${quoteTable(table)}`)).map(
    ({ name, native }) => {
      const [nullable = true, filled = false, generated = false] = byName.get(name) ?? [];
      return {
        ...columnOfType(name, native),
        nullable,
        hasDefault: filled || generated,
        generated,
      };
    },
  );
  const unique = await plainRows(
    wire,
    `SELECT i.name, ${bit('i.is_primary_key = 1')}, COL_NAME(k.object_id, k.column_id)
    FROM sys.indexes i JOIN sys.index_columns k ON k.object_id = i.object_id AND k.index_id = i.index_id
    WHERE i.object_id = ${idOf(table)} AND i.is_unique = 1 AND i.has_filter = 0 AND i.is_disabled = 0 AND k.key_ordinal > 0
    ORDER BY 1, k.key_ordinal`,
  );
  const foreign = await plainRows(
    wire,
    `SELECT f.name, COL_NAME(k.parent_object_id, k.parent_column_id),
      OBJECT_SCHEMA_NAME(k.referenced_object_id), OBJECT_NAME(k.referenced_object_id), COL_NAME(k.referenced_object_id, k.referenced_column_id)
    FROM sys.foreign_keys f JOIN sys.foreign_key_columns k ON k.constraint_object_id = f.object_id
    WHERE f.parent_object_id = ${idOf(table)} AND f.is_disabled = 0 ORDER BY 1, k.constraint_column_id`,
  );
  return shapeFrom(table, columns, unique, foreign);
}

export async function dependantsOf(wire: Wire, table: TableName): Promise<Dependant[]> {
  return dependantsFrom(
    await plainRows(
      wire,
      `SELECT OBJECT_SCHEMA_NAME(f.parent_object_id), OBJECT_NAME(f.parent_object_id), f.name, COL_NAME(k.parent_object_id, k.parent_column_id)
      FROM sys.foreign_keys f JOIN sys.foreign_key_columns k ON k.constraint_object_id = f.object_id
      WHERE f.referenced_object_id = ${idOf(table)} AND f.delete_referential_action <> 0 AND f.is_disabled = 0`,
    ),
  );
}

export async function checksOf(wire: Wire, table: TableName): Promise<Check[]> {
  return checksFrom(
    await plainRows(
      wire,
      `SELECT name, definition FROM sys.check_constraints
      WHERE parent_object_id = ${idOf(table)} AND is_disabled = 0 AND definition IS NOT NULL ORDER BY 1`,
    ),
  );
}

export async function opacityOf(wire: Wire, table: TableName): Promise<string | undefined> {
  const [[reason] = []] = await plainRows(
    wire,
    `SELECT CASE
      WHEN type = 'V' THEN 'is not a table'
      WHEN EXISTS (${triggersOf(table)}) THEN 'has a trigger'
      WHEN EXISTS (SELECT 1 FROM sys.indexes WHERE object_id = ${idOf(table)} AND ignore_dup_key = 1) THEN 'has an index that drops rows'
      WHEN EXISTS (SELECT 1 FROM sys.columns WHERE object_id = ${idOf(table)} AND TYPE_NAME(system_type_id) IN ('text', 'ntext', 'image', 'sql_variant'))
        THEN 'has a column that cannot be compared'
    END FROM sys.objects WHERE object_id = ${idOf(table)}`,
  );
  return reason ?? undefined;
}
