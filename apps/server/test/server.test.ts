import { once } from 'node:events';
import { request } from 'node:http';
import { rowloom, serveProject, temporaryFolder } from '@rowloom/testing';
import { afterAll, expect, test } from 'vitest';
import { appRouter } from '../src/router.ts';

const project = temporaryFolder();
await rowloom(project, 'init', '--demo');
const server = await serveProject(project);
const { port, searchParams } = new URL(server.address);
const AUTHORISED = { authorization: `Bearer ${searchParams.get('token')}` };

afterAll(() => server.stop());

async function post(procedure, input, headers = AUTHORISED) {
  const options = {
    host: '127.0.0.1',
    port,
    path: `/api/${procedure}`,
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
  };
  const [response] = await once(request(options).end(JSON.stringify(input)), 'response');
  const text = Buffer.concat(await response.toArray()).toString();
  return {
    status: response.statusCode,
    text,
    body: text.startsWith('{') ? JSON.parse(text) : undefined,
  };
}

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
