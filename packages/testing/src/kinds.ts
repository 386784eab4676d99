import { openDuckdb } from './databases/duckdb.ts';
import { openMssql } from './databases/mssql.ts';
import { openMysql } from './databases/mysql.ts';
import { openOracle } from './databases/oracle.ts';
import { openPostgres } from './databases/postgres.ts';
import { openSqlite } from './databases/sqlite.ts';
import { HAS_MARIADB, HAS_POSTGRES } from './programs.ts';
import { serverUrl, type TestDatabase } from './test-database.ts';

export interface DatabaseKind {
  readonly name: string;
  /** The kind of its connections. */
  readonly connector: 'sqlite' | 'postgres' | 'mysql' | 'duckdb' | 'mssql' | 'oracle';
  readonly available: boolean;
  open(): Promise<TestDatabase>;
}

export const SQLITE: DatabaseKind = {
  name: 'SQLite',
  connector: 'sqlite',
  available: true,
  open: async () => openSqlite(),
};
export const POSTGRES: DatabaseKind = {
  name: 'PostgreSQL',
  connector: 'postgres',
  available: HAS_POSTGRES,
  open: () => openPostgres(),
};
export const MARIADB: DatabaseKind = {
  name: 'MariaDB',
  connector: 'mysql',
  available: HAS_MARIADB,
  open: () => openMysql(serverUrl('mysql', Number(process.env.ROWLOOM_TEST_MARIADB_PORT))),
};
export const DUCKDB: DatabaseKind = {
  name: 'DuckDB',
  connector: 'duckdb',
  available: true,
  open: () => openDuckdb(),
};

/** A server that the tests cannot start takes part if a variable has the address of its administrator. */
function given(
  name: string,
  connector: DatabaseKind['connector'],
  open: (server: string) => Promise<TestDatabase>,
): DatabaseKind[] {
  const server = process.env[`ROWLOOM_TEST_${connector.toUpperCase()}_URL`];
  return server ? [{ name, connector, available: true, open: () => open(server) }] : [];
}

/** What does not depend on the connector is tested on a file and on a server. */
export const DATABASES: readonly DatabaseKind[] = [SQLITE, POSTGRES];

/** Has the tests try far more than there is time for in CI. */
export const IS_THOROUGH: boolean = Boolean(process.env.ROWLOOM_TEST_THOROUGH);

/** For what the engine does alike, wherever the rows come from. */
export const SOME_DATABASES: readonly DatabaseKind[] = IS_THOROUGH ? DATABASES : [SQLITE];

/** Those that the connector suite runs on. */
export const ALL_DATABASES: readonly DatabaseKind[] = [
  ...DATABASES,
  MARIADB,
  DUCKDB,
  ...given('MySQL', 'mysql', openMysql),
  ...given('SQL Server', 'mssql', openMssql),
  ...given('Oracle', 'oracle', openOracle),
];
