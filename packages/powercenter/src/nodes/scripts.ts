import type { Instance } from '../instance.ts';
import { withoutSqlPasswords } from '../passwords.ts';

export function scriptsOf({ settings }: Instance): { preSql?: string; postSql?: string } {
  // PowerCenter splits at every semicolon that has no backslash before it.
  const [preSql, postSql] = ['Pre SQL', 'Post SQL']
    .map((label) => settings.get(label))
    .map((text) => text && withoutSqlPasswords(text.replaceAll('\\;', ';')));
  return { preSql, postSql };
}
