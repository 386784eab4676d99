import { createHash } from 'node:crypto';
import type { TableDefinition } from '@rowloom/sql';

/**
 * Where CREATE TABLE cannot be rolled back, a new table has a mark until its first load commits. Empty and
 * marked, it counts as missing. Otherwise a watermark would have the next run take it for loaded.
 */
export const UNFINISHED = 'rowloom_new_';

export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
}

export function markOf(definition: TableDefinition): string {
  return UNFINISHED + digestOf(definition);
}
