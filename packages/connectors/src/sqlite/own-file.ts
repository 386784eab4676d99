import { RowloomError } from '@rowloom/values';

const LEADING_PROSE = /^(?:[\s;]|--[^\n]*|\/\*.*?\*\/)*/s;
const ON_TABLES =
  /^(?:select|with|values|insert|replace|update|delete|create|alter|drop|analyze|reindex)\b/i;
const PRAGMA = /^pragma\s+(?:main\.)?(\w+)/i;

/** Of the others, some name a folder, and some would keep a load from being rolled back. */
const PRAGMAS = new Set([
  'analysis_limit',
  'application_id',
  'cache_size',
  'defer_foreign_keys',
  'foreign_key_check',
  'freelist_count',
  'incremental_vacuum',
  'integrity_check',
  'optimize',
  'page_count',
  'quick_check',
  'recursive_triggers',
  'user_version',
]);

/**
 * Refuses a user's statement unless it keeps to the connection's own file. The driver has no authorizer,
 * but takes one statement at a time, and none of these can hold an ATTACH, a VACUUM or a PRAGMA.
 * This must come before the statement is prepared, since that is when a PRAGMA acts.
 */
export function requireOwnFile(name: string, statement: string): void {
  const code = statement.replace(LEADING_PROSE, '');
  const [pragma, setting = ''] = PRAGMA.exec(code) ?? [];
  if (ON_TABLES.test(code) || PRAGMAS.has(setting.toLowerCase())) return;
  const [start = ''] = pragma ? [pragma] : code.split(/\s/, 1);
  const message = `${start} is not allowed on SQLite (${name}), where SQL works only on the tables of the connection's own file.`;
  throw new RowloomError('not-allowed', message);
}
