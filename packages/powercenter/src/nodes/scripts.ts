import { withoutProse } from '@rowloom/mapping';
import type { Instance } from '../instance.ts';
import { withoutSqlPasswords } from '../passwords.ts';

/** The load commits, and these statements with it. */
const COMMIT = /(?<=^|;)\s*commit(?:\s+work)?\s*(?:;|$)/gi;

function scriptOf(text: string | undefined): string | undefined {
  // PowerCenter splits at every semicolon that has no backslash before it.
  const whole = text?.replaceAll('\\;', ';') ?? '';
  const kept = whole.replace(COMMIT, (found, at: number) =>
    withoutProse(whole.slice(0, at + found.length), 'oracle').endsWith(found) ? '' : found,
  );
  return withoutSqlPasswords(kept.trim()) || undefined;
}

export function scriptsOf({ settings }: Instance): { preSql?: string; postSql?: string } {
  return { preSql: scriptOf(settings.get('Pre SQL')), postSql: scriptOf(settings.get('Post SQL')) };
}
