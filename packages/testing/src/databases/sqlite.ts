import { join } from 'node:path';
import Database from 'better-sqlite3';
import { temporaryFolder } from '../folders.ts';
import { type TestDatabase, textOf } from '../test-database.ts';

export function openSqlite(path: string = join(temporaryFolder(), 'test.db')): TestDatabase {
  const database = new Database(path);
  database.pragma('journal_mode = WAL');
  return {
    url: `sqlite:${path}`,
    exec: async (sql) => void database.exec(sql),
    rows: async (sql) =>
      database
        .prepare<[], unknown[]>(sql)
        .raw()
        .safeIntegers()
        .all()
        .map((row) => row.map(textOf)),
    close: async () => void database.close(),
  };
}
