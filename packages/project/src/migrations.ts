import { RowloomError } from '@rowloom/values';
import type { Knex } from 'knex';

/** Steps are only ever added. The store's `user_version` counts those that it has had. */
const MIGRATIONS: readonly ((schema: Knex.SchemaBuilder) => Knex.SchemaBuilder)[] = [
  (schema) =>
    schema
      .createTable('runs', (table) => {
        table.increments('position');
        table.text('id').notNullable().unique();
        table.text('workflow').index();
        table.integer('pid').notNullable();
        table.text('report').notNullable();
      })
      .createTable('run_mappings', (table) => {
        table.text('mapping').notNullable();
        table.integer('position').notNullable();
        table.primary(['mapping', 'position']);
      })
      .createTable('state', (table) => {
        table.text('name').primary();
        table.text('value').notNullable();
      }),
];

async function versionOf(store: Knex): Promise<number> {
  const [{ user_version: version }] = await store.raw('PRAGMA user_version');
  return version;
}

/** knex's own migrator fails a process that finds another one migrating. Here it waits. */
export async function migrate(store: Knex): Promise<void> {
  if ((await versionOf(store)) === MIGRATIONS.length) return;
  await store.raw('BEGIN IMMEDIATE');
  const version = await versionOf(store);
  if (version > MIGRATIONS.length) {
    throw new RowloomError(
      'newer-format',
      'The run history was written by a newer Rowloom. Upgrade to open it.',
    );
  }
  for (const step of MIGRATIONS.slice(version)) await step(store.schema);
  await store.raw(`PRAGMA user_version = ${MIGRATIONS.length}`);
  await store.raw('COMMIT');
}
