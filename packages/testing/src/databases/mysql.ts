import type { RowDataPacket, TypeCast } from 'mysql2/promise';
import {
  newDatabaseName,
  respelled,
  type Spellings,
  type TestDatabase,
  textOf,
  trimmedTime,
} from '../test-database.ts';

const SPELLINGS: Spellings = [
  [/\bTIMESTAMP\(/g, 'DATETIME('],
  [/\bTIMESTAMP\b/g, 'DATETIME(6)'],
];

const SETTINGS = `SET time_zone = '+00:00', default_storage_engine = InnoDB,
  sql_mode = 'ANSI_QUOTES,PIPES_AS_CONCAT,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES'`;

const AS_TEXT: TypeCast = (field) => {
  const bytes = field.buffer();
  const text = bytes?.toString() ?? null;
  if (text === null) return null;
  return /TIME/.test(field.type) ? trimmedTime(text) : text;
};

/** A new, empty database. Its texts are compared as is usual there, without regard to letter case. */
export async function openMysql(server: string): Promise<TestDatabase> {
  const { createConnection } = await import('mysql2/promise');
  const name = newDatabaseName();
  const connection = await createConnection({ uri: server, multipleStatements: true });
  await connection.query(`CREATE DATABASE ${name} CHARSET utf8mb4; USE ${name}; ${SETTINGS}`);
  return {
    url: Object.assign(new URL(server), { pathname: name }).href,
    exec: async (sql) => void (await connection.query(respelled(sql, SPELLINGS))),
    async rows(sql) {
      const options = { sql, rowsAsArray: true, typeCast: AS_TEXT };
      const [rows] = await connection.query<RowDataPacket[][]>(options);
      return rows.map((row) => row.map(textOf));
    },
    close: () => connection.end(),
  };
}
