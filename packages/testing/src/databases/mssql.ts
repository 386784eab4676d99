import { once } from 'node:events';
import {
  newDatabaseName,
  respelled,
  type Spellings,
  type TestDatabase,
  type TextRows,
  textOf,
} from '../test-database.ts';

const SPELLINGS: Spellings = [
  [/\bTIMESTAMP\(/g, 'DATETIME2('],
  [/\bTIMESTAMP\b/g, 'DATETIME2(6)'],
  [/\bTEXT\b/g, 'NVARCHAR(MAX)'],
  [/\bCURRENT_TIMESTAMP\b/g, 'SYSUTCDATETIME()'],
  [/\bCREATE TABLE (\w+) AS SELECT (.*?) FROM/g, 'SELECT $2 INTO $1 FROM'],
];

/** A new database, which is dropped when it is closed. This has not run against a real server. */
export async function openMssql(server: string): Promise<TestDatabase> {
  const { Connection, Request } = await import('tedious');
  const { hostname, port, username, password } = new URL(server);
  const login = { userName: decodeURIComponent(username), password: decodeURIComponent(password) };
  const connection = new Connection({
    server: hostname,
    authentication: { type: 'default', options: login },
    options: { port: Number(port || 1433), trustServerCertificate: true, requestTimeout: 0 },
  });
  connection.connect();
  const [failure] = await once(connection, 'connect');
  if (failure) throw failure;
  const rows = (sql: string): Promise<TextRows> =>
    new Promise((resolve, reject) => {
      const found: TextRows = [];
      const request = new Request(respelled(sql, SPELLINGS), (error) =>
        error ? reject(error) : resolve(found),
      );
      request.on('row', (row: { value: unknown }[]) =>
        found.push(row.map(({ value }) => textOf(value))),
      );
      connection.execSqlBatch(request);
    });
  const name = newDatabaseName();
  await rows(`CREATE DATABASE ${name}`);
  await rows(`USE ${name}`);
  return {
    url: Object.assign(new URL(server), { pathname: name }).href,
    exec: async (sql) => void (await rows(sql)),
    rows,
    async close() {
      await rows(
        `USE master; ALTER DATABASE ${name} SET SINGLE_USER WITH ROLLBACK IMMEDIATE; DROP DATABASE ${name}`,
      );
      connection.close();
    },
  };
}
