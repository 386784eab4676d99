import { type Dialect, deleteAll, quoteTable, type TableName } from '@rowloom/sql';
import { present, STRING } from '@rowloom/values';
import type { Session, WriteSession } from '../connector.ts';

export const STATE_TABLE = 'rowloom_state';

/** A state table lies beside the tables whose loads it belongs to. */
type Beside = Pick<TableName, 'schema'>;

function among(names: Iterable<string>, { text }: Dialect): string {
  return `WHERE "name" IN (${[...names].map(text).join(', ')})`;
}

export async function readState(
  session: Pick<Session, 'canRead' | 'query' | 'dialect'>,
  { schema }: Beside,
  names: readonly string[],
): Promise<Map<string, string>> {
  const table = { schema, name: STATE_TABLE };
  if (names.length === 0 || !(await session.canRead(table))) return new Map();
  const rows = await session.query(
    `SELECT "name", "value" FROM ${quoteTable(table)} ${among(names, session.dialect)}`,
  );
  return new Map(rows.map(([name, value]) => [present(name), present(value)]));
}

/** Returns false if the database does not let this user have a state table. */
export async function writeState(
  session: WriteSession,
  { schema }: Beside,
  values: ReadonlyMap<string, string>,
): Promise<boolean> {
  if (values.size === 0) return true;
  const table = { schema, name: STATE_TABLE };
  const { dialect } = session;
  const columns = ['name', 'value'].map((name) => ({ name, type: STRING, nullable: false }));
  if (!(await session.provide({ table, columns, primaryKey: ['name'] }))) return false;
  await session.execute(`${deleteAll(table)} ${among(values.keys(), dialect)}`);
  for (const row of values)
    await session.execute(
      `INSERT INTO ${quoteTable(table)} ("name", "value") VALUES (${row.map(dialect.text).join(', ')})`,
    );
  return true;
}
