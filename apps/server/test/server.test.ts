import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { demoProject, rowloom, serveProject, Visitor } from '@rowloom/testing';
import { afterAll, expect, test } from 'vitest';
import { appRouter } from '../src/router.ts';
import { saveWorkflow } from './team.ts';

const project = await demoProject();
const server = await serveProject(project);
const { port, searchParams } = new URL(server.address);
const AUTHORISED = { authorization: `Bearer ${searchParams.get('token')}` };

afterAll(() => server.stop());

const post = (procedure, input, headers = AUTHORISED) =>
  new Visitor(port, headers).post(procedure, input);

test('every procedure wants the token', async () => {
  const procedures = Object.keys(appRouter._def.procedures);
  expect(procedures).toContain('runs.start');
  for (const procedure of procedures) {
    for (const headers of [{}, { authorization: 'Bearer guess' }]) {
      expect([procedure, (await post(procedure, {}, headers)).status]).toEqual([procedure, 401]);
    }
  }
});

test.each([
  { host: 'rebound.example' },
  { origin: 'https://elsewhere.example' },
  { origin: 'null' },
])('a request with %j is refused, even with the token', async (headers) =>
  expect((await post('project.overview', {}, { ...AUTHORISED, ...headers })).status).toBe(403),
);

test('a failure is explained without a stack', async () => {
  const missing = await post('mappings.get', { name: 'nope' });
  expect(missing.body.error.message).toBe('The project has no mapping nope.');
  const invalid = await post('mappings.get', { name: '../rowloom' });
  expect(invalid.body.error.message).toBe('name: A name has letters, digits, _, - and . only.');
  expect(missing.text + invalid.text).not.toContain('stack');
});

test('an unsaved mapping is validated', async () => {
  const { content } = (await post('mappings.get', { name: 'emp_type1' })).body.result.data;
  const links = [...content.links, { from: 'gone.x', to: 'tgt_update.EMPNO' }];
  const { body } = await post('mappings.validate', { nodes: content.nodes, links });
  expect(body.result.data).toMatchObject({
    valid: false,
    diagnostics: [{ code: 'dangling-link' }],
  });
});

test('runs from the server and from the command line share one history', async () => {
  const { runId } = (await post('runs.start', { kind: 'workflow', name: 'wf_emp_type2' })).body
    .result.data;
  await expect
    .poll(async () => (await post('runs.get', { runId })).body.result.data.status, {
      timeout: 30_000,
    })
    .toBe('succeeded');
  await rowloom(project, 'run', 'emp_type2');
  const runs = (await post('runs.list', { mapping: 'emp_type2', limit: 10 })).body.result.data;
  expect(runs.map(({ name, inserted }) => `${name} ${inserted}`)).toEqual([
    'emp_type2 0',
    'wf_emp_type2 8',
  ]);
});

async function data(procedure, input) {
  return (await post(procedure, input)).body.result.data;
}

test('a scheduled run is not overlapped, and can be cancelled and restarted', async () => {
  const tasks = [{ kind: 'waitForFile', name: 'wait', connection: 'files', file: 'never' }];
  saveWorkflow(project, 'timed', { schedule: { cron: '* * * * * *', timeZone: 'UTC' }, tasks });
  const latest = () => data('runs.latest', { workflow: 'timed' });
  await expect.poll(latest, { timeout: 30_000 }).toMatchObject({ trigger: 'schedule' });
  const { runId } = await latest();
  expect((await post('runs.start', { kind: 'workflow', name: 'timed' })).body.error.message).toBe(
    `timed is already running, as run ${runId}. Wait for that to end, or cancel it.`,
  );
  saveWorkflow(project, 'timed', { tasks: [{ kind: 'decision', name: 'wait', condition: '1' }] });
  await post('runs.cancel', { runId });
  await expect.poll(latest, { timeout: 30_000 }).toMatchObject({ runId, cancelled: true });
  await post('runs.restart', { runId });
  await expect
    .poll(latest, { timeout: 30_000 })
    .toMatchObject({ restartOf: runId, status: 'succeeded' });
});

test('a caller of the API gives neither a fragment nor a parameter file', async () => {
  writeFileSync(join(project, 'own.par'), '$$CODE=2');
  saveWorkflow(project, 'coded', {
    parameters: [{ name: 'CODE', type: 'fragment' }],
    tasks: [{ kind: 'sql', name: 's', connection: 'hr', sql: 'SELECT $$CODE' }],
  });
  const errorOf = async (choices) =>
    (await data('runs.start', { kind: 'workflow', name: 'coded', choices })).error;
  expect(await errorOf({ parameters: { CODE: '1' } })).toContain(
    'only a file of the project may give it',
  );
  expect(await errorOf({ parameterFile: 'own.par' })).toBe('s: $$CODE has no value.');
});
