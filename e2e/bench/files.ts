import { rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { addNode, connect, emptyMapping, type Mapping } from '../../packages/mapping/src/index.ts';
import { Project } from '../../packages/project/src/index.ts';
import { duckdb } from './bulk-tools.ts';
import { CUSTOMER_COLUMNS, FileProject } from './file-project.ts';
import { noteGoal } from './goals.ts';
import { median } from './measure.ts';

const GOAL = 1.3;
const FORMATS = ['a.csv', 'a.csv.gz', 'a.dat', 'a.xlsx', 'a.parquet', 'a.json', 'a.jsonl'];
const TOTALS = { region: 'TEXT', born: 'BIGINT', customers: 'BIGINT', credit: 'DECIMAL(38,4)' };

const rounded = (value: number): number => Number(value.toFixed(2));

/** Each format is written from a CSV file and read back into another, which must be the file that it started from. */
async function timeFormats(project: FileProject, rows: number) {
  project.writeCustomers('in.csv', rows);
  const results = {};
  const copy = async (from: string, to: string, adjust = (_: Mapping) => {}) => {
    await project.command(`new copy job --source files:${from} --target files:${to}`);
    const files = Project.open(project.root);
    const mapping = files.read('mapping', 'job').content;
    adjust(mapping);
    files.overwrite('mapping', 'job', mapping);
    const run = await project.command('run job');
    rmSync(`${project.root}/mappings/job.json`);
    return run;
  };
  for (const file of FORMATS) {
    const written = await copy('in.csv', file, (mapping) => file === 'a.dat' && fixWidths(mapping));
    const read = await copy(
      file === 'a.dat' ? `${file} --widths ${WIDTHS} --header` : file,
      'out.csv',
    );
    await project.expectSame('in.csv', 'out.csv');
    console.error(file, rows, written.seconds, read.seconds);
    results[`${file.slice(2)}, ${rows}`] = {
      'write, s': rounded(written.seconds),
      'read, s': rounded(read.seconds),
      MB: Math.round(Math.max(written.megabytes, read.megabytes)),
    };
  }
  return results;
}

const WIDTHS = [12, 24, 24, 12, 12, 8, 14, 12, 8, 28];

function fixWidths({ nodes }: Mapping): void {
  const target = nodes.find(({ kind }) => kind === 'target');
  target.format = { kind: 'fixed', header: true };
  for (const [at, column] of target.columns.entries()) column.width = WIDTHS[at];
}

/** The credit of the customers, with a markup, by region and year of birth. */
function totalsMapping(): Mapping {
  const mapping = emptyMapping();
  const add = (kind, name: string, settings: object, from?: string) => {
    Object.assign(addNode(mapping, kind, { x: 0, y: 0 }), settings, { name });
    if (from) connect(mapping, { node: from, group: '' }, name);
  };
  const file = (table: string, columns: object) => ({
    connection: 'files',
    table,
    columns: Object.entries(columns).map(([name, type]) => ({
      name,
      type: type.toLowerCase().replace(/^(?:text|varchar.*)/, 'string'),
    })),
  });
  const outputs = (ports: object) => ({
    outputs: Object.entries(ports).map(([name, expression]) => ({ name, expression })),
  });
  add('source', 'src', file('in.csv', CUSTOMER_COLUMNS));
  const computed = {
    town: 'UPPER(city)',
    born: "GET_DATE_PART(birth_date, 'YYYY')",
    marked: "IIF(segment = 'retail', credit_limit * 1.25, credit_limit)",
  };
  add('expression', 'exp', outputs(computed), 'src');
  const conditions = [{ column: 'place', operator: '=', input: 'town' }];
  add(
    'lookup',
    'lkp',
    { ...file('cities.csv', { place: 'TEXT', region: 'TEXT' }), conditions },
    'exp',
  );
  const totals = outputs({ customers: 'COUNT(*)', credit: 'SUM(marked)' });
  add('aggregator', 'agg', { ...totals, groupBy: ['region', 'born'] }, 'lkp');
  add('target', 'tgt', file('rowloom.csv', TOTALS), 'agg');
  return mapping;
}

async function timeTotals(project: FileProject, rows: number, rounds: number) {
  project.writeCustomers('in.csv', rows);
  project.write(
    'cities.csv',
    "SELECT 'CITY ' || i AS place, 'R' || i % 97 AS region FROM range(5000) numbers (i)",
  );
  Project.open(project.root).overwrite('mapping', 'totals', totalsMapping());
  const types = Object.entries(CUSTOMER_COLUMNS).map(([name, type]) => `${name}: '${type}'`);
  const byHand = `COPY (SELECT region, year(birth_date) AS born, count(*) AS customers,
      sum(CASE WHEN segment = 'retail' THEN credit_limit * 1.25 ELSE credit_limit END) AS credit
    FROM read_csv('${project.pathOf('in.csv')}', columns = {${types}}, header = true)
      LEFT JOIN '${project.pathOf('cities.csv')}' ON place = upper(city) GROUP BY ALL) TO '${project.pathOf('by-hand.csv')}'`;
  const [hand, own] = [[], []];
  for (let round = 0; round < rounds; round++) {
    hand.push(duckdb(byHand));
    own.push(await project.command('run totals --json'));
    console.error(JSON.parse(own.at(-1).output).tasks[0].phaseMilliseconds);
    await project.expectSame('by-hand.csv', 'rowloom.csv', TOTALS);
  }
  const seconds = median(own.map((run) => run.seconds));
  return {
    'by hand, s': rounded(median(hand)),
    'Rowloom, s': rounded(seconds),
    ratio: rounded(seconds / median(hand)),
    MB: Math.round(Math.max(...own.map(({ megabytes }) => megabytes))),
  };
}

export async function benchFiles(args: string[]): Promise<void> {
  const options = {
    rows: { type: 'string', default: '10000000' },
    rounds: { type: 'string', default: '3' },
  } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  const wants = (part: string): boolean => positionals.length === 0 || positionals.includes(part);
  const [project, rows] = [await FileProject.open(), Number(values.rows)];
  try {
    if (wants('formats')) {
      console.log('Each format from and to a CSV file, once. Results checked.');
      for (const share of [1000, 10]) console.table(await timeFormats(project, rows / share));
    }
    if (wants('totals')) {
      const totals = await timeTotals(project, rows, Number(values.rounds));
      console.log(`Median of ${values.rounds}, results checked.`);
      console.table({ [`file to file, ${rows}`]: totals });
      noteGoal({ work: 'file to file', ratio: totals.ratio, most: GOAL, megabytes: totals.MB });
    }
  } finally {
    rmSync(project.root, { recursive: true });
  }
}
