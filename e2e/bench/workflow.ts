import { deepStrictEqual } from 'node:assert';
import { rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { workflowOf } from '../../packages/mapping/src/index.ts';
import { Project } from '../../packages/project/src/index.ts';
import {
  openPostgres,
  startPostgres,
  type TestDatabase,
  temporaryFolder,
} from '../../packages/testing/src/index.ts';
import { measureCommand, median } from './measure.ts';
import { bareProcesses, SERVER_SETTINGS } from './workload.ts';

const GOAL = 0.5;
const ROWS = 10;

/** A mapping and a target for each name, and a workflow that runs them one after another. */
async function setUp(database: TestDatabase, folder: string, names: string[]): Promise<void> {
  await database.exec(`CREATE TABLE tiny (id integer PRIMARY KEY, name text, version integer);
    INSERT INTO tiny SELECT i, 'Name ' || i, 0 FROM generate_series(1, ${ROWS}) i;
    ${names.map((name) => `CREATE TABLE ${name} (LIKE tiny INCLUDING ALL)`).join(';')}`);
  for (const args of [
    ['init'],
    ['connection', 'add', 'db', database.url],
    ['new', 'copy', names[0], '--source', 'db:tiny', '--target', `db:${names[0]}`],
  ])
    await measureCommand(folder, args);
  const project = Project.open(folder);
  const { content } = project.read('mapping', names[0]);
  for (const name of names) {
    content.nodes.find(({ kind }) => kind === 'target').table = name;
    project.overwrite('mapping', name, content);
  }
  project.create('workflow', 'all', workflowOf(names));
}

/** Returns the seconds that the workflow took. */
async function round(database: TestDatabase, folder: string, names: string[]): Promise<number> {
  await database.exec('UPDATE tiny SET version = version + 1');
  const { seconds, megabytes, output } = await measureCommand(folder, ['run', 'all', '--json']);
  const copies = names.map((name) => `TABLE ${name}`).join(' UNION ALL ');
  deepStrictEqual(
    await database.rows(`SELECT *, count(*) FROM (${copies}) t GROUP BY 1, 2, 3 ORDER BY 1`),
    await database.rows(`SELECT *, ${names.length} FROM tiny ORDER BY 1`),
    'Some copies differ from their source.',
  );
  const phases = JSON.stringify(JSON.parse(output).tasks.at(-1).phaseMilliseconds);
  console.error(
    `workflow: ${seconds.toFixed(2)} s, ${megabytes.toFixed(0)} MB, last task ${phases}`,
  );
  return seconds;
}

export async function benchWorkflow(args: string[]): Promise<void> {
  const options = {
    tasks: { type: 'string', default: '200' },
    rows: { type: 'string' },
    rounds: { type: 'string', default: '3' },
  } as const;
  const { tasks, rounds } = parseArgs({ args, options }).values;
  const names = Array.from({ length: Number(tasks) }, (_, index) => `copy_${index + 1}`);
  const server = await startPostgres(SERVER_SETTINGS);
  const [folder, database] = [temporaryFolder(), await openPostgres(server.port)];
  try {
    await setUp(database, folder, names);
    const [bare, whole]: number[][] = [[], []];
    for (let done = 0; done < Number(rounds); done++) {
      bare.push(bareProcesses(names.length, database));
      whole.push(await round(database, folder, names));
    }
    const ratio = median(whole) / median(bare);
    console.log(
      `${tasks} tasks that each copy ${ROWS} rows within PostgreSQL, one after another, median of ${rounds}. Results checked.`,
    );
    console.table([
      {
        'bare processes': `${median(bare).toFixed(2)} s`,
        workflow: `${median(whole).toFixed(2)} s`,
        ratio: ratio.toFixed(2),
        [`at most ${GOAL}`]: ratio <= GOAL ? 'met' : 'missed',
      },
    ]);
  } finally {
    await database.close();
    server.stop();
    rmSync(folder, { recursive: true });
  }
}
