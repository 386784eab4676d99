import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { COMMAND, launch, openSqlite, rowloom, temporaryFolder } from '@rowloom/testing';
import { expect, onTestFinished, test } from 'vitest';

const COLUMNS = [{ name: 'id', type: 'bigint' }];
const LOAD = { kind: 'mapping', name: 'load', mapping: 'copy' };
const shell = (name, command, settings) => ({ kind: 'command', name, command, ...settings });

async function json(project, ...args) {
  const { status, stdout } = await rowloom(project, ...args, '--json');
  return { exit: status, ...JSON.parse(stdout) };
}

/** Lines without what differs from run to run, and with one blank between the cells of a table. */
function steady(text) {
  return text
    .replace(/\d+\.\d s/g, '…')
    .replace(/\d{8}-\d{6}-\w{6}/g, 'ID')
    .replace(/\d{4}-\d\d-\d\d [\d:.]+/g, 'NOW')
    .replace(/ +/g, ' ')
    .trimEnd()
    .split('\n');
}

/** A project with the workflow `wf`, and a mapping `copy` that appends the ids above `$$ABOVE`. */
async function projectWith(workflow) {
  const project = temporaryFolder();
  const database = openSqlite(join(project, 'db.db'));
  onTestFinished(() => database.close());
  await database.exec(
    'CREATE TABLE a (id INTEGER); CREATE TABLE b (id INTEGER); INSERT INTO a VALUES (1), (2), (3)',
  );
  const table = (kind, name) => ({ kind, name, connection: 'db', table: name, columns: COLUMNS });
  const files = {
    rowloom: { allowCommands: true },
    'connections/db': { settings: { kind: 'sqlite', path: 'db.db' } },
    'workflows/wf': workflow,
    'mappings/copy': {
      parameters: [{ name: 'ABOVE', type: 'integer', value: '0' }],
      nodes: [{ ...table('source', 'a'), filter: 'id > $$ABOVE' }, table('target', 'b')],
      links: [{ from: 'a.id', to: 'b.id' }],
    },
  };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(project, name)), { recursive: true });
    writeFileSync(join(project, `${name}.json`), JSON.stringify({ formatVersion: 1, ...content }));
  }
  return project;
}

test('a failed run is logged, summed up, listed, shown and restarted', async () => {
  const project = await projectWith({
    concurrency: 1,
    tasks: [
      LOAD,
      shell('optional', 'exit 2', { mayFail: true }),
      shell('check', 'cat mended 2>&-'),
      shell('last', 'true'),
    ],
    links: [
      { from: 'load', to: 'check' },
      { from: 'check', to: 'last' },
    ],
  });
  const failed = await rowloom(project, 'run', 'wf', '--param', '$$ABOVE=1');
  expect(failed.status).toBe(1);
  expect(steady(failed.stderr)).toEqual([
    'load: succeeded in …, 2 read, 2 written',
    'optional: failed in …',
    'check: failed in …',
    'last: skipped. check failed.',
    'error: check: The command ended with status 1.',
  ]);
  expect(steady(failed.stdout)).toEqual([
    'task status took read table inserted updated deleted rejected',
    'load succeeded … 2 b 2 0 0 0',
    'optional failed …',
    'check failed …',
    'last skipped',
    'failed: optional: The command ended with status 2.',
    'wf failed in …: 2 read (run ID).',
    'To go on from where it failed: rowloom restart ID',
  ]);

  const runId = failed.stdout.trim().split(' ').at(-1);
  expect(steady((await rowloom(project, 'show', runId)).stdout).slice(0, 4)).toEqual([
    'load:',
    ' $$ABOVE = 1 (this run)',
    ' Rows: a 2, b 2',
    ' -- a',
  ]);
  writeFileSync(join(project, 'mended'), 'fine');
  expect(await json(project, 'restart', runId, '--strict')).toMatchObject({
    exit: 1,
    status: 'warning',
    restartOf: runId,
    tasks: [{ keptFrom: runId }, { status: 'failed' }, { output: 'fine' }, { status: 'succeeded' }],
  });
  expect(steady((await rowloom(project, 'runs', 'copy')).stdout)).toEqual([
    'run of status started by took read written',
    'ID wf warning command line … 0 0',
    'ID wf failed command line … 2 2',
  ]);
  expect(await json(project, 'restart', runId)).toMatchObject({ exit: 1, code: 'already-running' });
});

test('another process cannot start a workflow that runs, but can cancel it', async () => {
  const project = await projectWith({ tasks: [shell('busy', 'touch started; sleep 3600')] });
  const { child, finished } = launch(project, ['run', 'wf']);
  onTestFinished(() => void child.kill('SIGKILL'));
  await expect.poll(() => existsSync(join(project, 'started')), { timeout: 60_000 }).toBe(true);
  const second = await json(project, 'run', 'wf');
  expect(second).toMatchObject({ exit: 1, status: 'failed', code: 'already-running' });
  const [runId] = /\d{8}-\d{6}-\w{6}/.exec(second.error);
  expect(await json(project, 'cancel', runId)).toEqual({ exit: 0, runId });
  const { status, stdout, stderr } = await finished;
  expect([status, steady(stdout)]).toEqual([
    1,
    expect.arrayContaining(['wf was cancelled in …: 0 read (run ID).']),
  ]);
  expect(stdout).toMatch(/^busy +cancelled/m);
  expect(stderr).toContain('busy: cancelled in');
  expect(await json(project, 'runs', 'wf')).toMatchObject({ runs: [{ runId, cancelled: true }] });
});

test('the refresh date, which state shows and edits, and --full choose the variant of a task', async () => {
  const project = await projectWith({
    tasks: [{ ...LOAD, parameters: { ABOVE: '2' }, full: { parameters: { ABOVE: '0' } } }],
  });
  expect(await json(project, 'state', 'set', 'wf.load', '01/31/2024')).toMatchObject({ exit: 0 });
  expect(await json(project, 'state')).toMatchObject({
    values: [{ name: 'refresh/wf.load', value: expect.stringMatching(/^2024-01-31 00:00:00/) }],
  });
  expect(await json(project, 'run', 'wf')).toMatchObject({
    read: 1,
    tasks: [{ variant: 'incremental' }],
  });
  expect(await json(project, 'run', 'wf', '--full')).toMatchObject({
    read: 3,
    tasks: [{ variant: 'full' }],
  });
  expect((await rowloom(project, 'state', 'clear', 'wf.load')).stdout).toBe(
    'Cleared refresh/wf.load.\n',
  );
});

test('schedules gives the next times in the zone of each', async () => {
  const schedule = { cron: '30 2 * * *', timeZone: 'Asia/Kolkata' };
  const project = await projectWith({ schedule, tasks: [LOAD] });
  const [{ times }] = (await json(project, 'schedules')).schedules;
  expect(times[0]).toMatch(/T21:00:00/);
  expect((await rowloom(project, 'schedules')).stdout).toMatch(
    /^wf: 30 2 \* \* \* in Asia\/Kolkata\. Next: \S+ 02:30:00, /,
  );
});

test.each([
  [['run', 'wf', '--param', 'ABOVE'], 2, 'It must be NAME=VALUE.'],
  [['run', 'wf', '--full', '--from', '1'], 2, '--full reads everything'],
  [['run', 'wf', '--param-file', 'gone.par'], 1, 'gone.par does not exist.'],
  [['show', 'nope'], 1, 'The history has no run nope.'],
  [['runs', 'cop'], 1, 'The project has no mapping or workflow cop. Did you mean copy?'],
  [['state', 'set', 'nope', '1'], 1, 'Nothing is saved under the name nope.'],
])('%j ends with status %i, and says why in JSON', async (args, exit, message) =>
  expect(await json(await projectWith({ tasks: [LOAD] }), ...args)).toMatchObject({
    exit,
    status: 'failed',
    error: expect.stringContaining(message),
  }),
);

const HAS_SCRIPT = spawnSync('script', ['--version']).status === 0;

test.skipIf(!HAS_SCRIPT)(
  'a terminal gets bars that fit it, and that give way to the summary',
  async () => {
    const waiting = shell(
      `a_name_${'that_is_long_'.repeat(5)}`,
      'until grep -q "1 of 2" screen; do sleep 0.05; done',
    );
    const project = await projectWith({ tasks: [shell('quick', 'true'), waiting] });
    const command = `stty cols 60; '${process.execPath}' '${COMMAND}' run wf`;
    const { status, stdout } = spawnSync('script', ['-qefc', command, 'screen'], {
      cwd: project,
      encoding: 'utf8',
      timeout: 60_000,
    });
    const frames = stdout.replaceAll('\r', '').split('\x1b[J');
    expect(status).toBe(0);
    expect(frames.find((frame) => frame.includes('1 of 2')).split('\n')).toEqual([
      '████████████░░░░░░░░░░░░ 1 of 2 tasks',
      expect.stringMatching(/^[█░]{24} a_name_\w{27}$/),
      '\x1b[2F',
    ]);
    expect(steady(frames.at(-1)).slice(1)).toEqual([
      'quick succeeded …',
      `${waiting.name} succeeded …`,
      'wf succeeded in …: 0 read (run ID).',
    ]);
  },
);
