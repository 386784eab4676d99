import { createTable, deleteAll, quoteTable, quoteText, type TableName } from '@rowloom/sql';
import { STRING } from '@rowloom/values';
import type { Session, WriteSession } from '../connector.ts';

export const STATE_TABLE = 'rowloom_state';

/** The state table lies beside the table whose load it belongs to. */
function stateTableFor({ schema }: TableName): TableName {
  return { schema, name: STATE_TABLE };
}

export async function readState(
  session: Session,
  beside: TableName,
  name: string,
): Promise<string | undefined> {
  const table = stateTableFor(beside);
  if (!(await session.canRead(table))) return undefined;
  const [[value] = []] = await session.query(
    `SELECT value FROM ${quoteTable(table)} WHERE name = ${quoteText(name)}`,
  );
  return value ?? undefined;
}

/** Returns false if the database does not let this user have a state table. */
export async function writeState(
  session: WriteSession,
  beside: TableName,
  name: string,
  value: string,
): Promise<boolean> {
  const table = stateTableFor(beside);
  if (!(await session.claim(table))) return false;
  if (!(await session.describe(table))) {
    const columns = ['name', 'value'].map((column) => ({
      name: column,
      type: STRING,
      nullable: false,
    }));
    await session.execute(createTable({ table, columns, primaryKey: ['name'] }, session.dialect));
  }
  await session.execute(`${deleteAll(table)} WHERE name = ${quoteText(name)}`);
  await session.execute(
    `INSERT INTO ${quoteTable(table)} (name, value) VALUES (${quoteText(name)}, ${quoteText(value)})`,
  );
  return true;
}
