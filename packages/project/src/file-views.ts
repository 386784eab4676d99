import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { freeze } from 'immer';
import { LRUCache } from 'lru-cache';

/** Of the files, whose contents take a few times as much. */
const MOST_BYTES = 16 * 2 ** 20;
/** A file system's clock may tick this seldom, and so hide a change that follows another. */
const COARSEST_TICK = 2000;

export interface Saved<Content> {
  readonly content: Content;
  /** Changes whenever the file does. */
  readonly revision: string;
}

export function revisionOf(bytes: Uint8Array | string): string {
  return createHash('sha256').update(bytes).digest('hex').slice(0, 16);
}

interface View<Content> {
  readonly saved: Saved<Content>;
  /** Absent if the file was too new for that to tell. */
  readonly stamp?: string;
}

/** The contents of files that have been read, for as long as the files stay as they are. */
export class FileViews<Content extends object> {
  readonly #views = new LRUCache<string, View<Content>>({ maxSize: MOST_BYTES });

  get(path: string, read: () => Saved<Content>): Saved<Content> {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return read();
    const stamp = `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
    const known = this.#views.get(path);
    if (known?.stamp === stamp) return known.saved;
    const isSettled = Date.now() - stats.ctimeMs > COARSEST_TICK;
    const isSame = known !== undefined && known.saved.revision === revisionOf(readFileSync(path));
    const saved = isSame ? known.saved : freeze(read(), true);
    this.#views.set(
      path,
      { saved, stamp: isSettled ? stamp : undefined },
      { size: stats.size + 1 },
    );
    return saved;
  }
}
