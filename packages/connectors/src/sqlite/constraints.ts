import { SqlCursor } from '@rowloom/mapping';
import type { TableName } from '@rowloom/sql';
import type { Database } from 'better-sqlite3';
import type { Check } from '../connector.ts';
import type { HeldConnection } from '../held-connection.ts';

type Connection = HeldConnection<Database>;

function schemaOf(
  connection: Connection,
  { name }: TableName,
): Promise<{ type: string; sql: string | null }[]> {
  return connection.catalogue(
    'SELECT type, sql FROM sqlite_schema WHERE tbl_name = ? COLLATE NOCASE',
    [name],
  );
}

/** The text with blanks in place of its quotes and comments. */
function codeIn(text: string): string {
  const cursor = new SqlCursor(text, 'sqlite');
  let code = '';
  while (cursor.at < text.length) {
    const wasInCode = cursor.isInCode;
    const part = cursor.step();
    code += wasInCode && cursor.isInCode ? part : ' '.repeat(part.length);
  }
  return code;
}

export function checksIn(definition: string): Check[] {
  const code = codeIn(definition);
  return [...code.matchAll(/\bcheck\s*\(/gi)].map(({ index, 0: opening }) => {
    const start = index + opening.length;
    let end = start;
    for (let depth = 1; end < code.length; end++) {
      depth += Number(code[end] === '(') - Number(code[end] === ')');
      if (depth === 0) break;
    }
    return { condition: definition.slice(start, end) };
  });
}

/** SQLite has them only in the text that made the table. A staging table would not compare by its collations. */
export async function checksOf(connection: Connection, table: TableName): Promise<Check[]> {
  const definition = (await schemaOf(connection, table)).find(({ type }) => type === 'table')?.sql;
  return definition && !/\bcollate\b/i.test(definition) ? checksIn(definition) : [];
}

export async function opacityOf(
  connection: Connection,
  table: TableName,
): Promise<string | undefined> {
  const entries = await schemaOf(connection, table);
  if (entries.some(({ type }) => type === 'view')) return 'is a view';
  if (entries.some(({ type }) => type === 'trigger')) return 'has a trigger';
  return entries.some(({ sql }) => /^create virtual/i.test(sql ?? '')) ? 'is virtual' : undefined;
}
