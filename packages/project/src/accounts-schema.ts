import type { Knex } from 'knex';
import type { DatabaseKind } from './database.ts';

function stamped(table: Knex.CreateTableBuilder): void {
  table.text('id').primary();
  table.date('createdAt').notNullable();
  table.date('updatedAt').notNullable();
}

function ofUser(table: Knex.CreateTableBuilder): void {
  table.text('userId').notNullable().references('user.id').onDelete('cascade').index();
}

/** All tables but `token` are as Better Auth wants them, which a test holds them to. */
export const ACCOUNTS: DatabaseKind = {
  file: 'accounts.db',
  title: 'list of accounts',
  migrations: [
    (schema) =>
      schema
        .createTable('user', (table) => {
          stamped(table);
          table.text('name').notNullable();
          table.text('email').notNullable().unique();
          table.integer('emailVerified').notNullable();
          table.text('image');
          table.text('username').unique();
          table.text('displayUsername');
          table.text('role').notNullable();
        })
        .createTable('session', (table) => {
          stamped(table);
          ofUser(table);
          table.date('expiresAt').notNullable();
          table.text('token').notNullable().unique();
          table.text('ipAddress');
          table.text('userAgent');
        })
        .createTable('account', (table) => {
          stamped(table);
          ofUser(table);
          table.text('accountId').notNullable();
          table.text('providerId').notNullable();
          for (const name of ['password', 'accessToken', 'refreshToken', 'idToken', 'scope'])
            table.text(name);
          table.date('accessTokenExpiresAt');
          table.date('refreshTokenExpiresAt');
        })
        .createTable('verification', (table) => {
          stamped(table);
          table.text('identifier').notNullable().index();
          table.text('value').notNullable();
          table.date('expiresAt').notNullable();
        })
        .createTable('token', (table) => {
          table.text('id').primary();
          ofUser(table);
          table.text('name').notNullable();
          table.text('role').notNullable();
          table.text('digest').notNullable().unique();
          table.text('createdAt').notNullable();
          table.text('expiresAt');
          table.text('usedAt');
          table.unique(['userId', 'name']);
        }),
  ],
};
