import { ok } from 'node:assert';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { chromium } from '@playwright/test';
import {
  CHROMIUM,
  openPostgres,
  serveProject,
  sharedFile,
  startPostgres,
  temporaryFolder,
} from '../../packages/testing/src/index.ts';
import { compareDragging, VIEWPORT } from './dragging.ts';
import { measureCommand, median } from './measure.ts';
import { previewAgain } from './preview.ts';
import { SERVER_SETTINGS } from './workload.ts';

const [SMALL, ROUNDS] = [10_000, 5];

/** The public mappings with the most nodes and the most ports, and in each a node at its end. */
const LARGEST = [
  {
    file: 'jaffle-shop/FLOWLINE_DEMO_JAFFLESHOP.xml',
    name: 'm_FL_JS_MARTS_ENRICHED',
    card: 'ORDER_ITEM_ENRICHED',
  },
  { file: 'hhs/CPM_CDC.xml', name: 'm_CPM_CDC_Load_CPM_CDC_Data_File', card: 'exp_Final' },
];

/** What the query of the payroll asks for, in Oracle's SQL and of one pay period. */
const PAYROLL = {
  table: 'CPM_NEWPAY_TBL',
  values: {
    PP_END_YEAR: '1::numeric(4)',
    PP_NUM: '1::numeric(2)',
    SOC_SEC_NO: 'i::numeric(11)',
    MP_POOL_DES: "' '::text",
    BUSINESS_UNIT: "'CDC00'::text",
    ORG_CDE: "''::text",
  },
  script: `CREATE INDEX ON CPM_NEWPAY_TBL (PP_END_YEAR, PP_NUM, SOC_SEC_NO);
    CREATE OR REPLACE FUNCTION to_number(text) RETURNS numeric IMMUTABLE RETURN 1`,
};

/** Ids match from table to table. Most columns of a wide table are NULL, so that it fits the disk. */
function valueFor({ name, type, stored = type }, at: number): string {
  const [value, own] = stored.startsWith('timestamp')
    ? ["'2020-01-01'", 'timestamp(0)']
    : /^(string|char)/.test(stored)
      ? [name.endsWith('_ID') ? 'i' : '1', 'text']
      : ['i % 9', 'numeric(9,2)'];
  return `(${at > 20 ? 'NULL' : value})::${own}`;
}

/** Makes the tables of a mapping: its sources with some rows, and its targets with none. */
async function fill(database, { nodes }, rows: number): Promise<void> {
  const tables = new Map();
  for (const { table, columns, kind } of nodes.filter((node) => node.table)) {
    const values = columns.map((one, at) => [one.column ?? one.name, valueFor(one, at)]);
    const all = { ...Object.fromEntries(values), ...(table === PAYROLL.table && PAYROLL.values) };
    tables.set(table, [all, kind === 'source' ? rows : 0]);
  }
  for (const [table, [columns, count]] of tables) {
    const values = Object.entries(columns).map(([name, value]) => `${value} AS ${name}`);
    await database.exec(`DROP TABLE IF EXISTS ${table};
      CREATE UNLOGGED TABLE ${table} AS SELECT ${values} FROM generate_series(1, ${count}) i;
      ${table === PAYROLL.table ? PAYROLL.script : ''}; ANALYZE ${table}`);
  }
}

async function timeOne({ file, name, card }, database, page, rows: number): Promise<object> {
  const project = temporaryFolder();
  await measureCommand(project, ['init']);
  const imported = await measureCommand(project, [
    'import',
    sharedFile(`data/powercenter/${file}`),
  ]);
  for (const one of readdirSync(join(project, 'connections')).filter(
    (one) => !/^(files|mail)\./.test(one),
  ))
    await measureCommand(project, ['connection', 'add', one.replace('.json', ''), database.url]);
  const mapping = JSON.parse(readFileSync(join(project, 'mappings', `${name}.json`), 'utf8'));
  await fill(database, mapping, SMALL);
  const designer = await serveProject(project);
  try {
    await page.goto(designer.address);
    const start = performance.now();
    await page.goto(new URL(`/mappings/${name}`, designer.address).href);
    const shown = page.locator(`.react-flow__node[data-id="${card}"]`);
    await shown.waitFor();
    const open = performance.now() - start;
    await shown.click();
    const timePreview = async (): Promise<number> => {
      await page.locator('.grid tr[data-row]').first().waitFor();
      await page.getByLabel('Preview again').waitFor();
      const all = [];
      for (let round = 0; round < ROUNDS; round++)
        all.push(
          (await previewAgain(page, (node) => ok(node.node === card && node.rows.length > 0)))
            .shown,
        );
      return median(all);
    };
    const small = await timePreview();
    await fill(database, mapping, rows);
    const large = await timePreview();
    console.log(`Dragging in ${name}: ${await compareDragging(page, mapping, card)}`);
    const times = { import: imported.seconds * 1000, open, small, large };
    const rounded = Object.entries(times).map(([key, time]) => [key, Math.round(time)]);
    return { name, ...Object.fromEntries(rounded), ratio: Number((large / small).toFixed(2)) };
  } finally {
    await page.goto('about:blank');
    await designer.stop();
  }
}

export async function benchImported(args: string[]): Promise<void> {
  const options = { rows: { type: 'string', default: '10000000' } } as const;
  const rows = Number(parseArgs({ args, options, strict: false }).values.rows);
  const server = await startPostgres(SERVER_SETTINGS);
  const [database, browser] = [
    await openPostgres(server.port),
    await chromium.launch({ executablePath: CHROMIUM }),
  ];
  try {
    const page = await (await browser.newContext({ viewport: VIEWPORT })).newPage();
    const timed = [];
    for (const one of LARGEST) timed.push(await timeOne(one, database, page, rows));
    console.log(
      `Importing, opening, and previewing on ${SMALL} and on ${rows} rows, in ms. The goal is a ratio of at most 1.5.`,
    );
    console.table(timed);
  } finally {
    await Promise.all([browser.close(), database.close()]);
    server.stop();
  }
}
