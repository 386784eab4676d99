import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { temporaryFolder } from '../folders.ts';
import type { TestDatabase } from '../test-database.ts';

/** The file is open only while it is used, since that keeps out every other process. */
export async function openDuckdb(
  path: string = join(temporaryFolder(), 'test.duckdb'),
): Promise<TestDatabase> {
  const duckdb = await import('@duckdb/node-api');
  /** The worker of a run that was killed may hold the file a moment longer. */
  async function open(tries = 200): Promise<DuckDBInstance> {
    try {
      return await duckdb.DuckDBInstance.create(path);
    } catch (error) {
      if (tries === 0 || !String(error).includes('Conflicting lock')) throw error;
      await setTimeout(50);
      return open(tries - 1);
    }
  }
  async function using<T>(work: (connection: DuckDBConnection) => Promise<T>): Promise<T> {
    const instance = await open();
    const connection = await instance.connect();
    try {
      await connection.run("SET TimeZone = 'UTC'");
      return await work(connection);
    } finally {
      connection.closeSync();
      instance.closeSync();
    }
  }
  await using(async () => {});
  return {
    url: `duckdb:${path}`,
    exec: (sql) => using(async (connection) => void (await connection.run(sql))),
    rows: (sql) =>
      using(async (connection) => {
        const read = await connection.runAndReadAll(`SELECT ':' || COLUMNS(*)::TEXT FROM (${sql})`);
        return read.getRows().map((row) => row.map((value) => value?.toString().slice(1) ?? null));
      }),
    close: async () => {},
  };
}
