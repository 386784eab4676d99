import { quoteName, quoteText } from '@rowloom/sql';
import { type Cell, codeOf, present } from '@rowloom/values';
import type { Session } from '../connector.ts';
import type { Cluster } from './cluster.ts';

/** The place is the same for two connections just if they reach one database, whatever names they have for its host. */
const IDENTITY = `SELECT concat(extract(epoch FROM pg_postmaster_start_time()), ' ', oid, ' ', datname) AS place,
    concat(TIMESTAMPTZ '2000-01-01 00:00+00', TIMESTAMPTZ '2000-07-01 00:00+00') AS zone,
    CAST(current_schemas(false) AS TEXT) AS path
  FROM pg_database WHERE datname = current_database()`;

/** A table of Trino with the result of a query that the database of a catalogue runs as it is. */
export function passedThrough(catalogue: string, query: string): string {
  return `TABLE(${quoteName(catalogue)}.system.query(query => ${quoteText(query)}))`;
}

interface Found {
  readonly name: string;
  /** A setting in which its sessions differ from those of the connection. */
  readonly differs?: 'time zone' | 'search path';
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
    const [[place, zone, path] = []] = await session.query(IDENTITY);
    this.#unasked ??= await this.#cluster.catalogues();
    while (!this.#byPlace.has(place)) {
      const name = this.#unasked.shift();
      if (name === undefined) return undefined;
      const identity = await this.#identityOf(name);
      this.#byPlace.set(identity[0], { name, identity });
    }
    const { name, identity } = present(this.#byPlace.get(place));
    if (identity[1] !== zone) return { name, differs: 'time zone' };
    return identity[2] === path ? { name } : { name, differs: 'search path' };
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
