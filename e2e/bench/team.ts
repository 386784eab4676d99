import { deepStrictEqual } from 'node:assert';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import {
  openPostgres,
  openSqlite,
  serveProject,
  startPostgres,
  type TestDatabase,
  temporaryFolder,
  Visitor,
} from '../../packages/testing/src/index.ts';
import { noteGoal } from './goals.ts';
import { median, residentMegabytes } from './measure.ts';
import { addTeamProject, LOADS, SIZES } from './team-project.ts';
import { TeamUser, type Timings } from './team-user.ts';
import { SERVER_SETTINGS } from './workload.ts';

const GOAL = 3;
const WARM_SECONDS = 15;
const IDLE_SECONDS = 30;
/** One user alone is quicker than life, so that there are enough calls to measure. */
const IDLE_PACE = 10;
const SLICES = 6;

function p95(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * 0.95)] ?? Number.NaN;
}

/** Starts a load again whenever it ends. Returns how many there were. */
async function keepRunning(program: Visitor, name: string, isOver: () => boolean): Promise<number> {
  let count = 0;
  for (; !isOver(); count++) {
    const { body } = await program.send('POST', '/v1/runs?wait=300', { name });
    deepStrictEqual([body.status, body.error, body.inserted], ['succeeded', undefined, SIZES.rows]);
  }
  return count;
}

function report(idle: Timings, loaded: Timings): void {
  const rows = [...loaded].sort().map(([procedure, times]) => {
    const alone = idle.get(procedure);
    const ratio = p95(times) / p95(alone);
    if (procedure !== 'mappings.preview')
      noteGoal({ work: `${procedure} under load`, ratio, most: GOAL });
    const figures = {
      'idle median': median(alone),
      'idle p95': p95(alone),
      'loaded median': median(times),
      'loaded p95': p95(times),
      calls: times.length,
    };
    return [
      procedure,
      Object.fromEntries(
        Object.entries(figures).map(([key, value]) => [key, Number(value.toFixed(1))]),
      ),
    ];
  });
  console.table(Object.fromEntries(rows));
}

function reportMemory(samples: readonly ReturnType<typeof residentMegabytes>[]): void {
  const size = Math.ceil(samples.length / SLICES);
  const slices = Array.from({ length: SLICES }, (_, at) =>
    samples.slice(at * size, (at + 1) * size),
  );
  for (const [key, whose] of [
    ['own', 'the server'],
    ['children', 'its child processes'],
  ]) {
    const medians = slices.map((slice) => Math.round(median(slice.map((one) => one[key]))));
    console.log(
      `The memory of ${whose}, in ${SLICES} slices of the time: ${medians.join(', ')} MB.`,
    );
  }
}

async function measure(project: string, seconds: number): Promise<void> {
  const server = await serveProject(project, 0, '--sign-in');
  try {
    const admin = await Visitor.setUp(server.address);
    const users: TeamUser[] = [];
    // Each mapping is edited by two.
    for (let at = 0; at < SIZES.users; at++)
      users.push(new TeamUser(await admin.addUser(`user${at}`, 'designer'), `m_${at >> 1}`, at));
    const [idle, loaded] = [new Map(), new Map()];
    await users[0].work(new Map(), WARM_SECONDS, IDLE_PACE * 3);
    await users[0].work(idle, IDLE_SECONDS, IDLE_PACE);

    const memory = [];
    const sampler = setInterval(() => memory.push(residentMegabytes(server.child.pid)), 1000);
    let isOver = false;
    const editing = Promise.all(users.map((user) => user.work(loaded, seconds))).finally(() => {
      isOver = true;
      clearInterval(sampler);
    });
    const [, ...runs] = await Promise.all([
      editing,
      ...LOADS.map((name) => keepRunning(admin, name, () => isOver)),
    ]);
    for (const user of users)
      deepStrictEqual(
        user.countIn((await admin.call('mappings.get', { name: user.name })).content),
        user.saved,
      );

    const sum = (values: number[]): number => values.reduce((total, value) => total + value);
    console.log(`A team on one server for ${seconds} s, in ms:`, SIZES);
    report(idle, loaded);
    console.log(
      `No error. ${sum(users.map(({ saved }) => saved))} saves, of which none was lost, after ${sum(users.map(({ conflicts }) => conflicts))} merges; ${sum(runs)} runs.`,
    );
    reportMemory(memory);
  } finally {
    await server.stop();
  }
}

export async function benchTeam(args: string[]): Promise<void> {
  const options = {
    seconds: { type: 'string', default: '180' },
    postgres: { type: 'boolean' },
  } as const;
  const { values } = parseArgs({ args, options, strict: false });
  const [project, databases] = [temporaryFolder(), []];
  const server = values.postgres && (await startPostgres(SERVER_SETTINGS));
  const open = async (): Promise<TestDatabase> => {
    databases.push(
      server
        ? await openPostgres(server.port)
        : openSqlite(join(project, `${databases.length}.db`)),
    );
    return databases.at(-1);
  };
  try {
    await addTeamProject(project, open);
    await measure(project, Number(values.seconds));
  } finally {
    await Promise.all(databases.map((database) => database.close()));
    if (server) server.stop();
    rmSync(project, { recursive: true });
  }
}
