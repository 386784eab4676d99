import { join } from 'node:path';
import { SEQUENCE_STATE } from '@rowloom/mapping';
import { codeOf } from '@rowloom/values';
import { databaseAt, lastingFiles } from './backup.ts';
import { openDatabase } from './database.ts';
import { HISTORY } from './history-schema.ts';
import { pathInPrivate } from './private-folder.ts';
import { ProjectState } from './project-state.ts';

const WHOLE_NUMBER = /^-?\d+$/;

/** Read whatever the store's version. One that is damaged, as may be the reason for the restore, tells nothing. */
async function sequencesIn(file: string): Promise<[name: string, next: string][]> {
  const { default: Database } = await import('better-sqlite3');
  const database = new Database(file, { fileMustExist: true });
  try {
    return database
      .prepare<[string], [string, string]>('SELECT name, value FROM state WHERE name LIKE ?')
      .raw()
      .all(`${SEQUENCE_STATE}%`)
      .filter(([, next]) => WHOLE_NUMBER.test(next));
  } catch (error) {
    if (codeOf(error)?.startsWith('SQLITE_')) return [];
    throw error;
  } finally {
    database.close();
  }
}

/** The keys that were given out since a backup are still in their files, so no sequence goes back with it. */
export async function keepLaterSequences(replaced: string, restored: string): Promise<void> {
  for (const path of await lastingFiles(replaced)) {
    const later = databaseAt(path) === HISTORY ? await sequencesIn(join(replaced, path)) : [];
    if (later.length === 0) continue;
    const store = await openDatabase(pathInPrivate(restored, path), HISTORY);
    try {
      await new ProjectState(store).advance(Object.fromEntries(later));
    } finally {
      await store.destroy();
    }
  }
}
