import type { ConnectionSettings } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import type { Connector } from './connector.ts';
import { postgresConnector } from './postgres/connector.ts';
import { sqliteConnector } from './sqlite/connector.ts';

/**
 * @param settings with secrets filled in and paths made absolute
 * @param scratch the job's folder, which one that moves rows has
 */
export function connectorFor(
  name: string,
  settings: ConnectionSettings,
  _scratch?: string,
): Connector {
  switch (settings.kind) {
    case 'sqlite':
      return sqliteConnector(name, settings);
    case 'postgres':
      return postgresConnector(name, settings);
    default:
      throw new RowloomError('wrong-connection', `Connection ${name} is not a database.`);
  }
}
