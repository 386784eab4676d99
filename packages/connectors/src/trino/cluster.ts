import type { SettingsOf } from '@rowloom/mapping';
import { type Cell, RowloomError } from '@rowloom/values';
import type { QueryError, Trino } from 'trino-client';
import { connectionFailure, connectionLost, sentence } from '../connection-failure.ts';
import { gaveUp } from '../workbench.ts';

export type TrinoSettings = SettingsOf<'trino'>;

const REFUSED = [401, 403];

/** The coordinator of a Trino cluster. */
export class Cluster {
  readonly name: string;
  readonly settings: TrinoSettings;
  readonly #client: Trino;

  private constructor(name: string, settings: TrinoSettings, client: Trino) {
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
    const client = Trino.create({
      server: `${tls === 'off' ? 'http' : 'https'}://${host.includes(':') ? `[${host}]` : host}:${port}`,
      source: 'rowloom',
      auth: password ? new BasicAuth(user, password) : undefined,
      ssl: { rejectUnauthorized: tls === 'verify' },
      // The names of months go by the language.
      extraHeaders: { 'X-Trino-User': user, 'X-Trino-Time-Zone': 'UTC', 'X-Trino-Language': 'en' },
    });
    return new Cluster(name, settings, client);
  }

  async *stream(query: string): AsyncGenerator<Cell[][]> {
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
    const odd = gaveUp('Trino', message);
    return odd.message === message ? new RowloomError('database', said) : odd;
  }
}
