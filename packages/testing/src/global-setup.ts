import { rmSync } from 'node:fs';
import { temporaryFolder } from './folders.ts';
import { HAS_MARIADB, HAS_POSTGRES } from './programs.ts';
import { certificateIn } from './servers/certificate.ts';
import { startMariadb } from './servers/mariadb.ts';
import { startPostgres } from './servers/postgres.ts';
import { serverFolder } from './servers/server.ts';

// Both servers have defaults that a connector must not depend on.

const POSTGRES_SETTINGS = {
  timezone: 'America/Denver',
  datestyle: 'German, DMY',
  bytea_output: 'escape',
  fsync: 'off',
  full_page_writes: 'off',
  autovacuum: 'off',
};

const MARIADB_SETTINGS = {
  default_time_zone: '-07:00',
  character_set_server: 'latin1',
  default_storage_engine: 'MyISAM',
  sql_mode: '',
  innodb_flush_method: 'nosync',
  innodb_flush_log_at_trx_commit: '0',
  debug_no_sync: '1',
};

/** One folder, and one server of each kind, for a whole test run. */
export default async function setUp(): Promise<() => void> {
  const [folder, keys] = [temporaryFolder(), serverFolder()];
  const tls = certificateIn(keys);
  const [mariadb, postgres] = await Promise.all([
    HAS_MARIADB
      ? startMariadb({ ...MARIADB_SETTINGS, ...(tls && { ssl_cert: tls.cert, ssl_key: tls.key }) })
      : undefined,
    HAS_POSTGRES
      ? startPostgres({
          ...POSTGRES_SETTINGS,
          ...(tls && { ssl: 'on', ssl_cert_file: tls.cert, ssl_key_file: tls.key }),
        })
      : undefined,
  ]);
  process.env.ROWLOOM_TEST_FOLDER = folder;
  process.env.ROWLOOM_TEST_AUTHORITY = tls?.cert ?? '';
  process.env.ROWLOOM_TEST_POSTGRES_PORT = String(postgres?.port);
  process.env.ROWLOOM_TEST_MARIADB_PORT = String(mariadb?.port);
  return () => {
    for (const server of [mariadb, postgres]) server?.stop();
    for (const path of [folder, keys]) rmSync(path, { recursive: true, force: true });
  };
}
