import { Project } from '@rowloom/project';
import { PASSWORD, temporaryFolder } from '@rowloom/testing';
import { getMigrations } from 'better-auth/db/migration';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { Accounts } from '../src/index.ts';

const accounts = await Accounts.open(Project.create(temporaryFolder()));

afterAll(() => accounts.close());

test('the migrations give the sign-in library all that it wants', async () => {
  const { toBeCreated, toBeAdded } = await getMigrations(accounts.authority.options);
  expect([...toBeCreated, ...toBeAdded]).toEqual([]);
});

test('a token ends with its days, and with its user', async () => {
  await accounts.users.add({ name: 'robot', role: 'operator', password: PASSWORD });
  const secret = await accounts.tokens.add({
    user: 'robot',
    name: 'cron',
    role: 'viewer',
    days: 2,
  });
  const after = (days) =>
    accounts.tokens.bearerOf(secret, new Date(Date.now() + days * 86_400_000));
  expect([await after(1), await after(2)]).toEqual([
    { name: 'robot', role: 'viewer', token: 'cron' },
    undefined,
  ]);
  await accounts.users.remove('robot');
  await accounts.users.add({ name: 'robot', role: 'operator', password: PASSWORD });
  expect(await after(0)).toBeUndefined();
});

test('two administrators cannot remove each other', async () => {
  for (const name of ['one', 'two'])
    await accounts.users.add({ name, role: 'administrator', password: PASSWORD });
  const outcomes = await Promise.allSettled(
    ['one', 'two'].map((name) => accounts.users.remove(name)),
  );
  expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
});

test('a session ends after seven days', async () => {
  await accounts.users.add({ name: 'reader', role: 'viewer', password: PASSWORD });
  const [cookie] = (await accounts.signIn('reader', PASSWORD))[0].split(';');
  const start = Date.now();
  onTestFinished(() => vi.useRealTimers());
  const after = (days) => {
    vi.setSystemTime(start + days * 86_400_000);
    return accounts.signedIn(cookie);
  };
  expect([await after(6.9), await after(7.1)]).toEqual([
    { name: 'reader', role: 'viewer' },
    undefined,
  ]);
});
