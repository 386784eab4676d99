import type { ServerSettings } from '@rowloom/mapping';
import type { Cell } from '@rowloom/values';
import type { Connection } from 'tedious';
import { connectionFailure } from '../connection-failure.ts';
import { RowFeed } from '../drivers/row-feed.ts';
import { refusedBy, statementFailure } from './errors.ts';

const CONNECT_TIMEOUT = 10_000;

/** As the driver gives it. */
export type Stored = string | number | boolean | Date | Buffer | null;

/** A value with its type. */
export interface Given {
  readonly value: Stored;
  readonly metadata: { readonly type: { readonly name: string }; readonly scale?: number };
}

/** The column of a table of texts that numbers its rows. The others are `c0`, `c1` and so on. */
export const TURN = 'turn';

/** One connection, which does one thing at a time. */
export interface Wire {
  readonly name: string;
  /** Sends a batch as it is, so that its temporary tables and its transaction outlast it. */
  batch(sql: string): AsyncIterable<Stored[][]>;
  /** The first row of the last result of a batch. */
  firstOfLast(sql: string): Promise<Given[] | undefined>;
  bulk(table: string, width: number, rows: AsyncIterable<(Cell | number)[]>): Promise<void>;
  close(): Promise<void>;
}

/** Not through knex, whose streams never wait, and which binds values with loss. */
export async function openWire(name: string, settings: ServerSettings): Promise<Wire> {
  const tedious = await import('tedious');
  const { host, port, database, user, password = '', tls } = settings;
  const connection = new tedious.Connection({
    server: host,
    authentication: { type: 'default', options: { userName: user, password } },
    options: {
      port,
      database,
      appName: 'rowloom',
      encrypt: tls !== 'off',
      trustServerCertificate: tls !== 'verify',
      connectTimeout: CONNECT_TIMEOUT,
      requestTimeout: 0,
      // The most that fits a record of TLS.
      packetSize: 16_383,
      dateFormat: 'ymd',
      lowerCaseGuids: true,
      useUTC: true,
    },
  });
  // The request that is under way fails too, and any later one.
  connection.on('error', () => {});
  await logIn(name, settings, connection);
  return wireOver(name, connection, tedious);
}

/** The driver reports only the server's last error, which is the same whatever the cause. */
function logIn(name: string, settings: ServerSettings, connection: Connection): Promise<void> {
  const numbers: number[] = [];
  connection.on('errorMessage', ({ number }) => numbers.push(number));
  return new Promise((resolve, reject) => {
    connection.connect((error) => {
      connection.removeAllListeners('errorMessage');
      if (error) reject(connectionFailure(name, settings, error, refusedBy(numbers)));
      else resolve();
    });
  });
}

function wireOver(
  name: string,
  connection: Connection,
  { Request, TYPES }: typeof import('tedious'),
): Wire {
  return {
    name,
    async *batch(sql) {
      const request = new Request(sql, (error) => feed.end(error && statementFailure(name, error)));
      const feed = new RowFeed<Stored[]>(request);
      request.on('row', (columns: Given[]) => feed.add(columns.map(({ value }) => value)));
      connection.execSqlBatch(request);
      try {
        yield* feed.batches;
      } finally {
        if (!feed.hasEnded) connection.close();
      }
    },
    firstOfLast: (sql) =>
      new Promise((resolve, reject) => {
        let first: Given[] | undefined;
        const request = new Request(sql, (error) =>
          error ? reject(statementFailure(name, error)) : resolve(first),
        );
        request.on('columnMetadata', () => {
          first = undefined;
        });
        request.on('row', (columns: Given[]) => {
          first ??= columns;
        });
        connection.execSqlBatch(request);
      }),
    bulk: (table, width, rows) =>
      new Promise((resolve, reject) => {
        const load = connection.newBulkLoad(table, { keepNulls: true, lockTable: true }, (error) =>
          error ? reject(statementFailure(name, error)) : resolve(),
        );
        load.setTimeout(0);
        load.addColumn(TURN, TYPES.Int, { nullable: false });
        for (let at = 0; at < width; at++)
          load.addColumn(`c${at}`, TYPES.NVarChar, {
            length: Number.POSITIVE_INFINITY,
            nullable: true,
          });
        connection.execBulkLoad(load, rows);
      }),
    close: async () => connection.close(),
  };
}
