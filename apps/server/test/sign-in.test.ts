import { join } from 'node:path';
import {
  launch,
  PASSWORD,
  rowloom,
  serveProject,
  temporaryFolder,
  Visitor,
} from '@rowloom/testing';
import { afterAll, describe, expect, test } from 'vitest';
import { isLoopback } from '../src/listening.ts';

const project = temporaryFolder();
await rowloom(project, 'init');
const PUBLIC = 'https://rowloom.example';

const statusOf = async (visitor) => (await visitor.post('project.overview')).status;

test.each([
  ['127.0.0.1', true],
  ['127.8.0.1', true],
  ['::1', true],
  ['localhost', true],
  ['0.0.0.0', false],
  ['::', false],
  ['10.0.0.1', false],
  ['127.0.0.1.example', false],
])('%s is loopback: %s', (host, expected) => expect(isLoopback(host)).toBe(expected));

test("beyond loopback, the token of one's own machine opens nothing", async () => {
  const own = await serveProject(project);
  const authorization = `Bearer ${new URL(own.address).searchParams.get('token')}`;
  expect(await statusOf(new Visitor(new URL(own.address).port, { authorization }))).toBe(200);
  await own.stop();
  const open = await serveProject(project, 0, '--host', '0.0.0.0');
  await open.printed(/Passwords cross the network unencrypted/);
  expect(await statusOf(new Visitor(new URL(open.address).port, { authorization }))).toBe(401);
  await open.stop();
});

describe('behind a TLS proxy', async () => {
  const project = join(temporaryFolder(), 'team');
  await rowloom(project, 'init');
  const server = await serveProject(project, 0, '--url', PUBLIC);
  afterAll(() => server.stop());
  const { port } = JSON.parse(await server.printed(/^.*"listening".*$/m));
  const from = (address) => new Visitor(port, { origin: PUBLIC, 'x-forwarded-for': address });
  const admin = from('192.0.2.1');
  const asUser = async (name, role) => {
    await admin.call('users.add', { name, role, password: PASSWORD });
    const user = from('192.0.2.2');
    await user.signIn(name);
    return user;
  };

  test('only who has the printed code makes the first administrator, and only once', async () => {
    const code = new URL(server.address).searchParams.get('setup');
    const first = (given) =>
      admin.send('POST', '/session/first', { name: 'Admin', password: PASSWORD, code, ...given });
    expect(server.address).toMatch(/^https:\/\/rowloom\.example\/\?setup=/);
    expect((await admin.post('project.overview')).body.error.data.diagnostic.code).toBe(
      'no-administrator',
    );
    expect((await first({ code: 'guess' })).status).toBe(403);
    expect((await first({ password: 'short' })).body.error).toBe(
      'password: A password has at least 12 characters.',
    );
    const answers = await Promise.all([first(), first()]);
    expect(answers.map(({ status }) => status).sort()).toEqual([204, 403]);
    expect(answers.find(({ status }) => status === 204).headers['set-cookie'][0]).toMatch(
      /^__Secure-rowloom-.*HttpOnly; Secure; SameSite=Strict/,
    );
    expect((await first({ name: 'second' })).status).toBe(403);
    expect((await admin.call('project.overview')).me).toEqual({
      name: 'admin',
      role: 'administrator',
      hasSignIn: true,
    });
  });

  test('pages have a strict policy, and other sites are refused', async () => {
    const { headers } = await admin.send('GET', '/mappings/any');
    expect(headers['content-security-policy']).toMatch(
      /^default-src 'self';script-src 'self';.*frame-ancestors 'none'/,
    );
    expect(headers).toMatchObject({
      'strict-transport-security': 'max-age=31536000',
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-store',
    });
    for (const origin of ['http://rowloom.example', 'https://rowloom.example:444', 'null'])
      expect((await admin.post('project.overview', undefined, { origin })).status).toBe(403);
  });

  test('five wrong passwords shut out that address, and not the user', async () => {
    await asUser('guessed', 'viewer');
    const guesser = from('192.0.2.66');
    const tries = await Promise.all(
      Array.from({ length: 8 }, () => guesser.signIn('guessed', 'wrong')),
    );
    expect(tries.map(({ status }) => status).sort()).toEqual([
      401, 401, 401, 401, 401, 429, 429, 429,
    ]);
    expect((await guesser.signIn('guessed')).body.error).toBe(
      'Too many wrong passwords. Try again in 15 minutes.',
    );
    expect((await from('192.0.2.67').signIn('GUESSED')).status).toBe(204);
    expect((await guesser.signIn('nobody')).text).toBe(
      tries.find(({ status }) => status === 401).text,
    );
    const refused = await admin.call('audit.list', { search: 'refused 192.0.2.66', limit: 5 });
    expect(refused.map(({ subject, times }) => `${subject} ${times}`)).toEqual([
      'an unknown user 1',
      'user guessed 5',
    ]);
  });

  test('a new password, signing out and removal end a session at once', async () => {
    const user = await asUser('leaver', 'viewer');
    const other = from('192.0.2.3');
    await other.signIn('leaver');
    const change = (present) =>
      user.send('PUT', '/session/password', { present, password: `${PASSWORD}!` });
    expect((await change('wrong')).body.error).toBe('The present password is wrong.');
    await change(PASSWORD);
    expect([await statusOf(user), await statusOf(other)]).toEqual([200, 401]);
    const copied = new Visitor(port, { ...user.headers });
    await user.send('DELETE', '/session');
    expect(await statusOf(copied)).toBe(401);
    await user.signIn('leaver', `${PASSWORD}!`);
    expect(await statusOf(user)).toBe(200);
    await admin.call('users.remove', { name: 'leaver' });
    expect(await statusOf(user)).toBe(401);
  });

  test('the last administrator stays', async () => {
    const message = 'admin is the only administrator. Make somebody else one first.';
    await expect(admin.call('users.remove', { name: 'admin' })).rejects.toThrow(message);
    await expect(admin.call('users.setRole', { name: 'admin', role: 'viewer' })).rejects.toThrow(
      message,
    );
  });

  test('a token does no more than its role and its owner allow, until it is revoked', async () => {
    const owner = await asUser('owner', 'designer');
    await expect(owner.call('tokens.add', { name: 'big', role: 'administrator' })).rejects.toThrow(
      'cannot have the role',
    );
    const secret = await owner.call('tokens.add', { name: 'cron', role: 'operator' });
    const program = new Visitor(port, { authorization: `Bearer ${secret}` });
    const role = async () => (await program.call('project.overview')).me.role;
    expect(await role()).toBe('operator');
    await expect(program.call('tokens.add', { name: 'heir', role: 'viewer' })).rejects.toThrow(
      'An API token cannot do this.',
    );
    await admin.call('users.setRole', { name: 'owner', role: 'viewer' });
    expect(await role()).toBe('viewer');
    await admin.call('tokens.add', { name: 'own', role: 'viewer' });
    expect(await owner.call('tokens.list')).toMatchObject([
      { name: 'cron', usedAt: expect.any(String) },
    ]);
    await expect(owner.call('tokens.revoke', { user: 'admin', name: 'own' })).rejects.toThrow(
      'Only an administrator',
    );
    await admin.call('tokens.revoke', { user: 'owner', name: 'cron' });
    expect(await statusOf(program)).toBe(401);
  });

  test('the command line adds a user and a token while the server runs', async () => {
    const adding = launch(project, ['user', 'add', 'robot', '--role', 'operator']);
    adding.child.stdin.end(`${PASSWORD}\n`);
    expect((await adding.finished).stdout).toBe('Added robot as an operator.\n');
    expect((await from('192.0.2.4').signIn('robot')).status).toBe(204);
    const { stdout } = await rowloom(project, 'token', 'add', 'robot', 'nightly');
    expect(await statusOf(new Visitor(port, { authorization: `Bearer ${stdout.trim()}` }))).toBe(
      200,
    );
  });

  test('the log is JSON, with users and addresses and no secret', async () => {
    await server.stop();
    const { stderr } = await server.finished;
    const lines = stderr.trim().split('\n').map(JSON.parse);
    expect(lines).toContainEqual(
      expect.objectContaining({
        level: 'info',
        route: '/api/users.add',
        status: 200,
        user: 'admin',
        ip: '192.0.2.1',
      }),
    );
    expect(lines.at(-1).msg).toBe('stopped');
    expect(stderr).not.toMatch(/correct horse|rowloom_|session_token/);
  });
});
