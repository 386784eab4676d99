import type { WriteSession } from '@rowloom/connectors';
import { sameName } from '@rowloom/expression';
import {
  exactCell,
  exactRows,
  type GivenRows,
  type TestColumn,
  type TestRows,
  type TestTable,
  typeOf,
} from '@rowloom/mapping';
import { quoteName, quoteNames, quoteText, sqlite } from '@rowloom/sql';
import { type Cell, isWhole, messageOf, present, RowloomError } from '@rowloom/values';
import type { Reader } from '../readers.ts';

/** A table of a throwaway SQLite database, which takes the place of a real one in a test. */
export interface StandIn {
  readonly table: TestTable;
  /** A connection that leads to its database. */
  readonly connection: string;
  readonly name: string;
}

/** A column that declares no type, or ANY, has that of its port. It serves the types that SQLite would widen. */
function declaredType({ type: text, takesDefault }: TestColumn, isSoleKey: boolean): string {
  const type = typeOf(text);
  if (isSoleKey && takesDefault && isWhole(type)) return 'INTEGER';
  if (type.kind === 'integer' || (type.kind === 'double' && type.single)) return 'ANY';
  return type.kind === 'string' && type.padded ? '' : sqlite.columnType(type, 0);
}

function definitionOf({ table, name }: StandIn, primaryKey: readonly string[]): string {
  const parts = table.columns.map((column) => {
    const isSoleKey = primaryKey.length === 1 && sameName(column.name, present(primaryKey[0]));
    const type = declaredType(column, isSoleKey);
    return `${quoteName(column.name)} ${type}${column.notNull ? ' NOT NULL' : ''}`;
  });
  if (primaryKey.length > 0) parts.push(`PRIMARY KEY (${quoteNames(primaryKey)})`);
  return `CREATE TABLE ${quoteName(name)} (${parts.join(', ')})`;
}

function literalOf(cell: Cell, column: TestColumn): string {
  if (cell === null) return 'NULL';
  const type = typeOf(column.type);
  if (type.kind === 'binary' && exactCell(cell, type) !== undefined) return `X'${cell.slice(2)}'`;
  return cell.split('\0').map(quoteText).join(' || char(0) || ');
}

function columnNames({ table }: StandIn): string[] {
  return table.columns.map(({ name }) => name);
}

/** @param given its rows, under the name that they have in the test */
export async function createStandIn(
  session: WriteSession,
  standIn: StandIn,
  given?: readonly [string, GivenRows],
): Promise<void> {
  const { table, name } = standIn;
  await session.execute(definitionOf(standIn, given?.[1].primaryKey ?? table.primaryKey));
  if (!given) return;
  for (const [index, row] of exactRows(given[1], table, columnNames(standIn)).entries()) {
    const values = table.columns.map((column, at) => literalOf(row[at] ?? null, column));
    const insert = `INSERT INTO ${quoteName(name)} VALUES (${values.join(', ')})`;
    await session.execute(insert).catch((error) => {
      const field = `given.${given[0]}.rows[${index}]`;
      const cause = messageOf(error).replace(/^Connection \S+: /, '');
      const message = `At ${field}: ${table.name} cannot hold this row. ${cause}`;
      throw new RowloomError('bad-given-row', message, { field });
    });
  }
}

/** A table's rows are in the order of its key, and a file's as they were written. */
export async function readStandIn(session: Reader, standIn: StandIn): Promise<TestRows> {
  const { table, name } = standIn;
  const columns = columnNames(standIn);
  const order = [...table.primaryKey.map(quoteName), '_rowid_'].join(', ');
  const rows = await session.query(
    `SELECT ${quoteNames(columns)} FROM ${quoteName(name)} ORDER BY ${order}`,
  );
  return { columns, rows: exactRows({ columns, rows }, table, columns) };
}
