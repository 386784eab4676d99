import { deepStrictEqual } from 'node:assert';
import { rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import {
  openPostgres,
  startPostgres,
  type TestDatabase,
  temporaryFolder,
} from '../../packages/testing/src/index.ts';
import { noteGoal } from './goals.ts';
import { measureCommand, median } from './measure.ts';
import { psql, SERVER_SETTINGS } from './workload.ts';

const GOAL = 1.5;
const SMALL = 100_000;
const [UPDATES, INSERTS] = [900, 100];

/** What each template writes for the changes, and where its current rows are. */
const TEMPLATES = {
  scd2: { written: [UPDATES + INSERTS, UPDATES], current: 'scd2 WHERE valid_to IS NULL' },
  scd1: { written: [INSERTS, UPDATES], current: 'scd1' },
};

const FINGERPRINT = `SELECT count(*), sum(hashtextextended(ROW(customer_id, name, email, segment, city,
  country, credit_limit, birth_date, status, updated_at)::text, 0))`;

/** A source of some size, and a dimension of each template in another database. */
class Site {
  readonly rows: number;
  readonly seconds: Record<string, number[]> = { scd2: [], scd1: [] };
  readonly #project = temporaryFolder();
  readonly #source: TestDatabase;
  readonly #warehouse: TestDatabase;

  constructor(rows: number, source: TestDatabase, warehouse: TestDatabase) {
    this.rows = rows;
    this.#source = source;
    this.#warehouse = warehouse;
  }

  async loadAll(): Promise<void> {
    psql(this.#source, 'day1', this.rows);
    await this.#source.exec('CREATE INDEX ON customer_src (updated_at)');
    const commands = Object.keys(TEMPLATES).flatMap((name) => [
      `new ${name} ${name} --source source:customer_src --target warehouse:${name} --changed-at updated_at --create-target`,
      `run ${name}`,
    ]);
    for (const args of [
      ['init'],
      ['connection', 'add', 'source', this.#source.url],
      ['connection', 'add', 'warehouse', this.#warehouse.url],
      ...commands.map((command) => command.split(' ')),
    ])
      await measureCommand(this.#project, args);
    await this.#warehouse.exec('VACUUM ANALYZE');
    await this.#warehouse.exec('CHECKPOINT');
  }

  /** Changes rows all over the table, two hours after the last change, and loads them. */
  async round(number: number): Promise<void> {
    const stamp = "(SELECT max(updated_at) + interval '2 hours' FROM customer_src)";
    const [[when]] = await this.#source.rows(`SELECT ${stamp}`);
    const step = Math.floor(this.rows / UPDATES);
    await this.#source.exec(`
      UPDATE customer_src SET credit_limit = credit_limit + 1, updated_at = '${when}'
      WHERE customer_id = ANY (ARRAY(SELECT i * ${step} - ${(number * 61) % step} FROM generate_series(1::bigint, ${UPDATES}) i));
      INSERT INTO customer_src (customer_id, name, updated_at)
      SELECT ${this.rows + number * INSERTS} + i, 'New customer', '${when}' FROM generate_series(1, ${INSERTS}) i`);
    for (const [name, { written }] of Object.entries(TEMPLATES)) {
      const { seconds, output } = await measureCommand(this.#project, ['run', name, '--json']);
      const [{ read, inserted, updated, phaseMilliseconds }] = JSON.parse(output).tasks;
      deepStrictEqual([inserted, updated], written, `${name} wrote other rows than changed.`);
      const phases = JSON.stringify(phaseMilliseconds);
      console.error(`${name} on ${this.rows}: read ${read}, ${seconds.toFixed(2)} s ${phases}`);
      this.seconds[name].push(seconds);
    }
  }

  async check(): Promise<void> {
    const wanted = await this.#source.rows(`${FINGERPRINT} FROM customer_src`);
    for (const [name, { current }] of Object.entries(TEMPLATES)) {
      const found = await this.#warehouse.rows(`${FINGERPRINT} FROM ${current}`);
      deepStrictEqual(found, wanted, `${name} differs from its source.`);
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.#source.close(), this.#warehouse.close()]);
    rmSync(this.#project, { recursive: true });
  }
}

function summary(name: string, sites: readonly Site[]): Record<string, string> {
  const [small, large] = sites.map(({ seconds }) => median(seconds[name]));
  noteGoal({ work: `1,000 changes, ${name}`, ratio: large / small, most: GOAL });
  return {
    small: `${small.toFixed(2)} s`,
    large: `${large.toFixed(2)} s`,
  };
}

export async function benchIncremental(args: string[]): Promise<void> {
  const options = {
    rows: { type: 'string', default: '10000000' },
    rounds: { type: 'string', default: '5' },
  } as const;
  const { rows, rounds } = parseArgs({ args, options }).values;
  const server = await startPostgres(SERVER_SETTINGS);
  const sites: Site[] = [];
  try {
    for (const size of [SMALL, Number(rows)])
      sites.push(new Site(size, await openPostgres(server.port), await openPostgres(server.port)));
    for (const site of sites) await site.loadAll();
    for (let done = 0; done < Number(rounds); done++)
      for (const site of sites) await site.round(done);
    for (const site of sites) await site.check();
    console.log(
      `${UPDATES + INSERTS} changes between two PostgreSQL databases, on ${SMALL} and on ${rows} rows, median of ${rounds}. Results checked.`,
    );
    console.table(
      Object.fromEntries(Object.keys(TEMPLATES).map((name) => [name, summary(name, sites)])),
    );
  } finally {
    for (const site of sites) await site.close();
    server.stop();
  }
}
