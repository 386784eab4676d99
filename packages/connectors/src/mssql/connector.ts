import { addressOf, type ServerSettings } from '@rowloom/mapping';
import { mssql } from '@rowloom/sql';
import type { Connector } from '../connector.ts';
import { plainRows } from './reading.ts';
import { MssqlSession } from './session.ts';
import { columnOfType } from './types.ts';
import { openWire } from './wire.ts';

export function mssqlConnector(name: string, settings: ServerSettings): Connector {
  return {
    dialect: mssql,
    identity: `mssql:${addressOf(settings)}`,
    isServer: true,
    created: (type, keyWidth) =>
      columnOfType('', mssql.columnType(type, keyWidth).replace('INTEGER', 'INT')),
    // No session can be made read-only, so a reader stays in a transaction that never commits.
    async openReader() {
      const wire = await openWire(name, settings);
      await plainRows(wire, 'BEGIN TRANSACTION');
      return new MssqlSession(wire);
    },
    openWriter: async () => new MssqlSession(await openWire(name, settings)),
  };
}
