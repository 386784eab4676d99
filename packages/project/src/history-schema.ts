import { type DatabaseKind, failureOf } from './database.ts';

const MIGRATIONS: DatabaseKind['migrations'] = [
  (schema) =>
    schema
      .createTable('runs', (table) => {
        table.increments('position');
        table.text('id').notNullable().unique();
        table.text('workflow').index();
        table.text('status').notNullable().index();
        table.integer('pid').notNullable();
        table.integer('heartbeat').notNullable();
        table.boolean('cancel').notNullable().defaultTo(false);
        table.text('summary').notNullable();
      })
      .createTable('tasks', (table) => {
        table.integer('position').notNullable();
        table.text('name').notNullable();
        table.integer('rank').notNullable();
        table.text('mapping');
        table.text('report').notNullable();
        table.primary(['position', 'name']);
        table.index(['mapping', 'position']);
      })
      .createTable('state_log', (table) => {
        table.increments('position');
        table.text('name').notNullable().index();
        table.text('entry').notNullable();
      })
      .createTable('state', (table) => {
        table.text('name').primary();
        table.text('value').notNullable();
      }),
  (schema) =>
    schema.alterTable('runs', (table) => {
      table.text('request_key').unique();
      table.index('heartbeat');
    }),
];

/** Its version is also that of the plans, the rejects and the undo data beside it. */
export const HISTORY: DatabaseKind = {
  file: 'history.db',
  title: 'run history',
  migrations: MIGRATIONS,
};

export const fail: (error: unknown) => never = failureOf(HISTORY);
