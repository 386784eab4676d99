import { randomBytes } from 'node:crypto';

export type TextRows = (string | null)[][];

/** A database that a test fills and inspects through the driver, and not through Rowloom. */
export interface TestDatabase {
  readonly url: string;
  /** Takes statements as SQLite and PostgreSQL both spell them. Other databases get them respelled. */
  exec(sql: string): Promise<void>;
  /** Every value as text, or null. */
  rows(sql: string): Promise<TextRows>;
  close(): Promise<void>;
}

export const SERVER_USER = 'rowloom';
export const SERVER_PASSWORD = 'pa55 w/rd#';

export function serverUrl(scheme: string, port: number): string {
  return `${scheme}://${SERVER_USER}:${encodeURIComponent(SERVER_PASSWORD)}@127.0.0.1:${port}`;
}

export function newDatabaseName(): string {
  return `test_${randomBytes(6).toString('hex')}`;
}

/** Binary data and times are spelled as PostgreSQL does. */
export function textOf(value: unknown): string | null {
  if (Buffer.isBuffer(value)) return `\\x${value.toString('hex')}`;
  if (value instanceof Date) return trimmedTime(value.toISOString().replace('T', ' ').slice(0, -1));
  return value === null ? null : String(value);
}

export function trimmedTime(time: string): string {
  return time.replace(/(\.\d*?)0*$/, '$1').replace(/\.$/, '');
}

export type Spellings = readonly (readonly [RegExp, string])[];

const QUOTED = /('(?:[^']|'')*'|"(?:[^"]|"")*"|--.*)/;

/** Leaves alone what is in quotes. */
export function respelled(sql: string, spellings: Spellings): string {
  const respell = (code: string): string =>
    spellings.reduce((text, [from, to]) => text.replace(from, to), code);
  return sql
    .split(QUOTED)
    .map((part, at) => (at % 2 === 0 ? respell(part) : part))
    .join('');
}

/** For a database that takes one at a time. A block is given alone. */
export function statementsIn(sql: string): string[] {
  if (/\bEND;?\s*$/.test(sql)) return [sql];
  return respelled(sql, [[/;/g, '\0']])
    .split('\0')
    .filter((statement) => statement.replace(/--.*/g, '').trim() !== '');
}
