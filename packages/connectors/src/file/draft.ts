import { randomBytes } from 'node:crypto';
import { constants, createWriteStream, type Stats, statSync } from 'node:fs';
import { chmod, copyFile, mkdir, readdir, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { RowloomError } from '@rowloom/values';
import { realPathOf } from '../real-path.ts';
import { placeIfFree, replace } from './renaming.ts';

const ENDING = '.part';
/** A younger draft may be that of a run on another machine. */
const ABANDONED_MILLISECONDS = 86_400_000;
const GZIP = { chunkSize: 1024 * 1024, level: 4 };

function statsOf(path: string): Stats | undefined {
  return statSync(path, { throwIfNoEntry: false });
}

function stampOf(stats: Stats | undefined): string {
  return [stats?.ino, stats?.size, stats?.mtimeMs].join();
}

/** Clears away the drafts that killed runs have left in a folder, whichever files they were for. */
export async function clearAbandoned(folder: string): Promise<void> {
  const abandoned = (await readdir(folder))
    .filter((name) => /^\..+\.[\da-f]+\.part$/.test(name))
    .map((name) => join(folder, name))
    .filter((draft) => Date.now() - (statsOf(draft)?.mtimeMs ?? Infinity) > ABANDONED_MILLISECONDS);
  await Promise.allSettled(abandoned.map((draft) => rm(draft)));
}

/** A file that is written aside, until it takes the place of the old one. */
export class Draft {
  readonly path: string;
  readonly #aside: string;
  readonly #before: Stats | undefined;
  readonly #appends: boolean;

  constructor(named: string, appends: boolean) {
    // A link stays a link.
    const path = realPathOf(named);
    this.path = path;
    this.#appends = appends;
    this.#aside = join(
      dirname(path),
      `.${basename(path)}.${randomBytes(4).toString('hex')}${ENDING}`,
    );
    this.#before = statsOf(path);
    if (this.#before?.isDirectory()) throw new Error(`${basename(path)} is a folder.`);
  }

  get hasOldBytes(): boolean {
    return Boolean(this.#before?.size);
  }

  /** @param continues the old bytes come first. Compressed ones do too, since gzip allows several parts. */
  async write(
    bytes: AsyncIterable<Buffer>,
    { gzip, continues }: { gzip?: boolean; continues?: boolean } = {},
  ): Promise<void> {
    const mode = this.#before?.mode;
    await mkdir(dirname(this.path), { recursive: true });
    if (continues) await copyFile(this.path, this.#aside, constants.COPYFILE_FICLONE);
    const file = createWriteStream(this.#aside, {
      flush: true,
      mode,
      flags: continues ? 'a' : 'wx',
    });
    await (gzip ? pipeline(bytes, createGzip(GZIP), file) : pipeline(bytes, file));
    // The umask has taken some away. Not every file system has permissions.
    if (mode !== undefined) await chmod(this.#aside, mode).catch(() => {});
  }

  /** A lock does not stop another program or machine, whose rows would be lost. */
  check(): void {
    if (!this.#appends || stampOf(statsOf(this.path)) === stampOf(this.#before)) return;
    const message = `${basename(this.path)} was changed by something else while rows were appended to it, and is left as it is. Run again.`;
    throw new RowloomError('file-changed', message);
  }

  commit(): Promise<void> {
    return replace(this.#aside, this.path);
  }

  /** Returns false if there is a file of its name. */
  commitIfNew(): Promise<boolean> {
    return placeIfFree(this.#aside, this.path);
  }

  discard(): Promise<void> {
    return rm(this.#aside, { force: true });
  }
}
