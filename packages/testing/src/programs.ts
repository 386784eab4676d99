import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';

function onPath(program: string, further: readonly string[] = []): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(delimiter), ...further];
  return folders.map((folder) => join(folder, program)).find((path) => existsSync(path));
}

/** Debian keeps the server's programs off the path. */
export function postgresProgram(name: string): string | undefined {
  const versions = '/usr/lib/postgresql';
  const installed = existsSync(versions) ? readdirSync(versions).sort().reverse() : [];
  return onPath(
    name,
    installed.map((version) => join(versions, version, 'bin')),
  );
}

export const HAS_POSTGRES: boolean = postgresProgram('initdb') !== undefined;

export function mariadbProgram(name: string): string | undefined {
  return onPath(name, ['/usr/sbin']);
}

export const HAS_MARIADB: boolean = ['mariadbd', 'mariadb-install-db'].every(mariadbProgram);

export const HAS_OPENSSL: boolean = onPath('openssl') !== undefined;

export const HAS_GIT: boolean = onPath('git') !== undefined;

export const CHROMIUM: string | undefined =
  process.env.ROWLOOM_TEST_CHROMIUM ??
  onPath('chromium-headless-shell') ??
  onPath('chromium') ??
  onPath('chromium-browser') ??
  onPath('google-chrome');

function trinoHome(): string | undefined {
  const launcher = onPath('trino-server');
  return process.env.ROWLOOM_TEST_TRINO ?? (launcher && join(launcher, '../../opt/trino-server'));
}

/** The folder of a Trino server, with its `lib` and `plugin`. That of conda-forge is found on the path. */
export const TRINO: string | undefined = onPath('java') && trinoHome();
