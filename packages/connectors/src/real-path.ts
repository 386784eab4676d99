import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/**
 * Follows the links in as much of a path as exists, so it is the same before and after a file is created.
 * Only the system's own call also gives the stored letter case, and the long form of Windows' short names.
 */
export function realPathOf(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
}

/** The same for two names that Windows or macOS may take for one. */
export function folded(name: string): string {
  return name.normalize('NFKC').toLowerCase();
}

/** The same for all paths that may lead to one file. */
export function identityOf(path: string): string {
  return folded(realPathOf(path));
}
