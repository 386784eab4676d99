import { deepStrictEqual } from 'node:assert';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { addNode, connect, emptyMapping, setLink } from '../../packages/mapping/src/index.ts';
import {
  openPostgres,
  rowloom,
  startPostgres,
  type TestDatabase,
  temporaryFolder,
} from '../../packages/testing/src/index.ts';
import { measureCommand, median } from './measure.ts';

const ROUNDS = 3;
const SOURCE = [
  { name: 'id', type: 'integer' },
  { name: 'grp', type: 'integer' },
  { name: 'n', type: 'integer' },
  { name: 'day', type: 'string' },
];

interface Load {
  readonly table: string;
  /** As `name type = expression`. */
  readonly variables?: readonly string[];
  readonly result: string;
  readonly default?: string;
}

class Loads {
  readonly #database: TestDatabase;
  readonly #project: string;

  constructor(database: TestDatabase, project: string) {
    this.#database = database;
    this.#project = project;
  }

  /** @param every one row in so many has a divisor of 0, and another a date that does not exist */
  async addSource(table: string, rows: number, every = rows * 2): Promise<void> {
    await this.#database.exec(`CREATE TABLE ${table} AS SELECT i AS id, i / 20 AS grp,
      CASE WHEN i % ${every * 2} = 0 THEN 0 ELSE 1 + i % 97 END AS n,
      CASE WHEN i % ${every * 2} = ${every} THEN '2023-02-30' ELSE to_char(DATE '2000-01-01' + i % 9000, 'YYYY-MM-DD') END AS day
      FROM generate_series(1, ${rows}) AS i`);
  }

  save({ table, variables = [], result, default: fallback }: Load): void {
    const mapping = emptyMapping();
    const at = { x: 0, y: 0 };
    const columns = [SOURCE[0], { name: 'result', type: 'string' }];
    Object.assign(addNode(mapping, 'source', at), {
      name: 'src',
      connection: 'db',
      table,
      columns: SOURCE,
    });
    Object.assign(addNode(mapping, 'expression', at), {
      name: 'exp',
      variables: variables.map((text) => {
        const [, name, type, expression] = /^(\w+) ?(\S+)? = (.*)$/.exec(text);
        return { name, type, expression };
      }),
      outputs: [{ name: 'result', expression: result, default: fallback }],
    });
    Object.assign(addNode(mapping, 'target', at), {
      name: 'tgt',
      connection: 'db',
      table: 'results',
      columns,
    });
    connect(mapping, { node: 'src', group: '' }, 'exp');
    for (const { name: port } of columns)
      setLink(mapping, { node: 'exp', group: '', port }, { node: 'tgt', group: '', port });
    writeFileSync(join(this.#project, 'mappings', 'load.json'), JSON.stringify(mapping));
  }

  /** A load counts only if it wrote every row, and the last has the result that SQL gives for it. */
  async measure(load: Load, lastResult: string): Promise<{ seconds: number; megabytes: number }> {
    this.save(load);
    const runs = [];
    for (let round = 0; round < ROUNDS; round++) {
      await this.#database.exec(
        'DROP TABLE IF EXISTS results; CREATE TABLE results (id integer, result text); CHECKPOINT',
      );
      runs.push(await measureCommand(this.#project, ['run', 'load']));
    }
    deepStrictEqual(
      await this.#database.rows(
        'SELECT count(*) OVER (), result FROM results ORDER BY id DESC LIMIT 1',
      ),
      await this.#database.rows(
        `SELECT count(*) OVER (), CAST(${lastResult} AS text) AS result FROM ${load.table} ORDER BY id DESC LIMIT 1`,
      ),
    );
    const seconds = Number(median(runs.map((run) => run.seconds)).toFixed(2));
    return { seconds, megabytes: Math.round(Math.max(...runs.map((run) => run.megabytes))) };
  }

  /** A load under an error limit counts only if each row is either written or rejected. */
  async rejecting(load: Load, rejected: number, check = 'true'): Promise<{ seconds: number }> {
    this.save(load);
    const times = [];
    for (let round = 0; round < ROUNDS; round++) {
      await this.#database.exec(
        `DROP TABLE results; CREATE TABLE results (id integer CHECK (${check}), result text); CHECKPOINT`,
      );
      const args = ['run', 'load', '--error-limit', String(rejected), '--json'];
      const { seconds, output } = await measureCommand(this.#project, args);
      const report = JSON.parse(output);
      deepStrictEqual(
        [report.rejected, await this.#database.rows('SELECT count(*) FROM results')],
        [rejected, [[String(report.read - rejected)]]],
      );
      times.push(seconds);
    }
    return { seconds: Number(median(times).toFixed(2)) };
  }

  async failure(load: Load): Promise<{ seconds: number }> {
    this.save(load);
    const start = performance.now();
    const { stdout } = await rowloom(this.#project, 'run', 'load', '--json');
    deepStrictEqual(JSON.parse(stdout).tasks[0].error.code, 'bad-row');
    return { seconds: Number(((performance.now() - start) / 1000).toFixed(2)) };
  }
}

async function badRows(loads: Loads, count: number): Promise<void> {
  const result = "GET_DATE_PART(TO_DATE(day, 'YYYY-MM-DD'), 'YYYY') + TRUNC(100 / n)";
  const last = 'CASE n WHEN 0 THEN -1 ELSE CAST(left(day, 4) AS integer) + 100 / n END';
  const none = await loads.measure({ table: 'clean', result, default: '-1' }, last);
  const timed = {
    'no bad row': none,
    'one in 1,000, given a default': await loads.measure(
      { table: 'dirty', result, default: '-1' },
      last,
    ),
    'one in 1,000, rejected': await loads.rejecting({ table: 'dirty', result }, count),
    'one in 1,000, refused by a CHECK': await loads.rejecting(
      { table: 'clean', result },
      count,
      'id % 1000 <> 0',
    ),
    'one in 1,000, failing the run': await loads.failure({ table: 'dirty', result }),
  };
  const rows = Object.entries(timed).map(([name, { seconds }]) => [
    name,
    { seconds, ratio: Number((seconds / none.seconds).toFixed(2)) },
  ]);
  console.table(Object.fromEntries(rows));
}

async function state(loads: Loads): Promise<void> {
  const forms = {
    'no state': [['v = n'], 'n'],
    'previous value': [['v = p', 'p = n'], 'lag(n) OVER (ORDER BY id)'],
    'sum with reset': [
      ['v bigint = IIF(grp = p, v + n, n)', 'p = grp'],
      'sum(n) OVER (PARTITION BY grp)',
    ],
    'carry-forward': [['v integer = IIF(n = 1, id, v)'], 'max(id) FILTER (WHERE n = 1) OVER ()'],
    concatenation: [
      ["v string = IIF(grp = p, v || n, '' || n)", 'p = grp'],
      "string_agg(n::text, '') OVER (PARTITION BY grp ORDER BY id)",
    ],
    'recursion in groups of 20': [
      ['v integer = IIF(grp = p, GREATEST(v, n), n)', 'p = grp'],
      'max(n) OVER (PARTITION BY grp)',
    ],
    'recursion over all rows': [['v integer = GREATEST(v, n)'], 'max(n) OVER ()'],
  } as const;
  const timed = {};
  for (const [name, [variables, last]] of Object.entries(forms))
    timed[name] = await loads.measure({ table: 'clean', variables, result: 'v' }, last);
  console.table(timed);
}

async function size(loads: Loads): Promise<void> {
  const timed = {};
  for (const count of [125, 250, 500, 1000]) {
    const chain = Array.from(
      { length: count },
      (_, at) => `v${at + 1} bigint = v${at} + MOD(id, n)`,
    );
    const load = { table: 'small', variables: ['v0 = 0', ...chain], result: `v${count}` };
    timed[`${count} chained ports`] = await loads.measure(load, `${count} * (id % n)`);
  }
  for (const count of [25, 50, 100]) {
    const result = Array.from({ length: count }).reduce(
      (inner, _, at) => `IIF(n = ${at + 98}, MOD(id, n - ${at}), ${inner})`,
      'id',
    );
    timed[`${count} nested IIFs`] = await loads.measure({ table: 'small', result }, 'id');
  }
  console.table(timed);
}

export async function benchExpressionLoads(args: string[]): Promise<void> {
  const options = {
    rows: { type: 'string', default: '1000000' },
    rounds: { type: 'string' },
  } as const;
  const rows = Number(parseArgs({ args, options }).values.rows);
  const server = await startPostgres({ shared_buffers: '1GB', max_wal_size: '8GB' });
  const [project, database] = [temporaryFolder(), await openPostgres(server.port)];
  try {
    await measureCommand(project, ['init', '--demo']);
    await measureCommand(project, ['connection', 'add', 'db', database.url]);
    const loads = new Loads(database, project);
    await loads.addSource('clean', rows);
    await loads.addSource('dirty', rows, 1000);
    await loads.addSource('small', rows / 10);
    console.log(`Loads of ${rows} rows within PostgreSQL, median of ${ROUNDS}. Results checked.`);
    await badRows(loads, Math.floor(rows / 1000));
    await state(loads);
    console.log(`Large expressions on ${rows / 10} rows.`);
    await size(loads);
  } finally {
    await database.close();
    server.stop();
    rmSync(project, { recursive: true });
  }
}
