import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import pg from 'pg';
import { temporaryFolder } from './folders.ts';
import { POSTGRES_PASSWORD, POSTGRES_USER } from './postgres-server.ts';
import { HAS_POSTGRES } from './programs.ts';

/** A database that a test fills and inspects through the driver, and not through Rowloom. */
export interface TestDatabase {
  readonly url: string;
  exec(sql: string): Promise<void>;
  /** Every value as text, or null. */
  rows(sql: string): Promise<(string | null)[][]>;
  close(): Promise<void>;
}

export function openSqlite(path: string = join(temporaryFolder(), 'test.db')): TestDatabase {
  const database = new Database(path);
  database.pragma('journal_mode = WAL');
  const textOf = (value: unknown): string | null => {
    if (Buffer.isBuffer(value)) return `\\x${value.toString('hex')}`;
    return value === null ? null : String(value);
  };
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

export async function connectPostgres(url: string): Promise<TestDatabase> {
  const client = new pg.Client({
    connectionString: url,
    types: { getTypeParser: () => (text: string) => text },
  });
  await client.connect();
  await client.query("SET TimeZone = 'UTC'; SET DateStyle = 'ISO, YMD'; SET bytea_output = 'hex'");
  return {
    url,
    exec: async (sql) => void (await client.query(sql)),
    rows: async (text) => (await client.query({ text, rowMode: 'array' })).rows,
    close: () => client.end(),
  };
}

/** A new, empty database on a throwaway server. */
export async function openPostgres(
  port: number = Number(process.env.ROWLOOM_TEST_POSTGRES_PORT),
): Promise<TestDatabase> {
  const server = `postgres://${POSTGRES_USER}:${encodeURIComponent(POSTGRES_PASSWORD)}@127.0.0.1:${port}`;
  const name = `test_${randomBytes(6).toString('hex')}`;
  const admin = await connectPostgres(`${server}/postgres`);
  await admin.exec(`CREATE DATABASE ${name}`);
  await admin.close();
  return connectPostgres(`${server}/${name}`);
}

export interface DatabaseKind {
  readonly name: 'SQLite' | 'PostgreSQL';
  readonly available: boolean;
  open(): Promise<TestDatabase>;
}

export const SQLITE: DatabaseKind = {
  name: 'SQLite',
  available: true,
  open: async () => openSqlite(),
};
export const POSTGRES: DatabaseKind = {
  name: 'PostgreSQL',
  available: HAS_POSTGRES,
  open: () => openPostgres(),
};
export const DATABASES: readonly DatabaseKind[] = [SQLITE, POSTGRES];
