import { deepStrictEqual } from 'node:assert';
import { parseArgs } from 'node:util';
import { Project } from '../../packages/project/src/index.ts';
import { measureCommand } from './measure.ts';
import {
  CODES,
  DIMENSIONS,
  dimensionByHand,
  FLOWS,
  type Flow,
  LOOKUPS,
  type Shape,
  USUAL,
} from './shape-loads.ts';
import { settle, type Warehouse, withWarehouse } from './workload.ts';

function fill({ source }: Warehouse, shape: Shape, rows: number, isLater = false): Promise<void> {
  const { size, key, columns, changes } = { ...USUAL, ...shape };
  const values = Object.entries({ ...key, ...columns }).map(
    ([name, value]) => `${value} AS ${name}`,
  );
  return source.exec(`DROP TABLE IF EXISTS src; CREATE TABLE src AS SELECT ${values}
    FROM generate_series(1, ${Math.round(rows * size)}) i, CAST(${isLater} AND ${changes} AS int) changed`);
}

/** Times a load by hand and by Rowloom, which must leave the same rows. */
async function compare(site: Warehouse, byHand: string, kept: string): Promise<object> {
  const { source, warehouse, project } = site;
  await settle(site);
  const start = performance.now();
  await source.exec(byHand);
  const baseline = (performance.now() - start) / 1000;
  await settle(site);
  const { seconds, megabytes, output } = await measureCommand(project, ['run', 'load', '--json']);
  console.error(JSON.stringify(JSON.parse(output).tasks[0].phaseMilliseconds));
  const digest = `SELECT count(*), sum(hashtextextended(t::text, 0)) FROM (${kept}) t`;
  deepStrictEqual(await warehouse.rows(digest), await source.rows(digest), 'The results differ.');
  const [hand, own, ratio] = [baseline, seconds, seconds / baseline].map((one) => one.toFixed(2));
  return {
    'by hand': `${hand} s`,
    Rowloom: `${own} s`,
    ratio,
    memory: `${megabytes.toFixed(0)} MB`,
  };
}

async function timeDimension(site: Warehouse, shape: Shape, rows: number): Promise<object[]> {
  const { key, columns } = { ...USUAL, ...shape };
  const [keys, others] = [key, columns].map(Object.keys);
  await fill(site, shape, rows);
  const typed = await site.source.rows(`SELECT attname || ' ' || format_type(atttypid, atttypmod)
    FROM pg_attribute WHERE attrelid = 'src'::regclass AND attnum > 0 ORDER BY attnum`);
  for (const database of [site.source, site.warehouse])
    await database.exec(
      `CREATE TABLE dim (sk bigint PRIMARY KEY, ${typed}, valid_from timestamp, valid_to timestamp)`,
    );
  const tables = ['--source', 'source:src', '--target', 'warehouse:dim', '--key', keys.join()];
  await measureCommand(site.project, ['new', 'scd2', 'load', ...tables]);
  const project = Project.open(site.project);
  const { content } = project.read('mapping', 'load');
  shape.edit?.(content);
  project.overwrite('mapping', 'load', content);
  const load = () =>
    compare(
      site,
      dimensionByHand(keys, others),
      `SELECT ${[...keys, ...others]}, valid_to IS NULL FROM dim`,
    );
  const first = await load();
  await fill(site, shape, rows, true);
  return [first, await load()];
}

async function timeFlow(site: Warehouse, { mapping, query }: Flow, rows: number): Promise<object> {
  await fill(site, {}, rows);
  for (let at = 0; at < LOOKUPS; at++)
    await site.source.exec(
      `CREATE TABLE codes${at} AS SELECT k::bigint, k::bigint + ${at} AS v FROM generate_series(1, ${CODES}) k`,
    );
  const columns = mapping.nodes.at(-1).columns.map(({ name }) => `${name} bigint`);
  for (const database of [site.source, site.warehouse])
    await database.exec(`CREATE TABLE fact (${columns})`);
  Project.open(site.project).create('mapping', 'load', mapping);
  return compare(site, `INSERT INTO fact ${query}`, 'TABLE fact');
}

/** Loads of other shapes than the reference workload has, once each. */
export async function benchShapes(args: string[]): Promise<void> {
  const options = {
    rows: { type: 'string', default: '1000000' },
    only: { type: 'string', default: '' },
  } as const;
  const { rows, only } = parseArgs({ args, options, strict: false }).values;
  const chosen = <T>(all: Record<string, T>) =>
    Object.entries(all).filter(([name]) => name.includes(String(only)));
  const results = {};
  for (const [name, shape] of chosen(DIMENSIONS))
    [results[`${name}, first load`], results[`${name}, second load`]] = await withWarehouse(
      (site) => timeDimension(site, shape, Number(rows)),
    );
  for (const [name, flow] of chosen(FLOWS))
    results[name] = await withWarehouse((site) => timeFlow(site, flow, Number(rows)));
  console.log('By hand within one database, and by Rowloom between two. Results checked.');
  console.table(results);
}
