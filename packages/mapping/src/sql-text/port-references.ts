import { MENTION, NAME_PATTERN } from '@rowloom/expression';
import type { ConnectionKind } from '../files/connection.ts';
import { SqlCursor } from './cursor.ts';

export const PORT_PREFIX = ':TU.';

const REFERENCE = new RegExp(`(?<!:):TU\\.(${NAME_PATTERN})`, 'iuy');

/** A port that an update override names, and where it does. */
export interface PortReference {
  readonly port: string;
  readonly start: number;
  readonly end: number;
}

/** Each `:TU.port` that is outside quotes and comments. */
export function portReferencesIn(sql: string, kind?: ConnectionKind): PortReference[] {
  const cursor = new SqlCursor(sql, kind);
  const found: PortReference[] = [];
  while (cursor.at < sql.length) {
    REFERENCE.lastIndex = cursor.at;
    const [whole, port] = (cursor.isInCode && REFERENCE.exec(sql)) || [];
    if (whole && port) {
      found.push({ port, start: cursor.at, end: cursor.at + whole.length });
      cursor.at += whole.length;
    } else cursor.step();
  }
  return found;
}

/** The same for SQL that still has its parameters, whose `$$` opens no quote. */
export function portReferencesInWritten(sql: string): PortReference[] {
  return portReferencesIn(
    sql.replace(new RegExp(MENTION, 'giu'), (mention) => ' '.repeat(mention.length)),
  );
}
