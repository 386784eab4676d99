import { createHash, randomBytes, randomUUID } from 'node:crypto';
import { FORBIDDEN, includesRole, type Role } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import type { Knex } from 'knex';
import { findUser, type Member } from './users.ts';

/** Lets a scanner of secrets know one. */
const PREFIX = 'rowloom_';
const DAY = 86_400_000;
const NOTE_USE_EVERY = 60_000;
const SHOWN = [
  'token.name',
  'user.name as user',
  'token.role',
  'token.createdAt',
  'expiresAt',
  'usedAt',
];

export interface NewToken {
  readonly user: string;
  readonly name: string;
  readonly role: Role;
  /** Without them, it holds until it is revoked. */
  readonly days?: number;
}

export interface ApiToken extends Omit<NewToken, 'days'> {
  readonly createdAt: string;
  readonly expiresAt: string | null;
  readonly usedAt: string | null;
}

function digestOf(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}

/** Secrets with which programs act for a user. Only their digests are kept. */
export class ApiTokens {
  readonly #store: Knex;

  constructor(store: Knex) {
    this.#store = store;
  }

  /** Returns the secret, which cannot be had again. */
  async add({ user, name, role, days }: NewToken): Promise<string> {
    const owner = await findUser(this.#store, user);
    if (!includesRole(owner.role, role)) {
      const message = `${user} has the role ${owner.role}, so a token of theirs cannot have the role ${role}.`;
      throw new RowloomError(FORBIDDEN, message);
    }
    const secret = PREFIX + randomBytes(32).toString('base64url');
    const added = await this.#store('token')
      .insert({
        id: randomUUID(),
        userId: owner.id,
        name,
        role,
        digest: digestOf(secret),
        createdAt: new Date().toISOString(),
        expiresAt: days && new Date(Date.now() + days * DAY).toISOString(),
      })
      .onConflict(['userId', 'name'])
      .ignore()
      .returning('id');
    if (added.length > 0) return secret;
    throw new RowloomError('name-taken', `${user} has a token ${name} already.`);
  }

  /** Of one user, or of all. */
  list(user?: string): Promise<ApiToken[]> {
    return this.#withOwners()
      .where(user === undefined ? {} : { 'user.name': user })
      .select(SHOWN)
      .orderBy(['user.name', 'token.name']);
  }

  async revoke(user: string, name: string): Promise<void> {
    const { id } = await findUser(this.#store, user);
    if ((await this.#store('token').where({ userId: id, name }).delete()) === 0)
      throw new RowloomError('not-found', `${user} has no token ${name}.`);
  }

  /** A token never does more than its owner may do now. */
  async bearerOf(secret: string, now: Date = new Date()): Promise<Member | undefined> {
    const digest = digestOf(secret);
    const token: (ApiToken & { readonly ownRole: Role }) | undefined = await this.#withOwners()
      .where({ digest })
      .first(...SHOWN, 'user.role as ownRole');
    const usedAt = now.toISOString();
    if (!token || (token.expiresAt !== null && token.expiresAt <= usedAt)) return undefined;
    if (token.usedAt === null || now.getTime() - Date.parse(token.usedAt) > NOTE_USE_EVERY)
      await this.#store('token').where({ digest }).update({ usedAt });
    const role = includesRole(token.ownRole, token.role) ? token.role : token.ownRole;
    return { name: token.user, role, token: token.name };
  }

  #withOwners(): Knex.QueryBuilder {
    return this.#store('token').join('user', 'user.id', 'token.userId');
  }
}
