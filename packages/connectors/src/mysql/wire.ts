import { connect, type Socket } from 'node:net';
import type { Readable } from 'node:stream';
import type { ServerSettings } from '@rowloom/mapping';
import type { Cell } from '@rowloom/values';
import type { Connection, FieldPacket, QueryOptions, ResultSetHeader, TypeCast } from 'mysql2';
import { connectionFailure } from '../connection-failure.ts';
import { whenTerminated } from '../drivers/interruptions.ts';
import { RowFeed } from '../drivers/row-feed.ts';
import { HeldConnection } from '../held-connection.ts';
import { refusedBy, statementFailure } from './errors.ts';
import { readerOf, type Stored } from './values.ts';

const CONNECT_TIMEOUT = 10_000;
const DAY_SECONDS = 86_400;

/** With these, names are quoted as the standard says, and no value is adjusted to fit. */
const SESSION_SETTINGS = `SET SESSION
  sql_mode = 'ANSI_QUOTES,STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION',
  time_zone = '+00:00', sql_notes = 1, sql_safe_updates = 0, foreign_key_checks = 1, unique_checks = 1,
  sql_select_limit = 18446744073709551615, group_concat_max_len = 1048576,
  net_write_timeout = ${DAY_SECONDS}, net_read_timeout = ${DAY_SECONDS}, wait_timeout = ${DAY_SECONDS}`;

/** The driver would parse these into numbers. */
const AS_BYTES: TypeCast = (field, next) =>
  field.type === 'GEOMETRY' || field.type === 'VECTOR' ? field.buffer() : next();

export interface Answer {
  readonly result: unknown;
  readonly fields?: FieldPacket[];
}

function isHeader(result: unknown): result is ResultSetHeader {
  return typeof result === 'object' && result !== null && 'affectedRows' in result;
}

/** The driver does not tell TLS an IP address. That would then want a certificate for localhost, unless the socket has `_host`. */
function socketTo(host: string, port: number): Socket {
  return Object.assign(connect({ host, port, noDelay: true, keepAlive: true }), { _host: host });
}

/** One connection, through which statements go as they are. */
export class Wire {
  readonly name: string;
  readonly #held: HeldConnection<Connection>;
  readonly #forget: () => void;

  private constructor(name: string, held: HeldConnection<Connection>, settings: ServerSettings) {
    this.name = name;
    this.#held = held;
    this.#forget = whenTerminated(async () => {
      const { threadId } = held.driver;
      held.driver.destroy();
      await (await Wire.open(name, settings)).run(`KILL ${threadId}`);
    });
  }

  static async open(name: string, settings: ServerSettings): Promise<Wire> {
    const { host, port, database, user, password, tls } = settings;
    const verifies = tls === 'verify';
    const connection = {
      ...(host.startsWith('/')
        ? { socketPath: host }
        : { host, stream: () => socketTo(host, port) }),
      database,
      user,
      password,
      ssl: tls === 'off' ? undefined : { rejectUnauthorized: verifies, verifyIdentity: verifies },
      charset: 'utf8mb4',
      connectTimeout: CONNECT_TIMEOUT,
      supportBigNumbers: true,
      bigNumberStrings: true,
      dateStrings: true,
      jsonStrings: true,
      maxPreparedStatements: 16,
    };
    const held = await HeldConnection.open<Connection>({ client: 'mysql2', connection }).catch(
      (error) => {
        throw connectionFailure(name, settings, error, refusedBy(error));
      },
    );
    const wire = new Wire(name, held, settings);
    await wire.run(SESSION_SETTINGS).catch(async (error) => {
      await wire.close();
      throw error;
    });
    return wire;
  }

  /** Its failure is the driver's own. */
  send(options: QueryOptions): Promise<Answer> {
    return new Promise((resolve, reject) => {
      this.#held.driver.query(options, (error, result, fields) =>
        error ? reject(error) : resolve({ result, fields }),
      );
    });
  }

  ask(options: QueryOptions): Promise<Answer> {
    return this.send(options).catch((error) => Promise.reject(statementFailure(this.name, error)));
  }

  /** @param file what a LOAD DATA LOCAL is given, whichever file the server asks for */
  async run(sql: string, file?: Readable): Promise<{ changed: number; warnings: number }> {
    const { result } = await this.ask({ sql, infileStreamFactory: file && (() => file) });
    return isHeader(result)
      ? { changed: Number(result.affectedRows), warnings: result.warningStatus }
      : { changed: 0, warnings: 0 };
  }

  /** The first rows that a statement gives, as the server spells them. */
  async texts(sql: string): Promise<Cell[][]> {
    const { result } = await this.ask({
      sql,
      rowsAsArray: true,
      typeCast: (field) => field.string('utf8'),
    });
    if (!Array.isArray(result)) return [];
    // A CALL gives a list of results, and then its own outcome.
    return isHeader(result.at(-1)) ? result[0] : result;
  }

  /** By a prepared statement, since the text of a FLOAT has only six digits. */
  async *rows(sql: string, mayHaveBytes: boolean): AsyncGenerator<Cell[][]> {
    const { driver } = this.#held;
    const feed = new RowFeed<Cell[]>(driver);
    const fail = (error: Error): void => feed.end(statementFailure(this.name, error));
    let readers: ((value: Stored) => Cell)[] = [];
    driver.on('error', fail);
    driver
      .execute({ sql, rowsAsArray: true, ...(mayHaveBytes && { typeCast: AS_BYTES }) })
      .on('fields', (fields: FieldPacket[] = []) => {
        readers = fields.map(readerOf);
      })
      .on(
        'result',
        (row) => Array.isArray(row) && feed.add(readers.map((read, at) => read(row[at]))),
      )
      .on('error', fail)
      .on('end', () => feed.end());
    try {
      yield* feed.batches;
    } finally {
      driver.off('error', fail);
      if (feed.hasEnded) driver.resume();
      else driver.destroy();
    }
  }

  close(): Promise<void> {
    this.#forget();
    return this.#held.close();
  }
}
