import {
  type Dialect,
  deleteAll,
  quoteName,
  quoteNames,
  quoteTable,
  type TableDefinition,
  type TableName,
} from '@rowloom/sql';
import { present, STRING } from '@rowloom/values';
import type { Session, WriteSession } from '../connector.ts';

export const STATE_TABLE = 'rowloom_state';

/** A state table lies beside the tables whose loads it belongs to. */
type Beside = Pick<TableName, 'schema'>;

function definitionOf({ schema }: Beside, { createdName }: Dialect): TableDefinition {
  return {
    table: { schema, name: createdName(STATE_TABLE) },
    columns: ['name', 'value'].map((name) => ({
      name: createdName(name),
      type: STRING,
      nullable: false,
    })),
    primaryKey: [createdName('name')],
  };
}

function columnsOf({ columns }: TableDefinition): string {
  return quoteNames(columns.map(({ name }) => name));
}

function among(names: Iterable<string>, { text, createdName }: Dialect): string {
  return `WHERE ${quoteName(createdName('name'))} IN (${[...names].map(text).join(', ')})`;
}

export async function readState(
  session: Pick<Session, 'canRead' | 'query' | 'dialect'>,
  beside: Beside,
  names: readonly string[],
): Promise<Map<string, string>> {
  const state = definitionOf(beside, session.dialect);
  if (names.length === 0 || !(await session.canRead(state.table))) return new Map();
  const rows = await session.query(
    `SELECT ${columnsOf(state)} FROM ${quoteTable(state.table)} ${among(names, session.dialect)}`,
  );
  return new Map(rows.map(([name, value]) => [present(name), present(value)]));
}

/** Returns false if the database does not let this user have a state table. */
export async function writeState(
  session: WriteSession,
  beside: Beside,
  values: ReadonlyMap<string, string>,
): Promise<boolean> {
  if (values.size === 0) return true;
  const { dialect } = session;
  const state = definitionOf(beside, dialect);
  if (!(await session.provide(state))) return false;
  await session.execute(`${deleteAll(state.table)} ${among(values.keys(), dialect)}`);
  for (const row of values)
    await session.execute(
      `INSERT INTO ${quoteTable(state.table)} (${columnsOf(state)}) VALUES (${row.map(dialect.text).join(', ')})`,
    );
  return true;
}
