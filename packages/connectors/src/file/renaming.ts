import { existsSync } from 'node:fs';
import { link, open, rename } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { codeOf } from '@rowloom/values';

/** Windows replaces no file that is open, and a virus scanner opens each new one for a moment. */
const IN_USE = process.platform === 'win32' ? ['EPERM', 'EACCES', 'EBUSY'] : ['EBUSY'];
const PAUSES = [20, 80, 300, 600, 1000, 2000];

/** Otherwise a power cut could take back a rename, after a database has committed its watermark. */
async function syncFolderOf(path: string): Promise<void> {
  // Windows and some network drives cannot do this, and the file is in its place either way.
  const folder = await open(dirname(path), 'r').catch(() => undefined);
  await folder?.sync().catch(() => {});
  await folder?.close();
}

async function renames(from: string, to: string): Promise<boolean> {
  try {
    await rename(from, to);
    return true;
  } catch (error) {
    if (IN_USE.includes(codeOf(error) ?? '')) return false;
    throw error;
  }
}

export async function replace(from: string, to: string): Promise<void> {
  const pauses = [...PAUSES];
  while (!(await renames(from, to))) {
    if (pauses.length === 0)
      throw new Error(`${basename(to)} is read-only, or open in another program.`);
    await setTimeout(pauses.shift());
  }
  await syncFolderOf(to);
}

/** Returns false if the name is taken. The file may keep its first name too. */
export async function placeIfFree(from: string, to: string): Promise<boolean> {
  try {
    // Unlike a rename, a link fails if the name has been taken meanwhile.
    await link(from, to);
    await syncFolderOf(to);
  } catch (error) {
    if (codeOf(error) === 'EEXIST' || existsSync(to)) return false;
    // FAT and many network drives have no links.
    await replace(from, to);
  }
  return true;
}
