import { type ConnectionSettings, isDatabase } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import type { Connector } from './connector.ts';
import { duckdbConnector } from './duckdb/connector.ts';
import { mssqlConnector } from './mssql/connector.ts';
import { mysqlConnector } from './mysql/connector.ts';
import { oracleConnector } from './oracle/connector.ts';
import { postgresConnector } from './postgres/connector.ts';
import { sqliteConnector } from './sqlite/connector.ts';

/**
 * A driver is loaded when its first session is opened.
 * @param settings with secrets filled in and paths made absolute
 * @param scratch the job's folder, which one that moves rows has
 */
export function connectorFor(
  name: string,
  settings: ConnectionSettings,
  scratch?: string,
): Connector {
  if (!isDatabase(settings))
    throw new RowloomError('wrong-connection', `Connection ${name} is not a database.`);
  switch (settings.kind) {
    case 'sqlite':
      return sqliteConnector(name, settings);
    case 'duckdb':
      return duckdbConnector(name, settings, scratch);
    case 'postgres':
      return postgresConnector(name, settings);
    case 'mysql':
      return mysqlConnector(name, settings);
    case 'mssql':
      return mssqlConnector(name, settings);
    case 'oracle':
      return oracleConnector(name, settings);
  }
}
