import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { Accounts, Member } from '@rowloom/accounts';
import { NO_ADMINISTRATOR, SIGNED_OUT } from '@rowloom/mapping';
import { localUser } from '@rowloom/runtime';
import { RowloomError } from '@rowloom/values';
import type { Request } from 'express';
import { Attempts } from './attempts.ts';

/** What a server with accounts has. */
export interface SignIn {
  readonly accounts: Accounts;
  readonly attempts: Attempts;
  /** Lets whoever started the server make its first administrator. */
  readonly setUpCode: string;
  isSettingUp?: boolean;
}

/** How a server tells who is asking. */
export interface Authentication {
  /** It has one of these two. */
  readonly token?: string;
  readonly signIn?: SignIn;
  /** Fails if the request is from nobody whom it knows. */
  identify(request: Request): Promise<Member>;
}

export function isSameSecret(given: string, secret: string): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return timingSafeEqual(digest(given), digest(secret));
}

function bearerOf({ headers }: Request): string | undefined {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
}

/** For one person on their own machine. The token travels in a header, as a cookie would go to every other port too. */
export function byToken(token: string): Authentication {
  const owner: Member = { name: localUser(), role: 'administrator' };
  return {
    token,
    async identify(request) {
      if (isSameSecret(bearerOf(request) ?? '', token)) return owner;
      const message = 'Open the full address that "rowloom start" printed, with its token.';
      throw new RowloomError('no-token', message);
    },
  };
}

export function bySignIn(accounts: Accounts): Authentication {
  return {
    signIn: {
      accounts,
      attempts: new Attempts(),
      setUpCode: randomBytes(24).toString('base64url'),
    },
    async identify(request) {
      const secret = bearerOf(request);
      const member = await (secret
        ? accounts.tokens.bearerOf(secret)
        : accounts.signedIn(request.headers.cookie ?? ''));
      if (member) return member;
      if (secret)
        throw new RowloomError(SIGNED_OUT, 'This API token is wrong, revoked or expired.');
      if (await accounts.users.hasAdministrator())
        throw new RowloomError(SIGNED_OUT, 'Sign in, or send an API token.');
      const message = 'Nobody can sign in yet. Open the address that "rowloom start" printed.';
      throw new RowloomError(NO_ADMINISTRATOR, message);
    },
  };
}
