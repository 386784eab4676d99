import { existsSync } from 'node:fs';
import type { Database } from 'better-sqlite3';
import { HeldConnection } from '../held-connection.ts';
import { failureOf } from './errors.ts';

/** Runs the demo's own SQL. A file that does not exist is created. */
export const scripts = {
  async run(name: string, path: string, script: string): Promise<void> {
    const isNew = !existsSync(path);
    const connection = await HeldConnection.open<Database>({
      client: 'better-sqlite3',
      connection: { filename: path },
    });
    const database = connection.driver;
    try {
      if (isNew) database.pragma('journal_mode = WAL');
      database.transaction(() => database.exec(script)).immediate();
    } catch (error) {
      throw failureOf(name, error);
    } finally {
      await connection.close();
    }
  },
};
