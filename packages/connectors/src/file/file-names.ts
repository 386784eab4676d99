import { posix, win32 } from 'node:path';
import { SPECIAL_ON_WINDOWS } from '@rowloom/mapping';

/** A backslash parts folders on every system, so that a name means the same on each. */
export function withSlashes(name: string): string {
  return name.replaceAll('\\', '/');
}

/** Whether some steps down from a folder lead to a visible entry within it. */
export function staysWithin(steps: string): boolean {
  const parts = withSlashes(steps).split('/');
  return !win32.isAbsolute(steps) && parts.every((part) => part !== '' && !part.startsWith('.'));
}

export function canBeStored(name: string, platform = process.platform): boolean {
  if (name.includes('\0')) return false;
  const parts = posix.normalize(withSlashes(name)).split('/');
  return platform !== 'win32' || !parts.some((part) => SPECIAL_ON_WINDOWS.test(part));
}
