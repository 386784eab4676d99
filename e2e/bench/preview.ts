import { deepStrictEqual } from 'node:assert';
import { rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { chromium } from '@playwright/test';
import {
  CHROMIUM,
  openPostgres,
  serveProject,
  startPostgres,
  type TestDatabase,
  temporaryFolder,
} from '../../packages/testing/src/index.ts';
import { noteGoal } from './goals.ts';
import { measureCommand, median } from './measure.ts';
import { SERVER_SETTINGS } from './workload.ts';

const GOAL = 1.5;
const SMALL = 10_000;
const WIDE = 500;
const ROUNDS = 15;
const SCROLLED_FRAMES = 240;

/** A source, and its dimension as a first load leaves it. A tenth of the source has changed since. */
async function addDimension(
  database: TestDatabase,
  project: string,
  name: string,
  rows: number,
  columns: number,
) {
  const texts = (changed: string): string =>
    Array.from(
      { length: columns },
      (_, at) => `(i % ${at + 7}${at === 0 ? changed : ''})::text AS c${at}`,
    ).join(', ');
  await database.exec(`
    CREATE UNLOGGED TABLE ${name} AS SELECT i AS id, ${texts(' + (i % 10 = 0)::int')} FROM generate_series(1, ${rows}) i;
    CREATE UNLOGGED TABLE ${name}_dim AS SELECT i::bigint AS sk, i AS id, ${texts('')},
      timestamp '2020-01-01' AS valid_from, NULL::timestamp AS valid_to FROM generate_series(1, ${rows}) i;
    ALTER TABLE ${name} ADD PRIMARY KEY (id); ALTER TABLE ${name}_dim ADD PRIMARY KEY (sk);
    CREATE INDEX ON ${name}_dim (id); ANALYZE`);
  await measureCommand(project, [
    'new',
    'scd2',
    name,
    '--source',
    `db:${name}`,
    '--target',
    `db:${name}_dim`,
  ]);
}

async function open(page, address: string, name: string): Promise<void> {
  await page.goto(new URL(`/mappings/${name}`, address).href);
  await page
    .getByLabel('Totals', { exact: true })
    .getByText('100 update')
    .waitFor({ timeout: 120_000 });
}

/** The milliseconds from a click on Preview again to the answer, and to its rows on the screen. */
export async function previewAgain(page, check): Promise<{ answer: number; shown: number }> {
  const answered = page.waitForResponse(/mappings\.preview/);
  const shown = await page.evaluate(async () => {
    const button = () => document.querySelector('[aria-label="Preview again"]');
    const start = performance.now();
    button().click();
    while (button()) await new Promise(requestAnimationFrame);
    while (!button()) await new Promise(requestAnimationFrame);
    return performance.now() - start;
  });
  const response = await answered;
  check((await response.json()).result.data.nodes[0]);
  return { answer: response.request().timing().responseEnd, shown };
}

/** The milliseconds between frames, while the grid moves down and to the right as by a quick wheel. */
function scrollGrid(page): Promise<number[]> {
  return page.evaluate(async (count) => {
    const grid = document.querySelector('.grid');
    const times = [];
    for (let frame = 0; frame <= count; frame++) {
      grid.scrollBy(60, 26);
      times.push(await new Promise(requestAnimationFrame));
    }
    if (grid.scrollLeft < count * 60) throw new Error('The grid did not scroll.');
    return times.slice(1).map((time, at) => time - times[at]);
  }, SCROLLED_FRAMES);
}

export async function benchPreview(args: string[]): Promise<void> {
  const options = {
    rows: { type: 'string', default: '10000000' },
    rounds: { type: 'string' },
  } as const;
  const rows = Number(parseArgs({ args, options }).values.rows);
  const server = await startPostgres(SERVER_SETTINGS);
  const [project, database] = [temporaryFolder(), await openPostgres(server.port)];
  await measureCommand(project, ['init']);
  await measureCommand(project, ['connection', 'add', 'db', database.url]);
  const sizes = { small: [SMALL, 9], large: [rows, 9], wide: [SMALL, WIDE - 1] };
  for (const [name, [count, columns]] of Object.entries(sizes))
    await addDimension(database, project, name, count, columns);
  const [designer, browser] = [
    await serveProject(project),
    await chromium.launch({ executablePath: CHROMIUM }),
  ];
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    await page.goto(designer.address);
    const timed = {};
    for (const name of Object.keys(sizes)) {
      await open(page, designer.address, name);
      const all = [];
      for (let round = 0; round < (name === 'wide' ? 3 : ROUNDS); round++)
        all.push(await previewAgain(page, ({ totals }) => deepStrictEqual(totals.update, 100)));
      timed[name] = Object.fromEntries(
        ['answer', 'shown'].map((key) => [key, Math.round(median(all.map((one) => one[key])))]),
      );
    }
    console.log(
      `Preview of a type 2 load on ${SMALL} rows, on ${rows} rows, and of ${WIDE} columns, in ms. Results checked.`,
    );
    console.table(timed);
    const ratio = timed.large.shown / timed.small.shown;
    noteGoal({ work: 'preview of a large source', ratio, most: GOAL });
    const frames = (await scrollGrid(page)).toSorted((a, b) => a - b);
    const [usual, slow] = [0.5, 0.95].map((share) =>
      frames[Math.floor(frames.length * share)].toFixed(1),
    );
    console.log(
      `Scrolling ${WIDE} columns: ${usual} ms between frames, and ${slow} ms at the 95th percentile.`,
    );
  } finally {
    await Promise.all([browser.close(), designer.stop(), database.close()]);
    server.stop();
    rmSync(project, { recursive: true });
  }
}
