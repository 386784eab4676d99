import { execFile, spawn } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { mariadbProgram } from '../programs.ts';
import { SERVER_PASSWORD, SERVER_USER } from '../test-database.ts';
import { freePort, OWNER, type Server, serverFolder } from './server.ts';

export async function startMariadb(settings: Readonly<Record<string, string>>): Promise<Server> {
  const folder = serverFolder();
  const program = (name: string): string => mariadbProgram(name) ?? name;
  const common = ['--no-defaults', `--datadir=${join(folder, 'data')}`, '--skip-name-resolve'];
  await promisify(execFile)(
    program('mariadb-install-db'),
    [...common, '--skip-test-db', '--innodb-flush-method=nosync', '--debug-no-sync'],
    { ...OWNER, cwd: folder },
  );
  const start = join(folder, 'start.sql');
  writeFileSync(
    start,
    `GRANT ALL ON *.* TO ${SERVER_USER} IDENTIFIED BY '${SERVER_PASSWORD}' WITH GRANT OPTION;\n`,
  );
  const port = await freePort();
  const all = {
    port,
    bind_address: '127.0.0.1',
    socket: join(folder, 'socket'),
    init_file: start,
    ...settings,
  };
  const options = Object.entries(all).map(([name, value]) => `--${name}=${value}`);
  const server = spawn(program('mariadbd'), [...common, ...options], { ...OWNER, cwd: folder });
  await new Promise<void>((resolve, reject) => {
    let log = '';
    server.stderr.on('data', (text) => {
      log += text;
      if (log.includes('ready for connections')) resolve();
    });
    server.on('close', () => reject(new Error(`MariaDB did not start: ${log}`)));
  });
  return {
    port,
    stop() {
      server.kill('SIGKILL');
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
