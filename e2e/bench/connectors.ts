import { rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import {
  openDuckdb,
  openMysql,
  openPostgres,
  openSqlite,
  serverUrl,
  startMariadb,
  startPostgres,
  type TestDatabase,
} from '../../packages/testing/src/index.ts';
import { BULK_TOOLS } from './bulk-tools.ts';
import { CUSTOMER_COLUMNS, FileProject } from './file-project.ts';
import { noteGoal } from './goals.ts';
import { type Measured, median } from './measure.ts';
import { SERVER_SETTINGS } from './workload.ts';

const GOAL = 1.5;
const TABLE = `CREATE TABLE customer (${Object.entries(CUSTOMER_COLUMNS).map((one) => one.join(' '))}, PRIMARY KEY (customer_id))`;

const rounded = (value: number): number => Number(value.toFixed(2));

function summary(tool: readonly number[], own: readonly Measured[]) {
  const seconds = median(own.map((run) => run.seconds));
  return {
    'its tool, s': rounded(median(tool)),
    'Rowloom, s': rounded(seconds),
    ratio: rounded(seconds / median(tool)),
    MB: Math.round(Math.max(...own.map(({ megabytes }) => megabytes))),
  };
}

/** What Rowloom has loaded and written out again must be the file that it started from. */
async function compared(name: string, database: TestDatabase, rows: number, rounds: number) {
  const [project, tool] = [await FileProject.open(), BULK_TOOLS[name]];
  const renew = () => database.exec(`DROP TABLE IF EXISTS customer; ${TABLE}`);
  project.writeCustomers('in.csv', rows);
  await renew();
  await project.command(`connection add db ${database.url}`);
  await project.command('new copy in --source files:in.csv --target db:customer');
  await project.command('new copy out --source db:customer --target files:out.csv');
  const [loads, dumps, ins, outs] = [[], [], [], []];
  for (let round = 0; round < rounds; round++) {
    await renew();
    loads.push(tool.load(database.url, project.pathOf('in.csv')));
    await renew();
    ins.push(await project.command('run in --json'));
    dumps.push(tool.dump(database.url, project.pathOf('dump.csv')));
    outs.push(await project.command('run out --json'));
    await project.expectSame('in.csv', 'out.csv');
  }
  for (const runs of [ins, outs])
    console.error(name, rows, JSON.parse(runs.at(-1).output).tasks[0].phaseMilliseconds);
  rmSync(project.root, { recursive: true });
  return { in: summary(loads, ins), out: summary(dumps, outs) };
}

export async function benchConnectors(args: string[]): Promise<void> {
  const options = {
    rows: { type: 'string', multiple: true, default: ['10000', '1000000'] },
    rounds: { type: 'string', default: '3' },
  } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const postgres = await startPostgres(SERVER_SETTINGS);
  const mariadb = await startMariadb({ innodb_buffer_pool_size: '1G', innodb_log_file_size: '1G' });
  const openers = {
    PostgreSQL: () => openPostgres(postgres.port),
    MariaDB: () => openMysql(serverUrl('mysql', mariadb.port)),
    SQLite: () => openSqlite(),
    DuckDB: () => openDuckdb(),
  };
  const results = {};
  try {
    for (const name of positionals.length > 0 ? positionals : Object.keys(openers))
      for (const rows of values.rows) {
        const database = await openers[name]();
        const ways = await compared(name, database, Number(rows), Number(values.rounds));
        for (const [way, result] of Object.entries(ways)) {
          const work = `${name} ${way}, ${rows}`;
          results[work] = result;
          if (/MariaDB|SQLite/.test(name) && rows === values.rows.at(-1))
            noteGoal({ work, ratio: result.ratio, most: GOAL, megabytes: result.MB });
        }
        await database.close();
      }
  } finally {
    postgres.stop();
    mariadb.stop();
  }
  console.log(`From and to a CSV file, median of ${values.rounds}. Results checked.`);
  console.table(results);
}
