import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { postgresProgram } from '../programs.ts';
import { SERVER_PASSWORD, SERVER_USER } from '../test-database.ts';
import { freePort, OWNER, type Server, serverFolder } from './server.ts';

export async function startPostgres(settings: Readonly<Record<string, string>>): Promise<Server> {
  const folder = serverFolder();
  const run = (program: string, ...args: string[]): void => {
    execFileSync(postgresProgram(program) ?? program, ['-D', 'data', ...args], {
      ...OWNER,
      cwd: folder,
      stdio: 'pipe',
    });
  };
  writeFileSync(join(folder, 'password'), SERVER_PASSWORD);
  run(
    'initdb',
    '-U',
    SERVER_USER,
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
