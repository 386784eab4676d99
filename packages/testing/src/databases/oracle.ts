import {
  newDatabaseName,
  respelled,
  type Spellings,
  statementsIn,
  type TestDatabase,
  textOf,
} from '../test-database.ts';

const SPELLINGS: Spellings = [
  [/\bTEXT\b/g, 'VARCHAR2(1000 CHAR)'],
  [/\bBIGINT\b/g, 'NUMBER(19)'],
  [/\bINTEGER\b/g, 'NUMBER(9)'],
];

const SETTINGS = `ALTER SESSION SET TIME_ZONE = '+00:00' NLS_DATE_FORMAT = 'YYYY-MM-DD HH24:MI:SS'
  NLS_TIMESTAMP_FORMAT = 'YYYY-MM-DD HH24:MI:SS.FF6' NLS_NUMERIC_CHARACTERS = '.,'`;

/** Names are as Rowloom creates them. */
function inCapitals(sql: string): string {
  return sql.replace(/(?<=[\s(,])"\w+"(?!:)/g, (name) => name.toUpperCase());
}

/** The driver takes a time without a zone to be in the host's. */
function asWritten(value: unknown): unknown {
  return value instanceof Date
    ? new Date(value.getTime() - value.getTimezoneOffset() * 60_000)
    : value;
}

/**
 * A new user, who is dropped when it is closed. The tests' own SQL needs Oracle 23.
 * This has not run against a real server.
 */
export async function openOracle(server: string): Promise<TestDatabase> {
  const { default: oracledb } = await import('oracledb');
  const { host, pathname, username, password } = new URL(server);
  const connect = (user: string, secret: string): Promise<import('oracledb').Connection> =>
    oracledb.getConnection({ user, password: secret, connectString: host + pathname });
  const admin = await connect(decodeURIComponent(username), decodeURIComponent(password));
  const name = newDatabaseName();
  await admin.execute(
    `GRANT CONNECT, RESOURCE, CREATE VIEW, UNLIMITED TABLESPACE TO ${name} IDENTIFIED BY ${name}`,
  );
  const connection = await connect(name, name);
  await connection.execute(SETTINGS);
  return {
    url: Object.assign(new URL(server), { username: name, password: name }).href,
    async exec(sql) {
      for (const statement of statementsIn(respelled(inCapitals(sql), SPELLINGS)))
        await connection.execute(statement, [], { autoCommit: true });
    },
    async rows(sql) {
      const { rows = [] } = await connection.execute<unknown[]>(inCapitals(sql));
      return rows.map((row) => row.map(asWritten).map(textOf));
    },
    async close() {
      await connection.close();
      await admin.execute(`DROP USER ${name} CASCADE`).finally(() => admin.close());
    },
  };
}
