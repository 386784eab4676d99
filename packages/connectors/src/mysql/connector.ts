import { addressOf, type ServerSettings } from '@rowloom/mapping';
import { mysql } from '@rowloom/sql';
import type { Connector } from '../connector.ts';
import { MysqlSession } from './session.ts';
import { columnOfType } from './types.ts';

export function mysqlConnector(name: string, settings: ServerSettings): Connector {
  return {
    dialect: mysql,
    identity: `mysql:${addressOf(settings)}`,
    isServer: true,
    created(type, keyWidth) {
      const [native = '', comment] = mysql.columnType(type, keyWidth).split(/ COMMENT '|'/);
      return columnOfType('', native, comment);
    },
    openReader: () => MysqlSession.open(name, settings, 'READ ONLY'),
    openWriter: () => MysqlSession.open(name, settings, 'READ WRITE'),
  };
}
