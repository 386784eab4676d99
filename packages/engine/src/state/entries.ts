import { DATABASE_MISSING, readState, writeState } from '@rowloom/connectors';
import {
  type Home,
  type Receipt,
  refuseNewer,
  type SavedEntry,
  savedEntrySchema,
} from '@rowloom/mapping';
import { codeOf, groupBy, RowloomError } from '@rowloom/values';
import type { Environment } from '../environment.ts';
import type { Readers } from '../readers.ts';
import type { Writers } from '../writers.ts';

export type Entries = ReadonlyMap<string, SavedEntry>;

export function distinctHomes(homes: readonly Home[]): Home[] {
  const alike = groupBy(homes, ({ connection, schema }) => JSON.stringify([connection, schema]));
  return [...alike.values()].map(([{ connection, schema }]) => ({ connection, schema }));
}

function parsed(name: string, text: string): SavedEntry {
  refuseNewer(text, `The saved state ${name}`);
  try {
    return savedEntrySchema.parse(JSON.parse(text));
  } catch {
    const message = `The saved state ${name} is damaged. Delete its row from rowloom_state, and the load starts afresh.`;
    throw new RowloomError('damaged-state', message);
  }
}

/** Reads saved values from some state tables and from the project. Of two with one name, the later counts. */
export async function readEntries(
  names: readonly string[],
  homes: readonly Home[],
  { savedState = {} }: Pick<Environment, 'savedState'>,
  access: { readonly readers: Readers; readonly writers?: Writers },
): Promise<Entries> {
  const texts = Object.entries(savedState).filter(([name]) => names.includes(name));
  for (const home of distinctHomes(homes)) {
    const locked = access.writers?.sessionOf(home.connection);
    const reading = locked
      ? readState(locked, home, names)
      : access.readers.with(home.connection, (reader) => readState(reader, home, names));
    const found = await reading.catch((error) => {
      if (codeOf(error) === DATABASE_MISSING) return [];
      throw error;
    });
    texts.push(...found);
  }
  const entries = texts.map(([name, text]) => [name, parsed(name, text)] as const);
  return new Map(entries.sort(([, a], [, b]) => a.serial - b.serial));
}

/** For each home of a receipt, whether it has the mark. */
export async function markedHomes(
  { name, mark, homes }: Receipt,
  access: Parameters<typeof readEntries>[3],
): Promise<boolean[]> {
  const found: boolean[] = [];
  for (const home of homes) {
    const entries = await readEntries([name], [home], {}, access);
    found.push(entries.get(name)?.marks?.includes(mark) === true);
  }
  return found;
}

/** Writes values within the transaction of a home. Returns those that it cannot keep, for the project to save. */
export async function writeEntries(
  entries: Entries,
  home: Home | undefined,
  writers: Writers,
): Promise<Record<string, string>> {
  const texts = new Map([...entries].map(([name, entry]) => [name, JSON.stringify(entry)]));
  const session = home && writers.sessionOf(home.connection);
  return session && (await writeState(session, home, texts)) ? {} : Object.fromEntries(texts);
}

export function successorOf(
  before: SavedEntry | undefined,
  entry: Omit<SavedEntry, 'serial'>,
): SavedEntry {
  return { ...entry, serial: (before?.serial ?? 0) + 1 };
}
