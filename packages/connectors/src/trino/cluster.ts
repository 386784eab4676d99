import { randomUUID } from 'node:crypto';
import type { SettingsOf } from '@rowloom/mapping';
import { quoteName, quoteText } from '@rowloom/sql';
import { type Cell, RowloomError } from '@rowloom/values';
import type { QueryError, Trino } from 'trino-client';
import { connectionFailure, connectionLost, sentence } from '../connection-failure.ts';
import { whenTerminated } from '../drivers/interruptions.ts';
import { gaveUp } from '../workbench.ts';

export type TrinoSettings = SettingsOf<'trino'>;

const REFUSED = [401, 403];

/** The coordinator of a Trino cluster. */
export class Cluster {
  readonly name: string;
  readonly settings: TrinoSettings;
  readonly #client: Trino;
  /** Marks its queries. */
  readonly #source: string;

  private constructor(name: string, settings: TrinoSettings, client: Trino, source: string) {
    this.#source = source;
    this.name = name;
    this.settings = settings;
    this.#client = client;
  }

  static async open(name: string, settings: TrinoSettings): Promise<Cluster> {
    const { host, port, user, password, tls } = settings;
    if (password && tls === 'off')
      throw new RowloomError(
        'connection-failed',
        `Connection ${name}: Trino takes a password only over TLS.`,
      );
    const { BasicAuth, Trino } = await import('trino-client');
    const source = `rowloom ${randomUUID()}`;
    const client = Trino.create({
      server: `${tls === 'off' ? 'http' : 'https'}://${host.includes(':') ? `[${host}]` : host}:${port}`,
      source,
      // With this on, Trino 434 fails to compile some patterns over the tables of a database.
      session: { complex_expression_pushdown: 'false' },
      auth: password ? new BasicAuth(user, password) : undefined,
      ssl: { rejectUnauthorized: tls === 'verify' },
      // The names of months go by the language.
      extraHeaders: { 'X-Trino-User': user, 'X-Trino-Time-Zone': 'UTC', 'X-Trino-Language': 'en' },
    });
    return new Cluster(name, settings, client, source);
  }

  async *stream(query: string): AsyncGenerator<Cell[][]> {
    const forget = whenTerminated(() => this.#cancel());
    try {
      yield* this.#pages(query);
    } finally {
      forget();
    }
  }

  /** Fails unless it has the schema for working tables, if one is named. */
  async checkWorkSchema(): Promise<void> {
    const parts = this.settings.workSchema?.split('.');
    if (parts) await this.rows(`SHOW TABLES FROM ${parts.map(quoteName).join('.')} LIKE ''`);
  }

  /** The client does not tell the id of a query until that gives rows. */
  async #cancel(): Promise<void> {
    const running = await this.rows(
      `SELECT query_id FROM system.runtime.queries WHERE source = ${quoteText(this.#source)} AND "end" IS NULL AND query NOT LIKE 'SELECT query_id %'`,
    );
    await Promise.all(running.map(([id]) => this.#client.cancel(String(id))));
  }

  async *#pages(query: string): AsyncGenerator<Cell[][]> {
    const pages = await this.#client.query(query).catch((error) => {
      const refused = REFUSED.includes(error?.response?.status) ? 'login' : undefined;
      throw connectionFailure(this.name, this.settings, error, refused);
    });
    for (;;) {
      // The last page comes again as the value that ends them, and may be the only one with the error.
      const { value, done } = await pages.next().catch((error) => {
        throw connectionLost(this.name, error);
      });
      if (value.error) throw this.#failure(value.error);
      if (done) return;
      const rows: unknown[][] = value.data ?? [];
      yield rows.map((row) => row.map((cell) => (cell === null ? null : String(cell))));
    }
  }

  async rows(query: string): Promise<Cell[][]> {
    const all: Cell[][][] = [];
    for await (const rows of this.stream(query)) all.push(rows);
    return all.flat();
  }

  /** Those that lead to a PostgreSQL database. */
  async catalogues(): Promise<string[]> {
    const found = await this.rows(
      "SELECT catalog_name FROM system.metadata.catalogs WHERE connector_name = 'postgresql' ORDER BY 1",
    );
    return found.flatMap(([name]) => name ?? []);
  }

  #failure({ message }: QueryError): RowloomError {
    const said = `Trino (${this.name}) says: ${sentence(message)}`;
    return gaveUp('Trino', message) ?? new RowloomError('database', said);
  }
}
