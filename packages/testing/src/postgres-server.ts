import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { postgresProgram } from './programs.ts';

export const POSTGRES_USER = 'rowloom';
export const POSTGRES_PASSWORD = 'pa55 w/rd#';
/** PostgreSQL will not run as root. This is the conventional id of the user `nobody`. */
const NOBODY = 65534;

export interface PostgresServer {
  readonly port: number;
  stop(): void;
}

/** A port on loopback that nothing listens on. */
export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const address = server.address();
  await once(server.close(), 'close');
  return typeof address === 'object' && address ? address.port : 0;
}

/** Starts a throwaway server on loopback, which wants a password. */
export async function startPostgres(
  settings: Readonly<Record<string, string>>,
): Promise<PostgresServer> {
  const folder = mkdtempSync(join(tmpdir(), 'rowloom-postgres-'));
  const owner = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (owner) chownSync(folder, owner.uid, owner.gid);
  const run = (program: string, ...args: string[]): void => {
    execFileSync(postgresProgram(program) ?? program, ['-D', 'data', ...args], {
      ...owner,
      cwd: folder,
      stdio: 'pipe',
    });
  };
  writeFileSync(join(folder, 'password'), POSTGRES_PASSWORD);
  run(
    'initdb',
    '-U',
    POSTGRES_USER,
    '--pwfile=password',
    '--auth=scram-sha-256',
    '-E',
    'UTF8',
    '--no-locale',
    '--no-sync',
  );
  const port = await freePort();
  const all = {
    port: String(port),
    listen_addresses: '127.0.0.1',
    unix_socket_directories: '',
    ...settings,
  };
  const lines = Object.entries(all).map(([name, value]) => `${name} = '${value}'\n`);
  writeFileSync(join(folder, 'data', 'postgresql.conf'), lines.join(''), { flag: 'a' });
  run('pg_ctl', '-l', 'log', '-w', 'start');
  return {
    port,
    stop() {
      run('pg_ctl', '-m', 'immediate', 'stop');
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
