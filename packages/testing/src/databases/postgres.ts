import pg from 'pg';
import { newDatabaseName, serverUrl, type TestDatabase } from '../test-database.ts';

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
  const [server, name] = [serverUrl('postgres', port), newDatabaseName()];
  const admin = await connectPostgres(`${server}/postgres`);
  await admin.exec(`CREATE DATABASE ${name}`);
  await admin.close();
  return connectPostgres(`${server}/${name}`);
}
