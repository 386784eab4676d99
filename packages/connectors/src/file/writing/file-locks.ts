import { createHash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, normalize } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { codeOf, RowloomError } from '@rowloom/values';
import type Database from 'better-sqlite3';
import { identityOf } from '../../real-path.ts';
import { withSlashes } from '../file-names.ts';

export const DEFAULT_LOCK_TIMEOUT = 60_000;
const ASK_EVERY = 25;

/** Apart from the files, since others collect whatever appears in their folder. */
function lockFileOf(path: string): string {
  const folder = join(tmpdir(), `rowloom-locks-${process.getuid?.() ?? ''}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return join(folder, createHash('sha256').update(path).digest('hex').slice(0, 32));
}

function takes(lock: Database.Database): boolean {
  try {
    lock.pragma('journal_mode = MEMORY');
    lock.exec('BEGIN IMMEDIATE');
    return true;
  } catch (error) {
    if (codeOf(error) === 'SQLITE_BUSY') return false;
    throw error;
  }
}

/** Keeps other runs on this machine from some files. The locks are SQLite's, which the system frees when a process dies. */
export class FileLocks {
  readonly #held: Database.Database[] = [];

  async take(
    paths: readonly string[],
    timeoutMilliseconds: number,
    signal?: AbortSignal,
  ): Promise<void> {
    const deadline = Date.now() + timeoutMilliseconds;
    const files = new Map(paths.map((path) => [identityOf(normalize(withSlashes(path))), path]));
    for (const file of [...files.keys()].sort()) {
      const { default: Lock } = await import('better-sqlite3');
      const lock = new Lock(lockFileOf(file), { timeout: 0 });
      this.#held.push(lock);
      while (!takes(lock)) {
        signal?.throwIfAborted();
        if (Date.now() > deadline) {
          const message = `Another run is writing ${basename(files.get(file) ?? file)}. Try again when it has ended, or wait longer with --lock-timeout.`;
          throw new RowloomError('lock-timeout', message);
        }
        await setTimeout(ASK_EVERY);
      }
    }
  }

  release(): void {
    for (const lock of this.#held.splice(0)) lock.close();
  }
}
