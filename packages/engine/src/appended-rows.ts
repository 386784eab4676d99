import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Receipt, TaskReport } from '@rowloom/mapping';
import { codeOf, RowloomError } from '@rowloom/values';
import type { Environment } from './environment.ts';
import { publish, readManifest } from './manifest.ts';
import type { Readers } from './readers.ts';
import { markedHomes } from './state/entries.ts';
import type { Writers } from './writers.ts';

export interface AppendRequest {
  readonly scratch: string;
  readonly force?: boolean;
  /** Where a load notes that it is appending to files, until its databases have committed too. */
  readonly appendingFolder?: string;
  /** The user has asked to do again a load that may have committed in part. */
  readonly isRepeat?: boolean;
}

interface Appending {
  readonly files: readonly string[];
  readonly receipt?: Receipt;
}

/** Files commit first and keep no receipt. If no database followed, the same rows would be appended again. */
export async function refuseAppendingAgain(
  {
    appendingFolder: folder,
    force,
    isRepeat,
    connections,
  }: AppendRequest & Pick<Environment, 'connections'>,
  access: { readonly readers: Readers; readonly writers?: Writers },
): Promise<void> {
  if (force || isRepeat || folder === undefined || !existsSync(folder)) return;
  const { files, receipt } = readManifest<Appending>(folder, `The note in ${folder}`);
  if (receipt) {
    const homes = receipt.homes.filter(({ connection }) =>
      access.writers ? access.writers.sessionOf(connection) : connections[connection],
    );
    if ((await markedHomes({ ...receipt, homes }, access)).includes(true)) return;
  }
  throw new RowloomError(
    'guard',
    `An earlier run stopped while it committed, and may have appended to ${files.join(', ')} rows that this one would append again. Take them out if they are there, and then run with --force or Run anyway.`,
  );
}

/** Leaves a note for `refuseAppendingAgain` if the commit is cut short. */
export async function notingAppends(
  { appendingFolder: folder, scratch }: AppendRequest,
  { tables, receipt }: Pick<TaskReport, 'tables' | 'receipt'>,
  commit: () => Promise<void>,
): Promise<void> {
  if (folder === undefined) return commit();
  const files = tables.flatMap((one) => (one.isAppended && one.inserted > 0 ? one.table : []));
  const forget = (): void => rmSync(folder, { recursive: true, force: true });
  if (files.length > 0) publish(join(scratch, 'appending'), folder, { files, receipt });
  try {
    await commit();
  } catch (error) {
    // This is found before any file takes its place.
    if (codeOf(error) === 'file-changed') forget();
    throw error;
  }
  forget();
}
