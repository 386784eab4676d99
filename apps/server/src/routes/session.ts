import {
  AUDITED,
  FORBIDDEN,
  passwordSchema,
  userNameSchema,
  WRONG_PASSWORD,
} from '@rowloom/mapping';
import { codeOf, RowloomError } from '@rowloom/values';
import type { Request, Response } from 'express';
import { z } from 'zod';
import { isSameSecret } from '../access/authentication.ts';
import { readJson } from '../request-body.ts';
import { record, type Services, signInOf } from '../services.ts';
import type { OpenRoute, Route, RuledRoute } from './route.ts';

const MOST_KILOBYTES = 4;

const credentials = z.object({ name: userNameSchema, password: z.string() });
const firstUser = credentials.extend({ password: passwordSchema, code: z.string() });
const change = z.object({ present: z.string(), password: passwordSchema });

async function admit(
  { name, password }: z.infer<typeof credentials>,
  { ip = '' }: Request,
  response: Response,
  services: Services,
): Promise<void> {
  const { accounts, attempts } = signInOf(services);
  const event = { via: 'designer', action: 'signed in as', detail: `from ${ip}` } as const;
  try {
    const cookies = await attempts.make(name, ip, () => accounts.signIn(name, password));
    await record(services, { ...event, user: name, subject: `user ${name}` });
    response.set('set-cookie', cookies).sendStatus(204);
  } catch (error) {
    if (codeOf(error) !== WRONG_PASSWORD) throw error;
    // A name that nobody has may be a password in the wrong field.
    const subject = (await accounts.users.has(name)) ? `user ${name}` : 'an unknown user';
    await record(services, { ...event, user: 'somebody', subject, isRefused: true });
    throw error;
  }
}

const begin: OpenRoute = {
  method: 'post',
  path: '/session',
  rule: 'anyone',
  async handle(request, response, services) {
    const given = credentials.parse(await readJson(request, MOST_KILOBYTES));
    await admit(given, request, response, services);
  },
};

const setUp: OpenRoute = {
  method: 'post',
  path: '/session/first',
  rule: 'anyone',
  async handle(request, response, services) {
    const { code, ...user } = firstUser.parse(await readJson(request, MOST_KILOBYTES));
    const signIn = signInOf(services);
    const { accounts, setUpCode } = signIn;
    if (await accounts.users.hasAdministrator())
      throw new RowloomError(FORBIDDEN, 'This server has its administrator. Sign in.');
    if (signIn.isSettingUp || !isSameSecret(code, setUpCode))
      throw new RowloomError(FORBIDDEN, 'Open the address that "rowloom start" printed last.');
    signIn.isSettingUp = true;
    await accounts.users.add({ ...user, role: 'administrator' }).finally(() => {
      signIn.isSettingUp = false;
    });
    const event = AUDITED.created({ kind: 'user', name: user.name, role: 'administrator' });
    await record(services, { user: user.name, via: 'designer', ...event });
    await admit(user, request, response, services);
  },
};

const changePassword: RuledRoute = {
  method: 'put',
  path: '/session/password',
  rule: {
    role: 'viewer',
    needsSession: true,
    audit: () => ({ action: 'changed', subject: 'their own password' }),
  },
  async handle(request, response, context) {
    const { present, password } = change.parse(await readJson(request, MOST_KILOBYTES));
    const { accounts, attempts } = signInOf(context);
    const { name } = context.caller;
    await attempts.make(name, request.ip ?? '', () => accounts.users.checkPassword(name, present));
    await accounts.users.setPassword(name, password);
    response.set('set-cookie', await accounts.signIn(name, password)).sendStatus(204);
  },
};

const end: RuledRoute = {
  method: 'delete',
  path: '/session',
  rule: { role: 'viewer', needsSession: true },
  async handle(request, response, context) {
    const cookies = await signInOf(context).accounts.signOut(request.headers.cookie ?? '');
    response.set('set-cookie', cookies).sendStatus(204);
  },
};

export const SESSION_ROUTES: readonly Route[] = [begin, setUp, changePassword, end];
