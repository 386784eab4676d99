import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import {
  openPostgres,
  postgresProgram,
  REPOSITORY,
  sharedFile,
  startPostgres,
  type TestDatabase,
  temporaryFolder,
} from '../../packages/testing/src/index.ts';
import { measureCommand } from './measure.ts';

export const SERVER_SETTINGS = { shared_buffers: '1GB', work_mem: '64MB', max_wal_size: '8GB' };

/** Runs a script of the reference workload. Returns the seconds that it took. */
export function psql({ url }: TestDatabase, script: string, rows = 0): number {
  const file = sharedFile(`bench/${script}.sql`);
  if (!file) throw new Error(`The benchmark needs ../shared/bench/${script}.sql.`);
  const start = performance.now();
  execFileSync(
    postgresProgram('psql') ?? 'psql',
    ['-qX', '-v', 'ON_ERROR_STOP=1', '-v', `n=${rows}`, '-f', file, url],
    { stdio: 'pipe' },
  );
  return (performance.now() - start) / 1000;
}

/** Two databases of one server, and a project with a connection to each. */
export interface Warehouse {
  readonly source: TestDatabase;
  readonly warehouse: TestDatabase;
  readonly project: string;
}

export async function settle({ source, warehouse }: Warehouse): Promise<void> {
  for (const database of [source, warehouse]) await database.exec('VACUUM ANALYZE');
  await source.exec('CHECKPOINT');
}

export async function withWarehouse<T>(work: (site: Warehouse) => Promise<T>): Promise<T> {
  const [server, project] = [await startPostgres(SERVER_SETTINGS), temporaryFolder()];
  const databases = {
    source: await openPostgres(server.port),
    warehouse: await openPostgres(server.port),
  };
  try {
    await measureCommand(project, ['init']);
    for (const [name, { url }] of Object.entries(databases))
      await measureCommand(project, ['connection', 'add', name, url]);
    return await work({ ...databases, project });
  } finally {
    await Promise.all([databases.source.close(), databases.warehouse.close()]);
    server.stop();
    rmSync(project, { recursive: true });
  }
}

const BARE_PROCESS = `
  const { DuckDBInstance } = require('@duckdb/node-api');
  const client = new (require('pg').Client)(process.argv[1]);
  Promise.all([DuckDBInstance.create(':memory:').then((one) => one.connect()), client.connect()])
    .then(() => client.end());`;

/** Runs scripts that only open DuckDB and a connection. Returns the seconds that they took, one after another. */
export function bareProcesses(count: number, { url }: TestDatabase): number {
  const start = performance.now();
  for (let done = 0; done < count; done++)
    execFileSync(process.execPath, ['-e', BARE_PROCESS, url], { cwd: REPOSITORY });
  return (performance.now() - start) / 1000;
}
