import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { SqliteSettings } from '@rowloom/mapping';
import { sqlite } from '@rowloom/sql';
import { RowloomError } from '@rowloom/values';
import type { Database } from 'better-sqlite3';
import { type Connector, DATABASE_MISSING } from '../connector.ts';
import { HeldConnection } from '../held-connection.ts';
import { realPathOf } from '../real-path.ts';
import { failureOf } from './errors.ts';
import { SqliteSession } from './session.ts';
import { columnOfType } from './types.ts';

export function sqliteConnector(name: string, { path }: SqliteSettings): Connector {
  const open = async (access: 'read' | 'write' | 'create'): Promise<SqliteSession> => {
    const isNew = !existsSync(path);
    if (isNew && access !== 'create') {
      throw new RowloomError(DATABASE_MISSING, `Connection ${name}: there is no file ${path}.`);
    }
    let connection: HeldConnection<Database> | undefined;
    try {
      if (isNew) mkdirSync(dirname(path), { recursive: true });
      connection = await HeldConnection.open<Database>({
        client: 'better-sqlite3',
        connection: { filename: path },
      });
      // WAL lets a preview read during a load. The journal mode of a user's own file is left alone.
      if (isNew) connection.driver.pragma('journal_mode = WAL');
      // A handle opened read-only could not roll back the journal that a killed run leaves.
      if (access === 'read') connection.driver.pragma('query_only = ON');
      return new SqliteSession(name, connection);
    } catch (error) {
      await connection?.close();
      throw failureOf(name, error);
    }
  };
  return {
    dialect: sqlite,
    identity: `sqlite:${realPathOf(path)}`,
    created: (type) => ({ type, limits: columnOfType('', sqlite.columnType(type, 0)).limits }),
    openReader: () => open('read'),
    openWriter: (create) => open(create ? 'create' : 'write'),
  };
}
