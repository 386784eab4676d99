import { createWriteStream, existsSync } from 'node:fs';
import { mkdtemp, readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { crc32 } from 'node:zlib';
import { refuseNewer } from '@rowloom/mapping';
import { codeOf, messageOf, RowloomError } from '@rowloom/values';
import type { Entry, ZipFile } from 'yauzl';
import { BACKUP_MARK, databaseAt, lastingFiles } from './backup.ts';
import { openDatabase } from './database.ts';
import { PRIVATE_FOLDER, pathInPrivate } from './private-folder.ts';
import type { Project } from './project.ts';
import { keepLaterSequences } from './restored-sequences.ts';

/** yauzl refuses a name that leads out of the folder, but leaves checksums to its caller. */
async function extract(zip: ZipFile, entry: Entry, folder: string): Promise<void> {
  let sum = 0;
  await pipeline(
    await zip.openReadStreamPromise(entry),
    async function* (chunks: AsyncIterable<Buffer>) {
      for await (const chunk of chunks) {
        sum = crc32(chunk, sum);
        yield chunk;
      }
    },
    createWriteStream(pathInPrivate(folder, entry.fileName), { mode: 0o600 }),
  );
  if (sum !== entry.crc32) throw new Error(`${entry.fileName} in it is damaged`);
}

async function unpack(file: string, folder: string): Promise<void> {
  const { openPromise } = await import('yauzl');
  const mark = join(folder, BACKUP_MARK);
  try {
    const zip = await openPromise(file);
    for await (const entry of zip.eachEntry()) {
      if (!existsSync(mark) && entry.fileName !== BACKUP_MARK) break;
      await extract(zip, entry, folder);
    }
    if (!existsSync(mark)) throw new Error('"rowloom backup" did not make it');
  } catch (error) {
    const cause = codeOf(error) === 'ENOENT' ? 'it does not exist' : messageOf(error);
    const message = `${file} cannot be restored: ${cause.replace(/\.$/, '')}. Nothing was changed.`;
    throw new RowloomError('bad-backup', message);
  }
  refuseNewer(await readFile(mark, 'utf8'), file);
  await rm(mark);
}

/** Fails on a database from a newer release. A copy has lost its journal mode. */
async function prepareDatabases(folder: string): Promise<void> {
  for (const path of await lastingFiles(folder)) {
    const kind = databaseAt(path);
    const store = kind && (await openDatabase(join(folder, path), kind));
    await store?.raw('PRAGMA journal_mode = WAL');
    await store?.destroy();
  }
}

/** Each process that has a database open holds a shared lock on it. One that is damaged is in nobody's use. */
async function requireIdle(folder: string): Promise<void> {
  const { default: Database } = await import('better-sqlite3');
  for (const path of (await lastingFiles(folder)).filter(databaseAt)) {
    const database = new Database(join(folder, path), { timeout: 0 });
    try {
      database.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK');
    } catch (error) {
      if (codeOf(error) !== 'SQLITE_BUSY') continue;
      const message = 'A server or a run is using this project. Stop it, and restore again.';
      throw new RowloomError('in-use', message);
    } finally {
      database.close();
    }
  }
}

/** Puts a backup in the place of the private folder. Returns where that was moved, if there was one. */
export async function restoreBackup({ root }: Project, file: string): Promise<string | undefined> {
  const folder = join(root, PRIVATE_FOLDER);
  const staged = await mkdtemp(`${folder}-restoring-`);
  try {
    await unpack(file, staged);
    await prepareDatabases(staged);
    await requireIdle(folder);
    await keepLaterSequences(folder, staged);
    const stamp = new Date().toISOString().replace(/\D/g, '');
    const aside = existsSync(folder) ? `${folder}-until-${stamp}` : undefined;
    if (aside) await rename(folder, aside);
    await rename(staged, folder);
    return aside;
  } finally {
    await rm(staged, { recursive: true, force: true });
  }
}
