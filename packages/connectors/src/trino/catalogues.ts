import { quoteName, quoteText } from '@rowloom/sql';
import { type Cell, codeOf, present } from '@rowloom/values';
import type { Session } from '../connector.ts';
import type { Cluster } from './cluster.ts';

/** The place is the same for two connections just if they reach one database, whatever names they have for its host. */
const IDENTITY = `SELECT concat(extract(epoch FROM pg_postmaster_start_time()), ' ', oid, ' ', datname) AS place,
    concat(TIMESTAMPTZ '2000-01-01 00:00+00', TIMESTAMPTZ '2000-07-01 00:00+00') AS zone,
    CAST(current_schemas(false) AS TEXT) AS path, CAST(current_user AS TEXT) AS login
  FROM pg_database WHERE datname = current_database()`;

/** A table of Trino with the result of a query that the database of a catalogue runs as it is. */
export function passedThrough(catalogue: string, query: string): string {
  return `TABLE(${quoteName(catalogue)}.system.query(query => ${quoteText(query)}))`;
}

/** In the order of their columns above. */
const SETTINGS = ['time zone', 'search path', 'user'] as const;

export type Setting = (typeof SETTINGS)[number];

interface Found {
  readonly name: string;
  /** Those in which its sessions differ from that of the connection. */
  readonly differences: readonly Setting[];
}

/** Finds the catalogue that leads to the database of a connection, by asking both which that is. */
export class Catalogues {
  readonly #cluster: Cluster;
  readonly #byPlace = new Map<Cell | undefined, { name: string; identity: Cell[] }>();
  #unasked: string[] | undefined;

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
  }

  async of(session: Pick<Session, 'query'>): Promise<Found | undefined> {
    const [[place, ...settings] = []] = await session.query(IDENTITY);
    this.#unasked ??= await this.#cluster.catalogues();
    while (!this.#byPlace.has(place)) {
      const name = this.#unasked.shift();
      if (name === undefined) return undefined;
      const identity = await this.#identityOf(name);
      this.#byPlace.set(identity[0], { name, identity });
    }
    const { name, identity } = present(this.#byPlace.get(place));
    return { name, differences: SETTINGS.filter((_, at) => identity[at + 1] !== settings[at]) };
  }

  /** One that is out of order, or closed to the user, leads nowhere. */
  async #identityOf(catalogue: string): Promise<Cell[]> {
    try {
      return (
        await this.#cluster.rows(`SELECT * FROM ${passedThrough(catalogue, IDENTITY)}`)
      ).flat();
    } catch (error) {
      if (codeOf(error) !== 'database') throw error;
      return [];
    }
  }
}
