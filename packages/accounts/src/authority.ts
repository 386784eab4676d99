import { LONGEST_PASSWORD, SHORTEST_PASSWORD } from '@rowloom/mapping';
import { betterAuth } from 'better-auth';
import { username } from 'better-auth/plugins/username';
import type { Database } from 'better-sqlite3';

const SESSION_SECONDS = 7 * 86_400;

export interface CookieSettings {
  readonly secret: string;
  /** A browser sends a cookie to every port of a host, so each project has a name of its own for it. */
  readonly prefix: string;
  readonly isSecure: boolean;
}

/**
 * Better Auth hashes passwords, and keeps sessions and their cookies. None of its routes is served, so that
 * every request meets Rowloom's own rules. It infers the type.
 */
export function authorityOn(database: Database, { secret, prefix, isSecure }: CookieSettings) {
  return betterAuth({
    database,
    secret,
    baseURL: 'http://localhost',
    telemetry: { enabled: false },
    logger: { disabled: true },
    emailAndPassword: {
      enabled: true,
      disableSignUp: true,
      minPasswordLength: SHORTEST_PASSWORD,
      maxPasswordLength: LONGEST_PASSWORD,
    },
    user: { additionalFields: { role: { type: 'string', required: true, input: false } } },
    session: { expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    advanced: {
      cookiePrefix: prefix,
      useSecureCookies: isSecure,
      defaultCookieAttributes: { sameSite: 'strict' },
    },
    plugins: [
      username({ minUsernameLength: 1, maxUsernameLength: 100, usernameValidator: () => true }),
    ],
  });
}

export type Authority = ReturnType<typeof authorityOn>;
