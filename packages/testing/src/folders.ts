import { existsSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const REPOSITORY: string = fileURLToPath(new URL('../../..', import.meta.url));

/** A file of the reference material beside the repository, if that is there. */
export function sharedFile(path: string): string | undefined {
  const file = join(REPOSITORY, '..', 'shared', path);
  return existsSync(file) ? file : undefined;
}

/** An empty folder, within one that is removed when the test run ends. */
export function temporaryFolder(): string {
  return mkdtempSync(join(process.env.ROWLOOM_TEST_FOLDER ?? tmpdir(), 'rowloom-'));
}
