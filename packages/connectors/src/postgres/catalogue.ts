import { type ForeignKey, findByName, type TableShape } from '@rowloom/mapping';
import { quoteTable, type TableName } from '@rowloom/sql';
import type { Client } from 'pg';
import type { Dependant, Routine, TableEntry } from '../connector.ts';
import type { HeldConnection } from '../held-connection.ts';
import { columnOfType, roundsWholeDigits } from './types.ts';

type Connection = HeldConnection<Client>;

const RELATIONS = `
  pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f')`;

export function listTables(connection: Connection): Promise<TableEntry[]> {
  return connection.catalogue(`
    SELECT n.nspname AS schema, c.relname AS name,
           CASE WHEN c.relkind IN ('v', 'm') THEN 'view' ELSE 'table' END AS kind
    FROM ${RELATIONS} AND NOT c.relispartition
      AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
      AND has_schema_privilege(n.oid, 'USAGE')
    ORDER BY 1, 2`);
}

export function listRoutines(connection: Connection): Promise<Routine[]> {
  return connection.catalogue(`
    SELECT n.nspname AS schema, p.proname AS name,
           CASE p.prokind WHEN 'p' THEN 'procedure' ELSE 'function' END AS kind,
           pg_get_function_arguments(p.oid) AS parameters, n.nspname = ANY (current_schemas(false)) AS "isVisible"
    FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace
    WHERE p.prokind IN ('p', 'f') AND p.prorettype NOT IN ('trigger'::regtype, 'event_trigger'::regtype)
      AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema' AND has_schema_privilege(n.oid, 'USAGE')
    ORDER BY 1, 2, 4`);
}

interface Relation {
  readonly oid: string;
  readonly schema: string;
  readonly name: string;
  /** It is a table, and the role may lock it against other writers. */
  readonly lockable: boolean;
}

export async function findRelation(
  connection: Connection,
  { schema, name }: TableName,
): Promise<Relation | undefined> {
  const candidates = await connection.catalogue<Relation>(
    `SELECT c.oid::text AS oid, n.nspname AS schema, c.relname AS name,
            c.relkind IN ('r', 'p') AND has_table_privilege(c.oid, 'UPDATE, DELETE, TRUNCATE') AS lockable
     FROM ${RELATIONS} AND lower(c.relname) = lower(?::text)
       AND coalesce(lower(n.nspname) = lower(?::text), pg_table_is_visible(c.oid))`,
    [name, schema ?? null],
  );
  const inSchema = candidates.filter((candidate) => candidate.schema === schema);
  return findByName(inSchema.length > 0 ? inSchema : candidates, name);
}

interface ColumnRow {
  readonly name: string;
  readonly oid: number;
  readonly modifier: number;
  readonly nullable: boolean;
  readonly hasDefault: boolean;
  readonly generated: boolean;
  /** The name of its type, unless that keeps text as it is given. */
  readonly native: string | null;
}

const COLUMNS = `
  SELECT a.attname AS name,
         CASE WHEN t.typtype = 'd' THEN t.typbasetype ELSE a.atttypid END::int AS oid,
         CASE WHEN t.typtype = 'd' THEN t.typtypmod ELSE a.atttypmod END AS modifier,
         NOT a.attnotnull AS nullable, a.attgenerated <> '' AS generated,
         CASE WHEN t.typcategory NOT IN ('S', 'E') AND t.typname NOT IN ('json', 'xml') THEN format_type(t.oid, a.atttypmod) END AS native,
         a.atthasdef OR a.attidentity <> '' OR t.typdefault IS NOT NULL
           OR EXISTS (SELECT FROM pg_trigger g WHERE g.tgrelid = a.attrelid AND g.tgtype & 7 = 7) AS "hasDefault"
  FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
  WHERE a.attrelid = ?::oid AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum`;

const UNIQUE_KEYS = `
  SELECT i.indisprimary AS primary, ARRAY(
    SELECT a.attname::text FROM pg_attribute a
    WHERE a.attrelid = i.indrelid AND a.attnum = ANY ((i.indkey::int2[])[0:i.indnkeyatts - 1])
    ORDER BY array_position(i.indkey::int2[], a.attnum)) AS columns
  FROM pg_index i
  WHERE i.indrelid = ?::oid AND i.indisunique AND i.indisvalid AND i.indpred IS NULL AND i.indexprs IS NULL`;

const FOREIGN_KEYS = `
  SELECT json_build_object('schema', n.nspname, 'name', p.relname) AS parent, k.condeferred AS deferred, (
    SELECT json_agg(json_build_object('column', own.attname, 'refersTo', other.attname))
    FROM unnest(k.conkey, k.confkey) AS pair (own, other)
      JOIN pg_attribute own ON own.attrelid = k.conrelid AND own.attnum = pair.own
      JOIN pg_attribute other ON other.attrelid = k.confrelid AND other.attnum = pair.other) AS pairs
  FROM pg_constraint k JOIN pg_class p ON p.oid = k.confrelid JOIN pg_namespace n ON n.oid = p.relnamespace
  WHERE k.contype = 'f' AND k.conrelid = ?::oid
    AND NOT EXISTS (SELECT FROM pg_constraint whole WHERE whole.oid = k.conparentid AND whole.conrelid = k.conrelid)
  ORDER BY k.conname`;

/** A unique index of a table does not cover the tables that inherit from it. */
const TRAITS = `SELECT relkind = 'r' AND relhassubclass AS "hasHeirs",
  relkind = 'v' OR row_security_active(oid) AS "refusesBulk" FROM pg_class WHERE oid = ?::oid`;

export async function describeTable(
  connection: Connection,
  table: TableName,
): Promise<TableShape | undefined> {
  const relation = await findRelation(connection, table);
  if (!relation) return undefined;
  const columns = await connection.catalogue<ColumnRow>(COLUMNS, [relation.oid]);
  const keys = await connection.catalogue<{ primary: boolean; columns: string[] }>(UNIQUE_KEYS, [
    relation.oid,
  ]);
  const [traits] = await connection.catalogue<{ hasHeirs: boolean; refusesBulk: boolean }>(TRAITS, [
    relation.oid,
  ]);
  return {
    schema: relation.schema,
    name: relation.name,
    columns: columns.map(({ name, oid, modifier, native, ...rest }) => {
      const column = { ...columnOfType(name, oid, modifier), ...rest };
      const isRespelled = column.type.kind === 'string' || roundsWholeDigits(oid, modifier);
      return isRespelled && native ? { ...column, respelledAs: native } : column;
    }),
    primaryKey: keys.find((key) => key.primary)?.columns ?? [],
    uniqueKeys: traits?.hasHeirs ? [] : keys.map((key) => key.columns),
    refusesBulk: traits?.refusesBulk || undefined,
    foreignKeys: await connection.catalogue<ForeignKey>(FOREIGN_KEYS, [relation.oid]),
  };
}

export async function dependantsOf(connection: Connection, table: TableName): Promise<Dependant[]> {
  const rows = await connection.catalogue<{ schema: string; name: string; columns: string[] }>(
    `SELECT n.nspname AS schema, c.relname AS name, ARRAY(
       SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attnum = ANY (k.conkey)) AS columns
     FROM pg_constraint k JOIN pg_class c ON c.oid = k.conrelid JOIN pg_namespace n ON n.oid = c.relnamespace
     WHERE k.contype = 'f' AND k.confdeltype IN ('c', 'n', 'd') AND k.conparentid = 0 AND k.confrelid IN (
       WITH RECURSIVE family (oid) AS (
         SELECT ?::regclass::oid UNION SELECT inhrelid FROM pg_inherits, family WHERE inhparent = family.oid)
       SELECT oid FROM family)`,
    [quoteTable(table)],
  );
  return rows.map(({ columns, ...name }) => ({ table: name, columns }));
}

/** The ascending sequences behind a table's identity and serial columns that this role may set, by their quoted names. */
export function countersOf(
  connection: Connection,
  table: TableName,
): Promise<{ column: string; sequence: string; most: string }[]> {
  return connection.catalogue(
    `SELECT a.attname AS column, s.seqrelid::regclass::text AS sequence, s.seqmax::text AS most
     FROM pg_depend d JOIN pg_sequence s ON s.seqrelid = d.objid
       JOIN pg_attribute a ON a.attrelid = d.refobjid AND a.attnum = d.refobjsubid
     WHERE d.classid = 'pg_class'::regclass AND d.refobjid = ?::regclass AND s.seqincrement > 0
       AND has_sequence_privilege(s.seqrelid, 'UPDATE') AND has_sequence_privilege(s.seqrelid, 'SELECT')`,
    [quoteTable(table)],
  );
}
