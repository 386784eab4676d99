import { rmSync } from 'node:fs';
import { temporaryFolder } from './folders.ts';
import { startPostgres } from './postgres-server.ts';
import { HAS_POSTGRES } from './programs.ts';

/** Defaults that a connector must not depend on. */
const AWKWARD_SETTINGS = {
  timezone: 'America/Denver',
  datestyle: 'German, DMY',
  bytea_output: 'escape',
  fsync: 'off',
};

/** One folder and one PostgreSQL server for a whole test run. */
export default async function setUp(): Promise<() => void> {
  const folder = temporaryFolder();
  const server = HAS_POSTGRES ? await startPostgres(AWKWARD_SETTINGS) : undefined;
  process.env.ROWLOOM_TEST_FOLDER = folder;
  process.env.ROWLOOM_TEST_POSTGRES_PORT = String(server?.port);
  return () => {
    server?.stop();
    rmSync(folder, { recursive: true, force: true });
  };
}
