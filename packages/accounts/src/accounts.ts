import { WRONG_PASSWORD } from '@rowloom/mapping';
import { ACCOUNTS, openDatabase, type Project } from '@rowloom/project';
import { RowloomError } from '@rowloom/values';
import { isAPIError } from 'better-auth/api';
import type { Database, Statement } from 'better-sqlite3';
import type { Knex } from 'knex';
import { LRUCache } from 'lru-cache';
import { ApiTokens } from './api-tokens.ts';
import { type Authority, authorityOn } from './authority.ts';
import { type Member, Users } from './users.ts';

/** The people of a project, and how they show who they are. */
export class Accounts {
  readonly users: Users;
  readonly tokens: ApiTokens;
  readonly authority: Authority;
  readonly #store: Knex;
  /** By the cookies whose signatures the library has checked, which takes longer than most requests do. */
  readonly #sessions = new LRUCache<string, string>({ max: 1000 });
  readonly #holder: Statement<[string, string], Member>;

  private constructor(store: Knex, connection: Database, authority: Authority) {
    this.#holder = connection.prepare(
      'SELECT name, role FROM session JOIN user ON user.id = userId WHERE token = ? AND expiresAt > ?',
    );
    this.#store = store;
    this.authority = authority;
    this.users = new Users(store, authority);
    this.tokens = new ApiTokens(store);
  }

  /** @param isSecure whether browsers reach the server by https */
  static async open(project: Project, isSecure = false): Promise<Accounts> {
    const store = await openDatabase(project.commonPath(ACCOUNTS.file), ACCOUNTS);
    // With a connection of its own, the library could block the thread on a lock that knex holds.
    const connection = await store.client.acquireConnection();
    await store.client.releaseConnection(connection);
    const secret = project.privateKey('session.key').toString('base64url');
    const prefix = `rowloom-${project.id}`;
    return new Accounts(store, connection, authorityOn(connection, { secret, prefix, isSecure }));
  }

  /** Returns the cookies to set. */
  async signIn(username: string, password: string): Promise<string[]> {
    await this.#store('session').where('expiresAt', '<', new Date().toISOString()).delete();
    try {
      const body = { username, password };
      const { headers } = await this.authority.api.signInUsername({ body, returnHeaders: true });
      return headers.getSetCookie();
    } catch (error) {
      if (!isAPIError(error) || error.statusCode >= 500) throw error;
      throw new RowloomError(WRONG_PASSWORD, 'The name or the password is wrong.');
    }
  }

  /** Returns the cookies to set. */
  async signOut(cookie: string): Promise<string[]> {
    const { headers } = await this.authority.api.signOut({
      headers: new Headers({ cookie }),
      returnHeaders: true,
    });
    return headers.getSetCookie();
  }

  /** The session is read each time, so that a change of role or a removal holds at once. */
  async signedIn(cookie: string): Promise<Member | undefined> {
    const token = this.#sessions.get(cookie) ?? (await this.#sessionIn(cookie));
    return token === undefined ? undefined : this.#holder.get(token, new Date().toISOString());
  }

  async #sessionIn(cookie: string): Promise<string | undefined> {
    const found = await this.authority.api.getSession({ headers: new Headers({ cookie }) });
    if (found) this.#sessions.set(cookie, found.session.token);
    return found?.session.token;
  }

  close(): Promise<void> {
    return this.#store.destroy();
  }
}
