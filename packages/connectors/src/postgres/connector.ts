import { addressOf, type ServerSettings } from '@rowloom/mapping';
import { postgres } from '@rowloom/sql';
import type { Client } from 'pg';
import { connectionFailure } from '../connection-failure.ts';
import type { Connector } from '../connector.ts';
import { HeldConnection } from '../held-connection.ts';
import { refusedBy } from './errors.ts';
import { PostgresSession } from './session.ts';
import { limitsOf } from './types.ts';

const CONNECT_TIMEOUT = 10_000;

/** What COPY writes and how literals are read must not depend on the server's defaults. */
const SESSION_SETTINGS = `
  SET TimeZone = 'UTC'; SET DateStyle = 'ISO, YMD'; SET extra_float_digits = 3;
  SET bytea_output = 'hex'; SET standard_conforming_strings = on; SET client_encoding = 'UTF8';
  SET IntervalStyle = 'postgres'; SET idle_in_transaction_session_timeout = 0`;

/** Frees the locks of a killed run at once. Servers before 14, or not on Linux, refuse it. */
const WATCH_CLIENT = `
  DO $$ BEGIN SET client_connection_check_interval = 500; EXCEPTION WHEN OTHERS THEN END $$`;

export function postgresConnector(name: string, settings: ServerSettings): Connector {
  const open = async (readOnly: boolean): Promise<PostgresSession> => {
    const session = new PostgresSession(name, await connect(name, settings));
    const access = `SET default_transaction_read_only = ${readOnly}`;
    await session
      .execute([SESSION_SETTINGS, WATCH_CLIENT, access].join(';'))
      .catch(async (error) => {
        await session.close();
        throw error;
      });
    return session;
  };
  return {
    dialect: postgres,
    identity: `postgres:${addressOf(settings)}`,
    isServer: true,
    created: (type) => ({ type, limits: limitsOf(type) }),
    openReader: () => open(true),
    openWriter: () => open(false),
  };
}

async function connect(name: string, settings: ServerSettings): Promise<HeldConnection<Client>> {
  const { host, port, database, user, password, tls } = settings;
  const connection = {
    host,
    port,
    database,
    user,
    // As a function, so that the driver does not fall back on PGPASSWORD.
    password: (): string => password ?? '',
    ssl: tls !== 'off' && { rejectUnauthorized: tls === 'verify' },
    application_name: 'rowloom',
    connectionTimeoutMillis: CONNECT_TIMEOUT,
    keepAlive: true,
  };
  try {
    return await HeldConnection.open<Client>({ client: 'pg', connection });
  } catch (error) {
    throw connectionFailure(name, settings, error, refusedBy(error));
  }
}
