import { addressOf, type ServerSettings } from '@rowloom/mapping';
import { oracle } from '@rowloom/sql';
import type { Connector } from '../connector.ts';
import { OracleSession } from './session.ts';
import { columnOfType } from './types.ts';
import { openWire } from './wire.ts';

export function oracleConnector(name: string, settings: ServerSettings): Connector {
  const open = async (): Promise<OracleSession> =>
    OracleSession.over(await openWire(name, settings));
  return {
    dialect: oracle,
    identity: `oracle:${addressOf(settings)}`,
    isServer: true,
    created: (type, keyWidth) => columnOfType('', oracle.columnType(type, keyWidth)),
    openReader: open,
    openWriter: open,
  };
}
