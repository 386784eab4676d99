import { deepStrictEqual } from 'node:assert';
import { parseArgs } from 'node:util';
import { noteGoal } from './goals.ts';
import { type Measured, measureCommand, median } from './measure.ts';
import { bareProcesses, psql, settle, type Warehouse, withWarehouse } from './workload.ts';

const DAYS = { day1: 'first load', day2: 'second load' };
/** The mapping for each, and the goals of its two loads. */
const PLACES = {
  'two databases': { mapping: 'customers', day1: 1.55, day2: 1.4 },
  'one database': { mapping: 'beside', day1: 1.25, day2: 1.15 },
  'one database, embedded': { mapping: 'beside', engine: 'embedded', day1: 1.25, day2: 1.15 },
};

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

interface Load extends Measured {
  readonly day: string;
  readonly baseline: number;
}

/** The baseline always loads the dimension that is beside `source`. Within one database, Rowloom has a copy of that source. */
async function round(
  databases: Warehouse,
  rows: number,
  { mapping = 'customers', engine = 'auto' } = {},
): Promise<Load[]> {
  const { source, warehouse, project } = databases;
  for (const database of [source, warehouse]) psql(database, 'dim');
  await warehouse.exec('DROP TABLE IF EXISTS rowloom_state');
  const loads: Load[] = [];
  for (const day of Object.keys(DAYS)) {
    for (const database of mapping === 'beside' ? [source, warehouse] : [source])
      psql(database, day, rows);
    await settle(databases);
    const baseline = psql(source, 'baseline');
    await settle(databases);
    const measured = await measureCommand(project, ['run', mapping, '--engine', engine, '--json']);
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
async function planAndUndo(databases: Warehouse, rows: number) {
  const { source, warehouse, project } = databases;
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

async function setUp({ source, warehouse, project }: Warehouse): Promise<void> {
  for (const database of [source, warehouse]) psql(database, 'day1', 1);
  psql(warehouse, 'dim');
  const settings = [
    '--target',
    'warehouse:customer_dim',
    '--key',
    'customer_id',
    '--ignore',
    'updated_at',
  ];
  for (const [name, home] of [
    ['customers', 'source'],
    ['beside', 'warehouse'],
  ])
    await measureCommand(project, [
      'new',
      'scd2',
      name,
      '--source',
      `${home}:customer_src`,
      ...settings,
    ]);
}

async function rounds(count: number, ...what: Parameters<typeof round>) {
  const all: Load[] = [];
  for (let done = 0; done < count; done++) all.push(...(await round(...what)));
  return Object.entries(DAYS).map(([day, label]) => {
    const loads = all.filter((load) => load.day === day);
    const [baseline, seconds] = [
      median(loads.map((load) => load.baseline)),
      median(loads.map((load) => load.seconds)),
    ];
    return {
      day,
      label,
      baseline,
      seconds,
      megabytes: Math.max(...loads.map((load) => load.megabytes)),
    };
  });
}

function sizesIn(args: string[], rounds: string): { rows: number; count: number } {
  const options = {
    rows: { type: 'string', default: '1000000' },
    rounds: { type: 'string', default: rounds },
  } as const;
  const { values } = parseArgs({ args, options });
  return { rows: Number(values.rows), count: Number(values.rounds) };
}

export function benchDimension(args: string[]): Promise<void> {
  const { rows, count } = sizesIn(args, '5');
  return withWarehouse(async (site) => {
    await setUp(site);
    const times = {};
    for (const [place, goals] of Object.entries(PLACES))
      for (const { day, label, baseline, seconds, megabytes } of await rounds(
        count,
        site,
        rows,
        goals,
      )) {
        const work = `${label}, ${place}`;
        times[work] = { B: `${baseline.toFixed(2)} s`, Rowloom: `${seconds.toFixed(2)} s` };
        noteGoal({ work, ratio: seconds / baseline, most: goals[day], megabytes });
      }
    console.log(`SCD type 2 in PostgreSQL, ${rows} rows, median of ${count}. Results checked.`);
    console.table(times);
    console.table(await planAndUndo(site, rows));
  });
}

/** The same loads of 1,000 rows, and of ten times the usual number. */
export function benchScale(args: string[]): Promise<void> {
  const { rows, count } = sizesIn(args, '1');
  return withWarehouse(async (site) => {
    await setUp(site);
    const [, { seconds, megabytes }] = await rounds(7, site, 1000);
    const bare = median(Array.from({ length: 7 }, () => bareProcesses(1, site.source)));
    console.log(
      `1,000 rows take ${seconds.toFixed(2)} s, and a bare process ${bare.toFixed(2)} s.`,
    );
    noteGoal({
      work: '1,000 rows from the command line',
      ratio: seconds / bare,
      most: 2.5,
      megabytes,
    });
    const usual = await rounds(count, site, rows);
    for (const [at, large] of (await rounds(count, site, rows * 10)).entries())
      noteGoal({
        work: `ten times the rows, ${large.label}`,
        ratio: large.seconds / usual[at].seconds,
        most: 12,
        megabytes: large.megabytes,
      });
  });
}
