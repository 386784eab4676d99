import {
  freePort,
  HAS_OPENSSL,
  launch,
  MARIADB,
  POSTGRES,
  SERVER_PASSWORD,
} from '@rowloom/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Site } from '../site.ts';

/** What the command says of an address. Undefined if that works. */
async function failureOf(site, url, env) {
  site.connect('tried', url);
  const args = ['connection', 'test', 'tried', '--json'];
  const { status, stdout } = await launch(site.root, args, env).finished;
  expect(stdout).not.toContain(SERVER_PASSWORD);
  return status === 0 ? undefined : JSON.parse(stdout).error;
}

for (const kind of [POSTGRES, MARIADB]) {
  describe.skipIf(!kind.available)(`the test of a connection to ${kind.name}`, () => {
    async function opened() {
      const [site, database] = [await Site.open(), await kind.open()];
      onTestFinished(() => database.close());
      return (parts, env) => failureOf(site, Object.assign(new URL(database.url), parts).href, env);
    }

    test('names a wrong password and a wrong database', async () => {
      const failure = await opened();
      expect(await failure({ password: 'wrong' })).toContain(
        'refused the password of user rowloom',
      );
      expect(await failure({ pathname: 'nowhere' })).toContain('has no database nowhere');
    });

    test.skipIf(!HAS_OPENSSL)('verifies the authority and the name of a certificate', async () => {
      const failure = await opened();
      const trusting = { NODE_EXTRA_CA_CERTS: process.env.ROWLOOM_TEST_AUTHORITY };
      const named = { hostname: 'localhost', search: 'sslmode=verify-full' };
      expect(await failure(named)).toMatch(/self.signed certificate.*TLS setting/);
      expect(await failure(named, trusting)).toBeUndefined();
      expect(await failure({ ...named, hostname: '127.0.0.1' }, trusting)).toMatch(
        /does not match certificate.*TLS setting/,
      );
      expect(await failure({ search: 'sslmode=require' })).toBeUndefined();
    });
  });
}

test.each(['postgres', 'mysql', 'mssql', 'oracle'])(
  'the test of a %s connection says that nothing answers',
  async (scheme) => {
    const address = `127.0.0.1:${await freePort()}`;
    expect(await failureOf(await Site.open(), `${scheme}://u:p@${address}/dwh`)).toContain(
      `nothing answers at ${address}`,
    );
  },
);
