import { deepStrictEqual } from 'node:assert';
import { rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import {
  openPostgres,
  startPostgres,
  type TestDatabase,
  temporaryFolder,
} from '../../packages/testing/src/index.ts';
import { type Measured, measureCommand, median } from './measure.ts';
import { psql, SERVER_SETTINGS } from './workload.ts';

const GOAL = { ratio: 2.3, megabytes: 1024 };
const DAYS = ['day1', 'day2'] as const;

/** Everything but the surrogate keys and the instants, which the two loads choose differently. */
const FINGERPRINT = `
  SELECT count(*), count(DISTINCT sk), count(valid_to), sum(hashtextextended(ROW(customer_id, name, email,
    segment, city, country, credit_limit, birth_date, status, updated_at, valid_to IS NULL)::text, 0))
  FROM customer_dim`;

/** Closed versions that do not end exactly where a later one of their customer starts. */
const GAPS = `
  SELECT count(*) FROM customer_dim old WHERE valid_to IS NOT NULL AND NOT EXISTS (
    SELECT FROM customer_dim new WHERE new.customer_id = old.customer_id
      AND new.valid_from = old.valid_to AND new.valid_from > old.valid_from)`;

interface Databases {
  /** Has the source, and the dimension that the baseline loads. */
  readonly source: TestDatabase;
  readonly warehouse: TestDatabase;
}

interface Load extends Measured {
  readonly day: string;
  readonly baseline: number;
}

async function settle({ source, warehouse }: Databases): Promise<void> {
  for (const database of [source, warehouse]) await database.exec('VACUUM ANALYZE');
  await source.exec('CHECKPOINT');
}

async function round(databases: Databases, project: string, rows: number): Promise<Load[]> {
  const { source, warehouse } = databases;
  for (const database of [source, warehouse]) psql(database, 'dim');
  await warehouse.exec('DROP TABLE IF EXISTS rowloom_state');
  const loads: Load[] = [];
  for (const day of DAYS) {
    psql(source, day, rows);
    await settle(databases);
    const baseline = psql(source, 'baseline');
    await settle(databases);
    const measured = await measureCommand(project, ['run', 'customers', '--json']);
    deepStrictEqual(
      await warehouse.rows(FINGERPRINT),
      await source.rows(FINGERPRINT),
      'The two dimensions differ.',
    );
    deepStrictEqual(await warehouse.rows(GAPS), [['0']], 'Some versions do not meet.');
    const phases = JSON.stringify(JSON.parse(measured.output).tasks[0].phaseMilliseconds);
    console.error(
      `${day}: baseline ${baseline.toFixed(2)} s, Rowloom ${measured.seconds.toFixed(2)} s ${phases}`,
    );
    loads.push({ day, baseline, ...measured });
  }
  return loads;
}

/** The second load once more: planned, applied and taken back. Returns the seconds of each. */
async function planAndUndo(databases: Databases, project: string, rows: number) {
  const { source, warehouse } = databases;
  for (const database of [source, warehouse]) psql(database, 'dim');
  await warehouse.exec('DROP TABLE IF EXISTS rowloom_state');
  psql(source, 'day1', rows);
  psql(source, 'baseline');
  await measureCommand(project, ['run', 'customers']);
  const before = await warehouse.rows(FINGERPRINT);
  psql(source, 'day2', rows);
  psql(source, 'baseline');
  const timed = async (...args: string[]) => {
    await settle(databases);
    const { seconds, megabytes, output } = await measureCommand(project, [...args, '--json']);
    const figures = { time: `${seconds.toFixed(2)} s`, memory: `${megabytes.toFixed(0)} MB` };
    return { figures, id: JSON.parse(output).runId };
  };
  const plan = await timed('plan', 'customers');
  const apply = await timed('apply', plan.id);
  deepStrictEqual(await warehouse.rows(FINGERPRINT), await source.rows(FINGERPRINT));
  const undo = await timed('undo', apply.id);
  deepStrictEqual(await warehouse.rows(FINGERPRINT), before);
  return { plan: plan.figures, apply: apply.figures, undo: undo.figures };
}

async function setUp(databases: Databases, project: string): Promise<void> {
  psql(databases.source, 'day1', 1);
  psql(databases.warehouse, 'dim');
  const tables = ['--source', 'source:customer_src', '--target', 'warehouse:customer_dim'];
  for (const args of [
    ['init'],
    ['connection', 'add', 'source', databases.source.url],
    ['connection', 'add', 'warehouse', databases.warehouse.url],
    ['new', 'scd2', 'customers', ...tables, '--key', 'customer_id', '--ignore', 'updated_at'],
  ]) {
    await measureCommand(project, args);
  }
}

function summary(loads: readonly Load[]): Record<string, string> {
  const baseline = median(loads.map((load) => load.baseline));
  const seconds = median(loads.map((load) => load.seconds));
  const megabytes = Math.max(...loads.map((load) => load.megabytes));
  const isMet = seconds / baseline <= GOAL.ratio && megabytes < GOAL.megabytes;
  return {
    'baseline (B)': `${baseline.toFixed(2)} s`,
    Rowloom: `${seconds.toFixed(2)} s`,
    ratio: `${(seconds / baseline).toFixed(2)} B`,
    memory: `${megabytes.toFixed(0)} MB`,
    [`${GOAL.ratio} B in 1 GB`]: isMet ? 'met' : 'missed',
  };
}

export async function benchDimension(args: string[]): Promise<void> {
  const options = {
    rows: { type: 'string', default: '1000000' },
    rounds: { type: 'string', default: '5' },
  } as const;
  const { rows, rounds } = parseArgs({ args, options }).values;
  const server = await startPostgres(SERVER_SETTINGS);
  const project = temporaryFolder();
  const databases = {
    source: await openPostgres(server.port),
    warehouse: await openPostgres(server.port),
  };
  try {
    await setUp(databases, project);
    const loads: Load[] = [];
    for (let done = 0; done < Number(rounds); done++)
      loads.push(...(await round(databases, project, Number(rows))));
    const of = (day: string): Record<string, string> =>
      summary(loads.filter((load) => load.day === day));
    console.log(
      `SCD type 2 between two PostgreSQL databases, ${rows} rows, median of ${rounds}. Results checked.`,
    );
    console.table({ 'first load': of('day1'), 'second load': of('day2') });
    console.table(await planAndUndo(databases, project, Number(rows)));
  } finally {
    await Promise.all([databases.source.close(), databases.warehouse.close()]);
    server.stop();
    rmSync(project, { recursive: true });
  }
}
