import { messageOf, RowloomError } from '@rowloom/values';
import type { Knex } from 'knex';

/** One of the SQLite files of the private folder. */
export interface DatabaseKind {
  readonly file: string;
  /** What messages call it, such as `run history`. */
  readonly title: string;
  /** Steps are only ever added. The file's `user_version` counts those that it has had. */
  readonly migrations: readonly ((schema: Knex.SchemaBuilder) => Knex.SchemaBuilder)[];
}

export function failureOf({ file, title }: DatabaseKind): (error: unknown) => never {
  return (error) => {
    if (error instanceof RowloomError) throw error;
    // knex puts the statement before the database's words.
    const cause = messageOf(error).replace(/^.* - /s, '');
    throw new RowloomError('history', `The ${title} in .rowloom/${file} cannot be used: ${cause}.`);
  };
}

async function versionOf(store: Knex, { title, file, migrations }: DatabaseKind): Promise<number> {
  const [{ user_version: version }] = await store.raw('PRAGMA user_version');
  if (version <= migrations.length) return version;
  const message = `The ${title} in .rowloom/${file} was written by a newer Rowloom. Upgrade to open it.`;
  throw new RowloomError('newer-format', message);
}

/** knex's own migrator fails a process that finds another one migrating. Here it waits. */
async function migrate(store: Knex, kind: DatabaseKind): Promise<void> {
  const { migrations } = kind;
  if ((await versionOf(store, kind)) === migrations.length) return;
  await store.raw('PRAGMA journal_mode = WAL');
  await store.raw('BEGIN IMMEDIATE');
  for (const step of migrations.slice(await versionOf(store, kind))) await step(store.schema);
  await store.raw(`PRAGMA user_version = ${migrations.length}`);
  await store.raw('COMMIT');
}

/** Makes the file, or brings it up to date. It has one connection. */
export async function openDatabase(filename: string, kind: DatabaseKind): Promise<Knex> {
  // Loaded here, so that commands that only read files do not pay for it.
  const { default: knex } = await import('knex');
  const store = knex({
    client: 'better-sqlite3',
    connection: { filename },
    useNullAsDefault: true,
    pool: { min: 1, max: 1 },
    log: { warn() {}, error() {} },
  });
  try {
    await migrate(store, kind);
  } catch (error) {
    await store.destroy();
    failureOf(kind)(error);
  }
  return store;
}
