import { randomUUID } from 'node:crypto';
import { type Role, WRONG_PASSWORD } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import type { Knex } from 'knex';
import type { Authority } from './authority.ts';

/** Somebody who has shown who they are. */
export interface Member {
  readonly name: string;
  readonly role: Role;
  /** The name of the API token that they showed, if they did not sign in. */
  readonly token?: string;
}

export interface User extends Pick<Member, 'name' | 'role'> {
  readonly createdAt: string;
}

export interface NewUser extends Pick<Member, 'name' | 'role'> {
  readonly password: string;
}

export interface UserRow extends User {
  readonly id: string;
}

export async function findUser(store: Knex, name: string): Promise<UserRow> {
  const user = await store<UserRow>('user').where({ name }).first();
  if (user) return user;
  throw new RowloomError('not-found', `There is no user ${name}.`);
}

/** Who may sign in. Names and passwords have been checked against their schemas. */
export class Users {
  readonly #store: Knex;
  readonly #authority: Authority;

  constructor(store: Knex, authority: Authority) {
    this.#store = store;
    this.#authority = authority;
  }

  list(): Promise<User[]> {
    return this.#store<UserRow>('user').select('name', 'role', 'createdAt').orderBy('name');
  }

  async has(name: string): Promise<boolean> {
    return (await this.#store('user').where({ name }).first()) !== undefined;
  }

  async hasAdministrator(): Promise<boolean> {
    return (await this.#administrators().first()) !== undefined;
  }

  async add({ name, role, password }: NewUser): Promise<void> {
    const { internalAdapter: records, password: hasher } = await this.#authority.$context;
    const hash = await hasher.hash(password);
    if (await this.has(name))
      throw new RowloomError('name-taken', `There is a user ${name} already.`);
    // The library wants an address, and nothing is ever sent to one.
    const email = `${randomUUID()}@rowloom.invalid`;
    const user = { name, username: name, email, emailVerified: false, role };
    const { id } = await records.createUser(user, { method: 'admin' });
    await records.linkAccount({
      providerId: 'credential',
      accountId: id,
      userId: id,
      password: hash,
    });
  }

  /** Ends the user's sessions. */
  async setPassword(name: string, password: string): Promise<void> {
    const { internalAdapter: records, password: hasher } = await this.#authority.$context;
    const { id } = await findUser(this.#store, name);
    await records.updatePassword(id, await hasher.hash(password));
    await records.deleteUserSessions(id);
  }

  async checkPassword(name: string, password: string): Promise<void> {
    const { internalAdapter: records, password: hasher } = await this.#authority.$context;
    const account = await records.findCredentialAccount((await findUser(this.#store, name)).id);
    if (account?.password && (await hasher.verify({ hash: account.password, password }))) return;
    throw new RowloomError(WRONG_PASSWORD, 'The present password is wrong.');
  }

  async setRole(name: string, role: Role): Promise<void> {
    const isKept = role === 'administrator';
    await this.#change(name, isKept, (user) => user.update({ role }));
  }

  /** Their sessions and tokens go too. */
  async remove(name: string): Promise<void> {
    await this.#change(name, false, (user) => user.delete());
  }

  /** One statement tests and changes, so that two administrators cannot remove each other. */
  async #change(
    name: string,
    isKept: boolean,
    change: (user: Knex.QueryBuilder) => Promise<number>,
  ): Promise<void> {
    const { id } = await findUser(this.#store, name);
    const user = this.#store('user').where({ id });
    if (!isKept)
      user.where((one) =>
        one
          .whereNot({ role: 'administrator' })
          .orWhereExists(this.#administrators().whereNot({ id })),
      );
    if ((await change(user)) > 0) return;
    const message = `${name} is the only administrator. Make somebody else one first.`;
    throw new RowloomError('last-administrator', message);
  }

  #administrators(): Knex.QueryBuilder {
    return this.#store('user').where({ role: 'administrator' });
  }
}
