import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { SettingsOf } from '@rowloom/mapping';
import { duckdb } from '@rowloom/sql';
import { RowloomError } from '@rowloom/values';
import { type Connector, DATABASE_MISSING } from '../connector.ts';
import { realPathOf } from '../real-path.ts';
import { DuckdbSession } from './session.ts';
import { columnOfType } from './types.ts';

/** As the catalogue spells the types that Rowloom creates. */
const SPELLINGS: Readonly<Record<string, string>> = {
  TEXT: 'VARCHAR',
  REAL: 'FLOAT',
  'DOUBLE PRECISION': 'DOUBLE',
  TIMESTAMPTZ: 'TIMESTAMP WITH TIME ZONE',
};

export function duckdbConnector(
  name: string,
  settings: SettingsOf<'duckdb'>,
  scratch?: string,
): Connector {
  const path = realPathOf(settings.path);
  const open = async (create: boolean): Promise<DuckdbSession> => {
    if (create) mkdirSync(dirname(path), { recursive: true });
    else if (!existsSync(path))
      throw new RowloomError(
        DATABASE_MISSING,
        `Connection ${name}: there is no file ${settings.path}.`,
      );
    return new DuckdbSession(name, { path, scratch });
  };
  return {
    dialect: duckdb,
    identity: `duckdb:${path}`,
    created(type) {
      const native = duckdb.columnType(type, 0);
      return columnOfType('', SPELLINGS[native] ?? native);
    },
    openReader: () => open(false),
    openWriter: open,
  };
}
