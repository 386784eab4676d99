import type { ServerSettings } from '@rowloom/mapping';
import type { Connection, Metadata } from 'oracledb';
import { connectionFailure } from '../connection-failure.ts';
import { whenTerminated } from '../drivers/interruptions.ts';
import { refusedBy, statementFailure } from './errors.ts';
import { nativeOf } from './types.ts';

const CONNECT_SECONDS = 10;
const ROWS_AT_ONCE = 2000;
/** A server takes a longer value only as the last of a row, with the one limit or the other. */
const LONGEST_BINDS = [4000, 32_767];

/** As the driver gives it, once it is told to give numbers and large objects whole. */
export type Stored = string | number | boolean | Buffer | null;

export type BindKind = 'bytes' | 'text' | 'national';

export interface ResultColumn {
  readonly name: string;
  readonly native: string;
}

/** One connection, which never commits by itself. */
export interface Wire {
  readonly name: string;
  /** Parses a query without running it. */
  columnsOf(sql: string): Promise<ResultColumn[]>;
  rows(sql: string): AsyncIterable<Stored[][]>;
  /** Returns the number of rows changed. */
  run(sql: string): Promise<number>;
  /** Runs a block that sets `:changed` and `:idle`. */
  count(block: string): Promise<{ changed: number; idle: number }>;
  /** Runs a statement once for each row, in one round trip. */
  runMany(
    sql: string,
    rows: (string | Buffer | null)[][],
    kinds: readonly BindKind[],
  ): Promise<number>;
  close(): Promise<void>;
}

/** Not through knex, which commits each statement and changes how the whole process fetches. */
export async function openWire(name: string, settings: ServerSettings): Promise<Wire> {
  const { default: oracledb } = await import('oracledb');
  const { host, port, database, user, password = '', tls } = settings;
  const address = `${tls === 'off' ? 'tcp' : 'tcps'}://${host.includes(':') ? `[${host}]` : host}:${port}/${database}`;
  const connection = await oracledb
    .getConnection({
      user,
      password,
      connectString: address,
      sslServerDNMatch: tls === 'verify',
      connectTimeout: CONNECT_SECONDS,
      retryCount: 0,
      program: 'rowloom',
    })
    .catch((error) => Promise.reject(connectionFailure(name, settings, error, refusedBy(error))));
  return wireOver(name, connection, oracledb);
}

function columnOf({
  name,
  dbTypeName = '',
  byteSize,
  precision,
  scale,
}: Pick<
  Metadata<unknown>,
  'name' | 'dbTypeName' | 'byteSize' | 'precision' | 'scale'
>): ResultColumn {
  const native = dbTypeName.replace(/^TIMESTAMP/, `$&(${precision ?? scale ?? 6})`);
  return { name, native: nativeOf(native, { length: byteSize, precision, scale }) };
}

/** The driver declares four times this size, but puts a value last by the size itself. The two must agree. */
function nationalSize(bytes: number): number {
  return LONGEST_BINDS.reduce(
    (size, most) => (size <= most && size * 4 > most ? most + 1 : size),
    bytes,
  );
}

function wireOver(name: string, connection: Connection, oracledb: typeof import('oracledb')): Wire {
  const explained = <T>(work: Promise<T>): Promise<T> =>
    work.catch((error) => Promise.reject(statementFailure(name, error)));
  const fetchTypeHandler = ({ dbTypeName = '' }: Metadata<unknown>) => {
    if (dbTypeName === 'BLOB') return { type: oracledb.BUFFER };
    return /^(?:NUMBER|N?CLOB)$/.test(dbTypeName) ? { type: oracledb.STRING } : undefined;
  };
  const forget = whenTerminated(() => connection.break());
  const counted = { dir: oracledb.BIND_OUT, type: oracledb.NUMBER };
  return {
    name,
    columnsOf: async (sql) =>
      (await explained(connection.getStatementInfo(sql))).metaData?.map(columnOf) ?? [],
    async *rows(sql) {
      const options = {
        resultSet: true,
        fetchArraySize: ROWS_AT_ONCE,
        outFormat: oracledb.OUT_FORMAT_ARRAY,
        fetchTypeHandler,
      };
      const { resultSet } = await explained(connection.execute<Stored[]>(sql, [], options));
      if (!resultSet) return;
      const next = (): Promise<Stored[][]> => explained(resultSet.getRows(ROWS_AT_ONCE));
      try {
        for (let rows = await next(); rows.length > 0; rows = await next()) yield rows;
      } finally {
        await resultSet.close().catch(() => {});
      }
    },
    run: async (sql) => (await explained(connection.execute(sql))).rowsAffected ?? 0,
    async count(block) {
      const binds = { changed: counted, idle: counted };
      const { outBinds } = await explained(
        connection.execute<{ changed: number; idle: number }>(block, binds),
      );
      return outBinds ?? { changed: 0, idle: 0 };
    },
    async runMany(sql, rows, kinds) {
      const types = {
        bytes: oracledb.BUFFER,
        text: oracledb.STRING,
        national: oracledb.DB_TYPE_NVARCHAR,
      };
      const bindDefs = kinds.map((kind, at) => {
        const bytes = rows.reduce(
          (most, row) => Math.max(most, Buffer.byteLength(row[at] ?? '')),
          1,
        );
        return { type: types[kind], maxSize: kind === 'national' ? nationalSize(bytes) : bytes };
      });
      return (await explained(connection.executeMany(sql, rows, { bindDefs }))).rowsAffected ?? 0;
    },
    close() {
      forget();
      return connection.close().catch(() => {});
    },
  };
}
