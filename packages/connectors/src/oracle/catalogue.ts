import type { TableShape } from '@rowloom/mapping';
import { quoteText, type TableName } from '@rowloom/sql';
import { type Cell, present } from '@rowloom/values';
import { type Check, type Dependant, type Routine, STAGED, type TableEntry } from '../connector.ts';
import {
  bit,
  checksFrom,
  dependantsFrom,
  entriesFrom,
  foundAmong,
  routinesFrom,
  shapeFrom,
} from '../drivers/shapes.ts';
import { UNFINISHED } from '../drivers/unfinished.ts';
import { columnOfType, nativeOf } from './types.ts';
import { plainRows } from './values.ts';
import type { Wire } from './wire.ts';

const OWN = "SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA')";
const OF_USERS = "owner IN (SELECT username FROM all_users WHERE oracle_maintained = 'N')";
const TABLES =
  "all_objects WHERE object_type IN ('TABLE', 'VIEW') AND object_name NOT LIKE 'BIN$%'";

/** The user's own schema goes without saying, so that a mapping can be run in another. */
function schemaIn(column: string): string {
  return `NULLIF(${column}, ${OWN})`;
}

function isOf({ schema, name }: TableName, alias = '', owner = 'owner'): string {
  return `${alias}${owner} = ${schema === undefined ? OWN : quoteText(schema)} AND ${alias}table_name = ${quoteText(name)}`;
}

function triggersOf(table: TableName): string {
  return `SELECT 1 FROM all_triggers WHERE ${isOf(table, '', 'table_owner')} AND status = 'ENABLED'`;
}

export async function listTables(wire: Wire): Promise<TableEntry[]> {
  return entriesFrom(
    await plainRows(
      wire,
      `SELECT ${schemaIn('owner')}, object_name, ${bit("object_type = 'VIEW'")} FROM ${TABLES} AND ${OF_USERS}
      AND object_name NOT LIKE '${STAGED}%' ORDER BY 1 NULLS FIRST, 2`,
    ),
  );
}

/** A member of one of the user's packages is listed with the package as its schema. */
export async function listRoutines(wire: Wire): Promise<Routine[]> {
  const args =
    'FROM all_arguments a WHERE a.object_id = p.object_id AND a.subprogram_id = p.subprogram_id AND a.data_level = 0';
  return routinesFrom(
    await plainRows(
      wire,
      `SELECT NVL2(procedure_name, object_name, owner), NVL(procedure_name, object_name),
        ${bit(`NOT EXISTS (SELECT 1 ${args} AND a.position = 0)`)},
        (SELECT LISTAGG(a.argument_name || ' ' || a.data_type, ', ' ON OVERFLOW TRUNCATE)
          WITHIN GROUP (ORDER BY a.position) ${args} AND a.position > 0),
        ${bit(`owner = ${OWN} AND procedure_name IS NULL`)}
      FROM all_procedures p WHERE ${OF_USERS}
        AND (object_type IN ('PROCEDURE', 'FUNCTION') OR (object_type = 'PACKAGE' AND procedure_name IS NOT NULL AND owner = ${OWN}))
      ORDER BY 1, 2`,
    ),
  );
}

/** A synonym leads to its table, unless that is in another database. */
export async function findTable(wire: Wire, table: TableName): Promise<TableName | undefined> {
  const name = `UPPER(${quoteText(table.name)})`;
  const owners =
    table.schema === undefined
      ? OWN
      : `${quoteText(table.schema)}, UPPER(${quoteText(table.schema)})`;
  const tables = await plainRows(
    wire,
    `SELECT ${schemaIn('owner')}, object_name FROM ${TABLES} AND owner IN (${owners}) AND UPPER(object_name) = ${name}`,
  );
  const synonyms = (): Promise<Cell[][]> =>
    plainRows(
      wire,
      `SELECT ${schemaIn('table_owner')}, table_name FROM all_synonyms
      WHERE owner IN (${owners}${table.schema === undefined ? ", 'PUBLIC'" : ''}) AND synonym_name = ${name} AND db_link IS NULL
      ORDER BY ${bit("owner = 'PUBLIC'")}`,
    );
  const [schema, found] =
    (tables.length > 0 ? foundAmong(tables, table) : (await synonyms())[0]) ?? [];
  return found ? { schema: schema ?? undefined, name: found } : undefined;
}

export async function describeTable(wire: Wire, table: TableName): Promise<TableShape> {
  const isAlways = `EXISTS (SELECT 1 FROM all_tab_identity_cols i WHERE ${isOf(table, 'i.')}
    AND i.column_name = c.column_name AND i.generation_type = 'ALWAYS')`;
  const rows = await plainRows(
    wire,
    `SELECT column_name, data_type, char_length, data_precision, data_scale, nullable,
      ${bit(`default_length > 0 OR identity_column = 'YES' OR EXISTS (${triggersOf(table)} AND trigger_type = 'BEFORE EACH ROW')`)},
      ${bit(`virtual_column = 'YES' OR ${isAlways}`)}
    FROM all_tab_cols c WHERE ${isOf(table, 'c.')} AND hidden_column = 'NO' ORDER BY column_id`,
  );
  const sizeOf = (text: Cell | undefined): number | undefined => (text ? Number(text) : undefined);
  const columns = rows.map(
    ([name, type, length, precision, scale, nullable, hasDefault, generated]) => ({
      ...columnOfType(
        present(name),
        nativeOf(present(type), {
          length: sizeOf(length),
          precision: sizeOf(precision),
          scale: sizeOf(scale),
        }),
      ),
      nullable: nullable === 'Y',
      hasDefault: hasDefault === '1',
      generated: generated === '1',
    }),
  );
  const parts = (
    kinds: string,
  ): string => `all_constraints k JOIN all_cons_columns c ON c.owner = k.owner AND c.constraint_name = k.constraint_name
    AND ${isOf(table, 'k.')} AND k.constraint_type IN (${kinds}) AND k.status = 'ENABLED'`;
  const unique = await plainRows(
    wire,
    `SELECT 'key ' || k.constraint_name, ${bit("k.constraint_type = 'P'")}, c.column_name, c.position FROM ${parts("'P', 'U'")}
    WHERE k.validated = 'VALIDATED'
    UNION ALL SELECT 'index ' || i.index_name, 0, c.column_name, c.column_position
    FROM all_indexes i JOIN all_ind_columns c ON c.index_owner = i.owner AND c.index_name = i.index_name
    WHERE ${isOf(table, 'i.', 'table_owner')} AND i.uniqueness = 'UNIQUE' AND i.status <> 'UNUSABLE' ORDER BY 1, 4`,
  );
  const foreign = await plainRows(
    wire,
    `SELECT k.constraint_name, c.column_name, ${schemaIn('p.owner')}, p.table_name, p.column_name, ${bit("k.deferred = 'DEFERRED'")}
    FROM ${parts("'R'")}
    JOIN all_cons_columns p ON p.owner = k.r_owner AND p.constraint_name = k.r_constraint_name AND p.position = c.position
    ORDER BY 1, c.position`,
  );
  return shapeFrom(table, columns, unique, foreign);
}

export async function dependantsOf(wire: Wire, table: TableName): Promise<Dependant[]> {
  return dependantsFrom(
    await plainRows(
      wire,
      `SELECT ${schemaIn('k.owner')}, k.table_name, k.constraint_name, c.column_name
      FROM all_constraints p JOIN all_constraints k ON k.r_owner = p.owner AND k.r_constraint_name = p.constraint_name
        JOIN all_cons_columns c ON c.owner = k.owner AND c.constraint_name = k.constraint_name
      WHERE ${isOf(table, 'p.')} AND k.delete_rule <> 'NO ACTION' AND k.status = 'ENABLED'`,
    ),
  );
}

/** NOT NULL is a check too, and a longer condition than the catalogue's text holds is left out. */
export async function checksOf(wire: Wire, table: TableName): Promise<Check[]> {
  return checksFrom(
    await plainRows(
      wire,
      `SELECT constraint_name, search_condition_vc FROM all_constraints
      WHERE ${isOf(table)} AND constraint_type = 'C' AND status = 'ENABLED' AND deferred = 'IMMEDIATE'
        AND LENGTHB(search_condition_vc) < 4000 AND search_condition_vc NOT LIKE '"%" IS NOT NULL' ORDER BY 1`,
    ),
  );
}

/** The mark of a table whose first load has not committed. */
export async function markOn(wire: Wire, table: TableName): Promise<string | undefined> {
  const [[mark] = []] = await plainRows(
    wire,
    `SELECT constraint_name FROM all_constraints WHERE ${isOf(table)} AND constraint_name LIKE '${UNFINISHED}%'`,
  );
  return mark ?? undefined;
}

export async function opacityOf(wire: Wire, table: TableName): Promise<string | undefined> {
  const [[reason] = []] = await plainRows(
    wire,
    `SELECT CASE
      WHEN NOT EXISTS (SELECT 1 FROM all_tables WHERE ${isOf(table)}) THEN 'is not a table'
      WHEN EXISTS (${triggersOf(table)}) THEN 'has a trigger'
      WHEN EXISTS (SELECT 1 FROM all_tab_identity_cols WHERE ${isOf(table)} AND generation_type = 'ALWAYS')
        THEN 'has an identity that takes no value back'
      WHEN EXISTS (SELECT 1 FROM all_tab_columns WHERE ${isOf(table)}
        AND (data_type_owner IS NOT NULL OR REGEXP_LIKE(data_type, 'LOB|LONG|JSON|VECTOR')))
        THEN 'has a column that cannot be compared'
    END FROM dual`,
  );
  return reason ?? undefined;
}
