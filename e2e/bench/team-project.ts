import { Project, Store } from '../../packages/project/src/index.ts';
import type { TestDatabase } from '../../packages/testing/src/index.ts';
import { measureCommand } from './measure.ts';

export const SIZES = {
  users: 20,
  runs: 4,
  pastRuns: 10_000,
  mappings: 500,
  workflows: 100,
  rows: 200_000,
};

export const LOADS = Array.from({ length: SIZES.runs }, (_, at) => `load_${at}`);

const CUSTOMERS = `CREATE TABLE customer (id integer PRIMARY KEY, name varchar(40), region integer, balance decimal(12,2));
  WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${SIZES.rows})
  INSERT INTO customer SELECT i, 'Customer number ' || i, i % 97, i % 1000 + 0.25 FROM n;
  CREATE TABLE branch (id integer PRIMARY KEY, name varchar(40), region integer, balance decimal(12,2));
  INSERT INTO branch SELECT * FROM customer WHERE id <= 5000`;

/** Each load has a database of its own, so that none waits for another. */
async function addLoads(project: string, open: () => Promise<TestDatabase>): Promise<void> {
  for (const name of ['source', 'dimension', ...LOADS]) {
    const database = await open();
    if (name === 'source') await database.exec(CUSTOMERS);
    await measureCommand(project, ['connection', 'add', name, database.url]);
  }
  const create = (kind: string, name: string, table: string) =>
    measureCommand(project, [
      'new',
      kind,
      name,
      '--source',
      `source:${table}`,
      '--target',
      `${name}:${name}`,
      '--create-target',
    ]);
  for (const name of LOADS) await create('copy', name, 'customer');
  await create('scd2', 'dimension', 'branch');
  await measureCommand(project, ['run', 'dimension']);
}

function addFiles(root: string): void {
  const project = Project.open(root);
  const { content } = project.read('mapping', 'dimension');
  for (let at = 0; project.list('mapping').length < SIZES.mappings; at++)
    project.overwrite('mapping', `m_${at}`, content);
  for (let at = 0; at < SIZES.workflows; at++) {
    const tasks = [0, 1, 2, 3].map((step) => ({
      kind: 'mapping',
      name: `t${step}`,
      mapping: `m_${at * 4 + step}`,
    }));
    project.overwrite('workflow', `w_${at}`, { formatVersion: 1, tasks });
  }
}

/** Copies of a real run, spread over the mappings. */
async function addHistory(root: string): Promise<void> {
  const store = await Store.open(Project.open(root));
  const [{ runId }] = await store.history.list({ limit: 1 });
  const run = await store.history.get(runId);
  for (let at = 1; at < SIZES.pastRuns; at++) {
    const name = `m_${at % 400}`;
    const tasks = run.tasks.map((task) => ({ ...task, name, mapping: name }));
    await store.history.add({ ...run, runId: `${runId}-${at}`, name, tasks });
  }
  await store.close();
}

export async function addTeamProject(
  project: string,
  open: () => Promise<TestDatabase>,
): Promise<void> {
  await measureCommand(project, ['init']);
  await addLoads(project, open);
  addFiles(project);
  await addHistory(project);
}
