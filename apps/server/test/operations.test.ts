import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { mappingSchema } from '@rowloom/mapping';
import { rowloom, serveProject, Visitor } from '@rowloom/testing';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkShape, parseInput } from '../src/request-body.ts';
import { changeSettings, held, saveWorkflow, serveTeam } from './team.ts';

const { project, port, administrator } = await serveTeam([]);
const secret = await administrator.call('tokens.add', { name: 'cron', role: 'operator' });
const program = new Visitor(port, { authorization: `Bearer ${secret}` });

const start = (body, query = '', headers = {}) =>
  program.send('POST', `/v1/runs${query}`, body, headers);
const follow = async ({ runId }, wait = 60) =>
  (await program.send('GET', `/v1/runs/${runId}?wait=${wait}`)).body;
const release = (name) => writeFileSync(join(project, name), '');

test('a scheduler starts a run, follows it, and may send its request again', async () => {
  const key = { 'idempotency-key': 'monday' };
  const answers = await Promise.all([1, 2].map(() => start({ name: 'wf_emp_type2' }, '', key)));
  const [again, first] = answers.sort((a, b) => a.status - b.status);
  expect([first.status, again.status, again.body.runId]).toEqual([201, 200, first.body.runId]);
  const { body } = await program.send('GET', `${first.headers.location}?wait=60`);
  expect(body).toMatchObject({
    status: 'succeeded',
    hasEnded: true,
    inserted: 8,
    trigger: 'API',
    user: 'administrator',
  });
  expect((await start({ name: 'wf_emp_type1' }, '', key)).status).toBe(409);
  expect((await program.send('GET', '/v1/runs?name=wf_emp_type2')).body.runs).toHaveLength(1);
  // A run is counted a moment after its end is stored.
  const metrics = async () => (await program.send('GET', '/metrics')).text;
  await expect
    .poll(metrics, { timeout: 20_000 })
    .toContain(
      'rowloom_runs_total{environment="development",name="wf_emp_type2",status="succeeded"} 1',
    );
  expect(await metrics()).toContain(
    'rowloom_rows_total{environment="development",name="wf_emp_type2",operation="inserted"} 8',
  );
});

test.each([
  [{ name: 'nope' }, 404, 'The project has no mapping or workflow nope.'],
  [{ name: 'emp_type1', params: {} }, 400, 'Unrecognized key: "params".'],
  [
    { name: 'emp_type1', parameters: { RATE: 0.1 } },
    400,
    'parameters.RATE: A value is text, a whole number or null. Put a decimal in quotes.',
  ],
  [
    { name: 'emp_type1', force: true },
    403,
    'Only a designer may override a guard, and the token cron is that of an operator.',
  ],
  ['{"name":', 400, 'The body of the request is not JSON.'],
])('%j is refused with %i', async (body, status, error) =>
  expect(await start(body)).toMatchObject({ status, body: { error } }),
);

test('a protected environment wants its confirmation', async () => {
  await administrator.call('environments.add', { name: 'live', isProtected: true });
  saveWorkflow(project, 'idle', { tasks: [{ kind: 'timer', name: 't', seconds: 0 }] });
  expect((await start({ name: 'idle' }, '?env=live')).status).toBe(428);
  const { body, headers } = await start({ name: 'idle', confirm: true }, '?env=live&wait=60');
  expect(body).toMatchObject({ status: 'succeeded', environment: 'live' });
  expect((await program.send('GET', headers.location)).body.runId).toBe(body.runId);
});

test('runs beyond the limit wait in order, and are refused when the queue is full', async () => {
  changeSettings(project, { runs: { atOnce: 1, queued: 3 } });
  for (const name of ['a', 'b', 'c', 'd']) saveWorkflow(project, name, { tasks: [held(name)] });
  const runs = [];
  for (const name of ['a', 'b', 'c', 'emp_type1']) runs.push((await start({ name })).body);
  expect(runs.map(({ status }) => status)).toEqual(['running', 'queued', 'queued', 'queued']);
  expect(await start({ name: 'd' })).toMatchObject({
    status: 429,
    body: { code: 'too-many-runs' },
  });
  expect((await program.send('GET', '/metrics')).text).toMatch(/^rowloom_runs_queued 3$/m);
  const [a, b, c, load] = runs;

  const cancelled = await program.send('POST', `/v1/runs/${c.runId}/cancel?wait=60`);
  expect(cancelled.body).toMatchObject({ status: 'failed', cancelled: true });
  expect((await start({ name: 'b' })).body.code).toBe('already-running');
  // What a run does is read when it begins.
  saveWorkflow(project, 'b', { tasks: [held('late')] });
  release('a');
  await expect
    .poll(async () => (await follow(b, 0)).tasks[0]?.name, { timeout: 30_000 })
    .toBe('late');
  expect([(await follow(a)).status, (await follow(load, 0)).status]).toEqual([
    'succeeded',
    'queued',
  ]);
  release('late');
  expect(await follow(load)).toMatchObject({ status: 'succeeded', inserted: 14 });
  release('c');
  const restarted = await program.send('POST', `/v1/runs/${c.runId}/restart?wait=60`);
  expect(restarted.body).toMatchObject({ status: 'succeeded', restartOf: c.runId });
});

const restart = ({ runId }, headers) =>
  program.send('POST', `/v1/runs/${runId}/restart?wait=60`, {}, headers);

/** Fills the one place for a run, until the returned function is called. */
async function occupy(name) {
  saveWorkflow(project, name, { tasks: [held(name)] });
  await start({ name });
  return () => release(name);
}

test('a run is restarted once, and a restart that is sent again starts nothing', async () => {
  const free = await occupy('e');
  const { body: run } = await start({ name: 'emp_type1' });
  await program.send('POST', `/v1/runs/${run.runId}/cancel?wait=60`);
  free();
  const key = { 'idempotency-key': 'again' };
  const { body: first } = await restart(run, key);
  expect(await restart(run, key)).toMatchObject({ status: 200, body: { runId: first.runId } });
  expect((await restart(run)).body.error).toContain(
    `has been restarted already, as run ${first.runId}`,
  );
});

test("a workflow's second restart is a conflict, and so is the key of another run's restart", async () => {
  const tasks = [{ kind: 'sql', name: 's', connection: 'hr', sql: 'DELETE FROM nope' }];
  const failed = async (name) => {
    saveWorkflow(project, name, { tasks });
    return (await start({ name }, '?wait=60')).body;
  };
  const [one, other] = [await failed('f1'), await failed('f2')];
  const key = { 'idempotency-key': 'retry-1' };
  expect(await restart(one, key)).toMatchObject({ status: 201, body: { restartOf: one.runId } });
  expect(await restart(other, key)).toMatchObject({ status: 409, body: { code: 'conflict' } });
  expect(await restart(one)).toMatchObject({
    status: 409,
    body: { error: expect.stringContaining('has been restarted already') },
  });
});

test("neither the queue nor a restart lets an operator's value name a connection", async () => {
  const ask = (connection) => ({
    parameters: [{ name: 'DB', type: 'string', value: 'hr' }],
    tasks: [{ kind: 'sql', name: 's', connection, sql: 'SELECT $$DB' }],
  });
  const request = { name: 'asking', parameters: { DB: 'erp' } };
  const free = await occupy('f');
  saveWorkflow(project, 'asking', ask('$$DB'));
  expect((await start(request)).status).toBe(403);
  saveWorkflow(project, 'asking', ask('hr'));
  const { body: run } = await start(request);
  saveWorkflow(project, 'asking', ask('$$DB'));
  free();
  expect((await follow(run)).error).toContain('only a designer may give it');
  expect((await restart(run)).body.error).toContain('only a designer may give it');
});

test('the restart of an apply that wrote nothing goes by its plan', async () => {
  const { runId } = await program.call('runs.plan', { kind: 'mapping', name: 'emp_type2' });
  await expect
    .poll(async () => (await program.call('runs.getPlan', { runId })).status, { timeout: 30_000 })
    .toBe('succeeded');
  const free = await occupy('g');
  const applied = await program.call('runs.applyPlan', { runId });
  await program.send('POST', `/v1/runs/${applied.runId}/cancel?wait=60`);
  free();
  const key = { 'idempotency-key': 'applied' };
  const { body } = await restart(applied, key);
  expect(body).toMatchObject({ status: 'succeeded', planId: runId });
  expect(await restart(applied, key)).toMatchObject({ status: 200, body: { runId: body.runId } });
});

test('a long input is checked only up to its first fault, and is never recorded whole', async () => {
  const links = Array(1000).fill({});
  const faultsOf = (input) => {
    try {
      parseInput(mappingSchema.pick({ links: true }), input);
    } catch ({ issues }) {
      return issues.length;
    }
  };
  expect(
    [links, links.map(() => ({ from: 'a', to: 'b' }))].map((one) => faultsOf({ links: one })),
  ).toEqual([1, 1]);
  const long = 'x'.repeat(200_000);
  const { text } = await administrator.post('mappings.validate', { nodes: [], links, [long]: 1 });
  expect(text).toContain('links.0.from');
  await program.post('state.set', { name: long, value: long, environment: long, runId: long });
  expect(JSON.stringify(await administrator.call('audit.list', { limit: 1 })).length).toBeLessThan(
    5000,
  );
});

async function queuedBehind(name, ...options) {
  const server = await serveProject(project, 0, '--sign-in', ...options);
  const client = new Visitor(new URL(server.address).port, program.headers);
  saveWorkflow(project, name, { tasks: [held(name)] });
  const going = (await client.send('POST', '/v1/runs', { name })).body;
  const queued = (await client.send('POST', '/v1/runs', { name: 'idle' })).body;
  return { server, client, going, queued };
}

test('a server that is told to stop takes no run, and lets one finish', async () => {
  const { server, client, going, queued } = await queuedBehind('slow', '--grace', '60');
  const health = async () =>
    (await client.send('GET', '/health', undefined, { host: 'balancer' })).body.status;
  expect(await health()).toBe('ok');
  const followed = client.send('GET', `/v1/runs/${going.runId}?wait=60`);
  server.child.kill('SIGTERM');
  await expect.poll(health).toBe('stopping');
  expect(await follow(queued)).toMatchObject({
    status: 'failed',
    error: 'The server was stopped before the run began.',
  });
  expect((await client.send('POST', '/v1/runs', { name: 'idle' })).status).toBe(503);
  release('slow');
  expect((await followed).body.status).toBe('succeeded');
  expect((await server.finished).status).toBe(0);
});

test('a run that was queued when its server died has failed', async () => {
  const { server, queued } = await queuedBehind('doomed');
  server.child.kill('SIGKILL');
  await server.finished;
  const { stdout } = await rowloom(project, 'show', queued.runId, '--json');
  expect(JSON.parse(stdout)).toMatchObject({
    status: 'failed',
    error: 'Rowloom was stopped during the run.',
  });
});

test.each(
  [
    ['/api/mappings.save', '['.repeat(100_000), 400, 'The request is nested more than 64 deep.'],
    ['/v1/runs', '{"a":'.repeat(65), 400, 'The request is nested more than 64 deep.'],
    [
      '/api/mappings.validate',
      `[${'0,'.repeat(1_000_000)}0]`,
      413,
      'The request has more than 1,000,000 values.',
    ],
    ['/session', ' '.repeat(5000), 413, 'The request is larger than 4 KB.'],
  ].map(([path, body, status, message]) => ({ path, body, status, message })),
)('$path says: $message', async ({ path, body, status, message }) => {
  const answer = await administrator.send('POST', path, body);
  expect([answer.status, answer.body.error.message ?? answer.body.error]).toEqual([
    status,
    message,
  ]);
});

test.each([
  [{ 'content-length': 2 ** 30 }, 1],
  [{}, 33 * 2 ** 20],
])('a request with %j is refused before it has all been sent', async (length, bytes) => {
  const headers = { ...administrator.headers, 'content-type': 'application/json', ...length };
  const sent = request({
    host: '127.0.0.1',
    port,
    method: 'POST',
    path: '/api/mappings.save',
    headers,
  });
  sent.write(Buffer.alloc(bytes, ' '));
  const [response] = await once(sent, 'response');
  expect(Buffer.concat(await response.toArray()).toString()).toContain(
    'The request is larger than 32 MB.',
  );
  sent.destroy();
});

test('depth is that of the JSON, whatever its strings hold', () => {
  const depthOf = (value) =>
    value instanceof Object ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;
  const stringUnit = fc.constantFrom('"', '\\', '[', ']', '{', ',', 'a');
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit }), (value) => {
      const wrapped = (depth) => {
        const more = depth - depthOf(value);
        return () => checkShape('['.repeat(more) + JSON.stringify(value) + ']'.repeat(more));
      };
      expect(wrapped(64)).not.toThrow();
      expect(wrapped(65)).toThrow('nested');
    }),
    { seed: 11, numRuns: 500 },
  );
});
