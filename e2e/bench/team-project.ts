import { Project, Store } from '../../packages/project/src/index.ts';
import { measureCommand } from './measure.ts';
import { settle, type Warehouse } from './workload.ts';

export const SIZES = {
  users: 20,
  runs: 4,
  pastRuns: 10_000,
  mappings: 500,
  workflows: 100,
  rows: 200_000,
};

export const LOADS = Array.from({ length: SIZES.runs }, (_, at) => `load_${at}`);

async function addLoads(site: Warehouse): Promise<void> {
  const { source, project } = site;
  await source.exec(`CREATE TABLE customer AS SELECT i AS id, md5(i::text) AS name, i % 97 AS region,
    (i / 7.0)::numeric(12,2) AS balance FROM generate_series(1, ${SIZES.rows}) i; ALTER TABLE customer ADD PRIMARY KEY (id);
    CREATE TABLE branch AS SELECT * FROM customer LIMIT 5000; ALTER TABLE branch ADD PRIMARY KEY (id)`);
  const create = (kind: string, name: string, table: string) =>
    measureCommand(project, [
      'new',
      kind,
      name,
      '--source',
      `source:${table}`,
      '--target',
      `warehouse:${name}`,
      '--create-target',
    ]);
  for (const name of LOADS) await create('copy', name, 'customer');
  await create('scd2', 'dimension', 'branch');
  await measureCommand(project, ['run', 'dimension']);
  await settle(site);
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

export async function addTeamProject(site: Warehouse): Promise<void> {
  await addLoads(site);
  addFiles(site.project);
  await addHistory(site.project);
}
