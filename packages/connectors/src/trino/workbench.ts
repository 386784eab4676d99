import { createHash, randomInt } from 'node:crypto';
import type { Column, Read } from '@rowloom/compiler';
import { quoteName, quoteText, trinoEngine } from '@rowloom/sql';
import { type Cell, present, RowloomError } from '@rowloom/values';
import type { WriteSession } from '../connector.ts';
import { typedRead } from '../postgres/typed-read.ts';
import type { Kept, Workbench } from '../workbench.ts';
import { passedThrough } from './catalogues.ts';
import type { Cluster } from './cluster.ts';

/** With the number of a run, the lock by which that shows that it lives. */
const LOCK_CLASS = 0x726c6d;

interface Schema {
  readonly catalogue: string;
  readonly name: string;
}

function tableIn({ catalogue, name }: Schema, table: string): string {
  return [catalogue, name, table].map(quoteName).join('.');
}

/** Tables that a cluster makes for one run. They are dropped at its end, or by the next run if it is killed. */
export class TrinoWorkbench implements Workbench {
  readonly dialect = trinoEngine;
  /** That of each connection that is read. */
  readonly catalogues = new Map<string, string>();
  readonly #cluster: Cluster;
  /** The transaction in the database of the targets. */
  readonly #session: WriteSession;
  readonly #work: Schema;
  readonly #staging: Schema;
  /** The same for all runs into one database. */
  readonly #prefix: string;
  readonly #run = randomInt(2 ** 31);
  readonly #tables = new Set<string>();
  #names = 0;

  private constructor(cluster: Cluster, session: WriteSession, staging: Schema) {
    const [catalogue, name] = cluster.settings.workSchema?.split('.') ?? [];
    this.#cluster = cluster;
    this.#session = session;
    this.#staging = staging;
    this.#work = catalogue && name ? { catalogue, name } : staging;
    this.#prefix = `rowloom_work_${createHash('sha256').update(staging.catalogue).digest('hex').slice(0, 8)}_`;
  }

  /** @param catalogue that of the targets */
  static async open(
    cluster: Cluster,
    catalogue: string,
    session: WriteSession,
  ): Promise<TrinoWorkbench> {
    const [[schema] = []] = await session.query('SELECT current_schema()');
    const staging = { catalogue, name: schema ?? 'public' };
    if (staging.name !== staging.name.toLowerCase()) {
      const message = `Trino cannot write the change sets to the schema ${staging.name}, whose name has capital letters. Put another first in the search path of the targets' connection.`;
      throw new RowloomError('wrong-connection', message);
    }
    await cluster.checkWorkSchema();
    const bench = new TrinoWorkbench(cluster, session, staging);
    await session.query(`SELECT pg_advisory_xact_lock(${LOCK_CLASS}, ${bench.#run})`);
    for (const one of new Set([bench.#work, staging])) await bench.#sweep(one);
    return bench;
  }

  keep(query: string): Promise<Kept> {
    return this.#create(this.#work, this.#newName(), query);
  }

  keepRead(read: Read, query: string): Promise<Kept> {
    const catalogue = present(this.catalogues.get(read.connection));
    const { valueType } = this.dialect();
    const columns = read.columns.map(
      ({ name, type }) => `, CAST(${quoteName(name)} AS ${valueType(type)}) AS ${quoteName(name)}`,
    );
    const rows = passedThrough(catalogue, typedRead(read, query, true));
    return this.keep(`SELECT ${quoteName(read.ordinal)}${columns.join('')} FROM ${rows}`);
  }

  /** Writes a result into the database of the targets. Gives the table as PostgreSQL is to read it. */
  async stage(query: string, columns: readonly Column[]): Promise<Kept> {
    const name = this.#newName();
    const { rows } = await this.#create(this.#staging, name, query);
    if (!(await this.#session.canRead({ schema: this.#staging.name, name }))) {
      const message = `The user of the targets may not read the tables that catalogue ${this.#staging.catalogue} makes in the schema ${this.#staging.name}. Allow it with ALTER DEFAULT PRIVILEGES FOR ROLE the catalogue's user.`;
      throw new RowloomError('database', message);
    }
    // Trino has made every name lower case.
    const renamed = columns.map(
      ({ name: own, type }) =>
        `${quoteName(own.toLowerCase())}${type.kind === 'string' ? ' COLLATE "C"' : ''} AS ${quoteName(own)}`,
    );
    const table = `${quoteName(this.#staging.name)}.${name}`;
    return { table: `(SELECT ${renamed.join(', ')} FROM ${table})`, rows };
  }

  async drop(table: string): Promise<void> {
    await this.#cluster.rows(`DROP TABLE IF EXISTS ${table}`);
    this.#tables.delete(table);
  }

  rows(query: string): Promise<Cell[][]> {
    return this.#cluster.rows(query);
  }

  stream(query: string): AsyncIterable<Cell[][]> {
    return this.#cluster.stream(query);
  }

  /** The writer must have ended, since it locks the tables that it has read. */
  async close(): Promise<void> {
    await Promise.allSettled([...this.#tables].map((table) => this.drop(table)));
  }

  #newName(): string {
    return `${this.#prefix}${this.#run}_${++this.#names}`;
  }

  async #create(schema: Schema, name: string, query: string): Promise<Kept> {
    const table = tableIn(schema, name);
    this.#tables.add(table);
    const [[rows] = []] = await this.rows(`CREATE TABLE ${table} AS ${query}`);
    return { table, rows: Number(present(rows)) };
  }

  /** Drops the tables of runs that no longer hold their lock. */
  async #sweep(schema: Schema): Promise<void> {
    const found = await this.rows(
      `SELECT table_name FROM ${quoteName(schema.catalogue)}.information_schema.tables WHERE table_schema = ${quoteText(schema.name.toLowerCase())}`,
    );
    for (const [name] of found) {
      const run = new RegExp(`^${this.#prefix}(\\d{1,10})_\\d+$`).exec(name ?? '')?.[1];
      if (!name || run === undefined) continue;
      const [[isOver] = []] = await this.#session.query(
        `SELECT pg_try_advisory_xact_lock(${LOCK_CLASS}, ${run})`,
      );
      if (isOver === 't') await this.drop(tableIn(schema, name));
    }
  }
}
