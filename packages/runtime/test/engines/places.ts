import { parseConnectionUrl } from '@rowloom/mapping';
import { connectPostgres, openPostgres, startTrino } from '@rowloom/testing';
import { afterAll, beforeAll } from 'vitest';
import { Bench } from '../../../engine/test/support.ts';

export const SEED = Number(process.env.ROWLOOM_TEST_SEED ?? 1);

async function emptied(url) {
  const database = await connectPostgres(url);
  await database.exec(
    'SET client_min_messages = error; DROP SCHEMA IF EXISTS public, apart CASCADE; CREATE SCHEMA public',
  );
  return database;
}

/** An engine, with the databases of a source and a warehouse. Each test starts with empty ones. */
class Place {
  #opened = [];

  constructor(engine, count) {
    this.engine = engine;
    beforeAll(async () => {
      const databases = await Promise.all(Array.from({ length: count }, () => openPostgres()));
      this.urls = { src: databases[0].url, dwh: databases.at(-1).url };
      await Promise.all(databases.map((one) => one.close()));
    });
  }

  /** What an engine's request needs to be computed here. */
  get options() {
    const cluster = this.url && { name: 'cluster', settings: parseConnectionUrl(this.url) };
    return { engine: this.engine, cluster };
  }

  /** Opens the source, and then the warehouse. With `isApart`, the source's tables are made in the schema `apart`. */
  async kind(isApart = false) {
    await Promise.all(this.#opened.map((one) => one.close()));
    this.#opened = [await emptied(this.urls.src), await emptied(this.urls.dwh)];
    const databases = [...this.#opened];
    if (isApart) await databases[0].exec('CREATE SCHEMA apart; SET search_path = apart');
    return { connector: 'postgres', open: async () => databases.shift() };
  }

  async bench() {
    return Bench.on(await this.kind());
  }
}

export function insideDatabase() {
  return new Place('database', 1);
}

export function onTrino() {
  const place = new Place('trino', 2);
  beforeAll(async () => {
    place.server = await startTrino(place.urls, process.env.ROWLOOM_TEST_TRINO_ZONE);
    place.url = `trino://tester@127.0.0.1:${place.server.port}`;
  }, 180_000);
  afterAll(() => place.server?.stop());
  return place;
}

/** Every table's rows, with any time of these days as `now`. */
export async function contentsOf(database) {
  const isNow = (cell) =>
    /^\d{4}-\d\d-\d\d/.test(cell) && Math.abs(Date.parse(cell.slice(0, 10)) - Date.now()) < 2e8;
  const tables = await database.rows(
    "SELECT quote_ident(tablename) FROM pg_tables WHERE schemaname = 'public' AND tablename <> 'rowloom_state' ORDER BY 1",
  );
  const contents = {};
  for (const [table] of tables) {
    const rows = await database.rows(`SELECT * FROM ${table}`);
    contents[table] = rows
      .map((row) => JSON.stringify(row.map((cell) => (isNow(cell) ? 'now' : cell))))
      .sort();
  }
  return contents;
}
