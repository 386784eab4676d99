import { execFileSync } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import {
  mariadbProgram,
  postgresProgram,
  REPOSITORY,
  SERVER_PASSWORD,
  SERVER_USER,
} from '../../packages/testing/src/index.ts';

/** Returns the seconds that a program took. */
function timed(program: string, args: readonly string[], output?: string): number {
  const file = output === undefined ? 'ignore' : openSync(output, 'w');
  const start = performance.now();
  execFileSync(program, args, { stdio: ['ignore', file, 'pipe'] });
  const seconds = (performance.now() - start) / 1000;
  if (file !== 'ignore') closeSync(file);
  return seconds;
}

export function duckdb(statements: string, path = ':memory:'): number {
  return timed(process.execPath, [join(REPOSITORY, 'e2e/bench/by-duckdb.js'), path, statements]);
}

function psql(url: string, command: string): number {
  return timed(postgresProgram('psql') ?? 'psql', ['-qX', '-c', command, url]);
}

function mariadb(url: string, statement: string, output?: string): number {
  const { hostname, port, pathname } = new URL(url);
  const login = [`-h${hostname}`, `-P${port}`, `-u${SERVER_USER}`, `-p${SERVER_PASSWORD}`];
  const options = ['--no-defaults', ...login, '--local-infile', '--batch', '--quick'];
  return timed(
    mariadbProgram('mariadb') ?? 'mariadb',
    [...options, pathname.slice(1), '-e', statement],
    output,
  );
}

const pathOf = (url: string): string => url.slice(url.indexOf(':') + 1);

/** A database's own ways to fill the table `customer` from a CSV file, and to write it to a file. */
export interface BulkTool {
  load(url: string, file: string): number;
  dump(url: string, file: string): number;
}

export const BULK_TOOLS: Record<string, BulkTool> = {
  PostgreSQL: {
    load: (url, file) => psql(url, `\\copy customer FROM '${file}' (FORMAT csv, HEADER)`),
    dump: (url, file) => psql(url, `\\copy customer TO '${file}' (FORMAT csv, HEADER)`),
  },
  MariaDB: {
    load: (url, file) =>
      mariadb(
        url,
        `LOAD DATA LOCAL INFILE '${file}' INTO TABLE customer FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"' IGNORE 1 LINES`,
      ),
    dump: (url, file) => mariadb(url, 'SELECT * FROM customer', file),
  },
  SQLite: {
    load: (url, file) => timed('sqlite3', [pathOf(url), `.import --csv --skip 1 ${file} customer`]),
    dump: (url, file) =>
      timed('sqlite3', ['-csv', '-header', pathOf(url), 'SELECT * FROM customer'], file),
  },
  DuckDB: {
    load: (url, file) => duckdb(`COPY customer FROM '${file}' (HEADER)`, pathOf(url)),
    dump: (url, file) => duckdb(`COPY customer TO '${file}' (HEADER)`, pathOf(url)),
  },
};
