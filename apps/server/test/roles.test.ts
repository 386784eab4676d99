import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeAuditEntry, includesRole, ROLES } from '@rowloom/mapping';
import { rowloom, Visitor } from '@rowloom/testing';
import { describe, expect, test } from 'vitest';
import { ruleOf } from '../src/access/rules.ts';
import { appOf } from '../src/app.ts';
import { appRouter } from '../src/router.ts';
import { allRoutes } from '../src/routes/index.ts';
import { saveWorkflow, serveTeam } from './team.ts';

const team = await serveTeam();
const { project, viewer, operator, designer, administrator } = team;
const nobody = new Visitor(team.port);
const PROCEDURES = Object.entries(appRouter._def.procedures);
const ROUTES = allRoutes('designer');

const refusal = async (answer) => {
  const { status, body } = await answer;
  return `${status} ${body.error?.message ?? body.error}`;
};

async function lastEntries(count, search) {
  const entries = await administrator.call('audit.list', { limit: count, search });
  return entries.map((entry) => `${entry.user}: ${describeAuditEntry(entry)}`).reverse();
}

async function ended(user, { runId }) {
  return (await user.send('GET', `/v1/runs/${runId}?wait=60`)).body;
}

describe('every procedure and route', () => {
  test('has a rule, and what changes something is audited', () => {
    expect(PROCEDURES.length).toBeGreaterThan(90);
    expect(PROCEDURES.filter(([path]) => !ruleOf(path)).map(([path]) => path)).toEqual([]);
    const changing = PROCEDURES.filter(([, { _def }]) => _def.type === 'mutation');
    expect(changing.filter(([path]) => !ruleOf(path).audit).map(([path]) => path)).toEqual([]);
    const served = appOf(ROUTES, { authentication: {} }, {}).router.stack.map(
      ({ route }) => route?.path,
    );
    // Without a path are the log, the headers and the handler of errors.
    expect(served).toEqual([undefined, undefined, ...ROUTES.map(({ path }) => path), undefined]);
  });

  test('is closed to strangers and to those who may not edit, but for these', () => {
    expect(ROUTES.filter(({ rule }) => rule === 'anyone').map(({ path }) => path)).toEqual([
      '/health',
      '/session',
      '/session/first',
      '/assets/:file',
      '/{*page}',
    ]);
    const changedBy = (role) =>
      PROCEDURES.map(([path]) => path).filter(
        (path) => ruleOf(path).audit && ruleOf(path).role === role,
      );
    expect(changedBy('viewer')).toEqual(['tokens.add', 'tokens.revoke']);
    expect(changedBy('operator').sort()).toEqual([
      'demo.nextDay',
      'runs.applyPlan',
      'runs.cancel',
      'runs.plan',
      'runs.restart',
      'runs.start',
      'runs.undo',
      'tests.run',
    ]);
    expect(
      changedBy('designer').filter((path) => /^(connections|environments|users)\./.test(path)),
    ).toEqual([]);
  });

  test('lets in just the roles of its rule', async () => {
    const addresses = [
      ...PROCEDURES.map(([path]) => ({ method: 'post', path: `/api/${path}`, rule: ruleOf(path) })),
      ...ROUTES.filter(({ rule }) => rule !== 'anyone'),
    ];
    const outcomeOf = (status) => ([401, 403].includes(status) ? status : 'let in');
    saveWorkflow(project, 'idle', { tasks: [] });
    for (const { method, path, rule: own } of addresses) {
      const isRun = method === 'post' && path.startsWith('/v1/');
      const rule = isRun ? ruleOf('runs.start') : own;
      const input = isRun ? { name: path === '/v1/runs' ? 'idle' : undefined } : 0;
      const ask = async (user) => {
        const body = ['get', 'delete'].includes(method) ? undefined : input;
        return outcomeOf((await user.send(method, path.replaceAll(':', ''), body)).status);
      };
      expect([path, await ask(nobody)]).toEqual([path, 401]);
      for (const role of method === 'delete' || path.includes('nextDay') ? [] : ROLES)
        expect([path, role, await ask(team[role])]).toEqual([
          path,
          role,
          includesRole(role, rule.role) ? 'let in' : 403,
        ]);
    }
  });
});

test('a viewer previews the saved mapping, whatever draft is sent', async () => {
  const { content } = await viewer.call('mappings.get', { name: 'emp_type1' });
  const nodes = content.nodes.map((node) =>
    node.kind === 'source' ? { ...node, filter: 'EMPNO = 7369' } : node,
  );
  const input = {
    name: 'emp_type1',
    mapping: { nodes, links: content.links },
    groups: [{ node: 'src_EMP', group: '' }],
  };
  const rowsFor = async (user) => (await user.call('mappings.preview', input)).nodes[0].rows.length;
  expect([await rowsFor(viewer), await rowsFor(operator), await rowsFor(designer)]).toEqual([
    14, 14, 1,
  ]);
});

test('an operator gives values, and no name or force', async () => {
  const parameters = [
    { name: 'DAY', type: 'string', value: 'a' },
    { name: 'TABLE', type: 'name', value: 'EMP$$SUFFIX' },
    { name: 'SUFFIX', type: 'string', value: ' ' },
    { name: 'DB', type: 'string', value: 'hr' },
    { name: 'HANDED', type: 'string', value: 'hr' },
    { name: 'QUOTED', type: 'string', value: 'day' },
  ];
  const ask = { kind: 'sql', name: 'ask', connection: '$$DB', sql: 'SELECT $$DAY' };
  const quoting = { ...ask, sql: 'SELECT $$DAY AS "$$QUOTED"' };
  saveWorkflow(project, 'inner', {
    parameters: [{ name: 'INNER', type: 'name', value: 'hr' }],
    tasks: [{ ...ask, connection: '$$INNER' }],
  });
  const call = { kind: 'workflow', name: 'call', workflow: 'inner', copyIn: { INNER: 'HANDED' } };
  saveWorkflow(project, 'given', {
    parameters,
    tasks: [quoting, call],
    links: [{ from: 'ask', to: 'call' }],
  });
  const start = (user, given, procedure = 'runs.start') =>
    user.post(procedure, { kind: 'workflow', name: 'given', choices: { parameters: given } });
  for (const name of ['TABLE', 'suffix', 'DB', 'HANDED', 'INNER', 'QUOTED'])
    for (const procedure of ['runs.start', 'runs.plan'])
      expect(await refusal(start(operator, { [name]: 'hr' }, procedure))).toBe(
        `403 $$${name} may name a connection, a table, a column or a file, so only a designer may give it.`,
      );
  const forced = operator.post('runs.start', { kind: 'workflow', name: 'given', force: true });
  expect(await refusal(forced)).toBe(
    '403 Only a designer may override a guard, and you are an operator.',
  );
  expect(await operator.call('runs.list', { workflow: 'given', limit: 5 })).toEqual([]);

  const run = (await start(operator, { DAY: "o'clock" })).body.result.data;
  expect(await ended(viewer, run)).toMatchObject({ status: 'succeeded', user: 'operator' });
  const named = (await start(designer, { DB: 'erp' })).body.result.data;
  expect((await ended(viewer, named)).status).toBe('succeeded');
});

test('only an administrator says which commands there are', async () => {
  const REFUSED =
    '403 Only an administrator may add, change or remove a command, and you are a designer.';
  const command = { kind: 'command', name: 'c', command: 'touch made', disabled: true };
  const file = (...tasks) => ({ name: 'shell', content: { formatVersion: 1, tasks } });
  expect(await refusal(designer.post('workflows.create', file(command)))).toBe(REFUSED);
  await administrator.call('workflows.create', file(command));
  const load = { kind: 'mapping', name: 'm', mapping: 'emp_type1' };
  for (const [procedure, input] of [
    ['workflows.save', file({ ...command, command: 'touch other' })],
    ['workflows.save', file({ ...command, disabled: false })],
    ['workflows.save', file(command, { ...load, commandAfter: 'id' })],
    ['workflows.save', file()],
    ['workflows.remove', { name: 'shell' }],
    ['explorer.duplicate', { kind: 'workflow', from: 'shell', to: 'twin' }],
  ])
    expect([procedure, await refusal(designer.post(procedure, input))]).toEqual([
      procedure,
      REFUSED,
    ]);
  await designer.call('workflows.save', file(load, { ...command, name: 'renamed' }));
  const removedAt = await administrator.call('workflows.remove', { name: 'shell' });
  expect(
    await refusal(
      designer.post('explorer.restore', { kind: 'workflow', name: 'shell', removedAt }),
    ),
  ).toBe(REFUSED);
});

test("a designer's fragment never reaches the shell, from the server or the command line", async () => {
  saveWorkflow(project, 'echo', {
    parameters: [{ name: 'WORDS', type: 'fragment', value: '; touch planted' }],
    tasks: [{ kind: 'command', name: 'c', command: 'echo $$WORDS' }],
  });
  expect((await rowloom(project, 'run', 'echo')).stderr).toContain(
    'in a project with accounts, a command takes no fragment',
  );
  expect(existsSync(join(project, 'planted'))).toBe(false);
});

test('a workflow cannot have a hidden file or one outside the project read as its parameters', async () => {
  for (const parameterFile of ['.rowloom/.gitignore', '../none', process.execPath]) {
    saveWorkflow(project, 'peek', {
      parameterFile,
      tasks: [{ kind: 'decision', name: 'd', condition: '1' }],
    });
    const { error } = await designer.call('runs.start', { kind: 'workflow', name: 'peek' });
    expect(error).toContain('is outside the project, or hidden');
  }
});

test('the audit log says who changed, ran, undid and reset what, and holds no password', async () => {
  let { content, revision } = await designer.call('mappings.get', { name: 'emp_type2' });
  for (const description of ['a', 'ab', 'abc'])
    revision = await designer.call('mappings.save', {
      name: 'emp_type2',
      content: { ...content, description },
      revision,
    });
  await viewer.post('mappings.save', { name: 'emp_type2', content, revision });
  const run = await operator.call('runs.start', {
    kind: 'mapping',
    name: 'emp_type2',
    choices: { full: true },
  });
  await ended(operator, run);
  await operator.call('runs.undo', { runId: run.runId });
  const [{ name }] = await viewer.call('state.values');
  await designer.call('state.set', { name, value: null });
  const settings = {
    kind: 'postgres',
    host: '127.0.0.1',
    port: 1,
    tls: 'off',
    database: 'd',
    user: 'u',
    password: 'hunter2hunter2',
  };
  await administrator.call('connections.save', { name: 'pg', settings, isNew: true });
  expect(await lastEntries(6)).toEqual([
    'designer: changed mapping emp_type2 (3 times)',
    'viewer: refused: changed mapping emp_type2',
    'operator: ran mapping emp_type2 (full)',
    'operator: undid mapping emp_type2',
    `designer: reset saved value ${name}`,
    'administrator: created connection pg',
  ]);
  expect(await lastEntries(9, 'EMP_type2 refused')).toEqual([
    'viewer: refused: changed mapping emp_type2',
  ]);
  await rowloom(project, 'connection', 'remove', 'pg');
  const [entry] = JSON.parse((await rowloom(project, 'audit', '--json')).stdout).entries;
  expect(entry).toMatchObject({ via: 'command line', action: 'deleted', subject: 'connection pg' });
  const stored = ['', '-wal'].map((end) =>
    readFileSync(join(project, `.rowloom/audit.db${end}`), 'latin1'),
  );
  expect(stored.join()).not.toMatch(/hunter2|correct horse/);
});

test('the entry of a refused call says what its input leaves unnamed', async () => {
  await viewer.post('mappings.remove', { name: 7 });
  await viewer.post('explorer.rename', { from: 'emp_type1' });
  await viewer.post('runs.undo', []);
  expect(await lastEntries(3)).toEqual([
    'viewer: refused: deleted an unnamed mapping',
    'viewer: refused: renamed emp_type1',
    'viewer: refused: undid something unnamed',
  ]);
  const entries = PROCEDURES.map(([path]) => ruleOf(path).audit?.({}));
  expect(JSON.stringify(entries)).not.toContain('undefined');
});

test('two people who have one mapping open are told of each other', async () => {
  const file = { kind: 'mapping', name: 'emp_type1' };
  await viewer.call('project.watch', file);
  const { content, revision } = await designer.call('mappings.get', file);
  const saved = await designer.call('mappings.save', {
    ...file,
    content: { ...content, description: 'd' },
    revision,
  });
  expect(await administrator.call('project.watch', file)).toEqual({
    revision: saved,
    savedBy: 'designer',
    others: [
      { name: 'viewer', isEditing: false },
      { name: 'designer', isEditing: true },
    ],
  });
  expect((await administrator.post('mappings.save', { ...file, content, revision })).status).toBe(
    409,
  );
});
