import type { ConnectionSettings } from '@rowloom/mapping';
import type { Connector } from './connector.ts';
import { postgresConnector } from './postgres/connector.ts';
import { sqliteConnector } from './sqlite/connector.ts';

/** @param settings with secrets filled in and paths made absolute */
export function connectorFor(name: string, settings: ConnectionSettings): Connector {
  switch (settings.kind) {
    case 'sqlite':
      return sqliteConnector(name, settings);
    case 'postgres':
      return postgresConnector(name, settings);
  }
}
