import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FILE_KINDS } from '@rowloom/mapping';
import { Project } from '@rowloom/project';
import { present, RowloomError } from '@rowloom/values';
import type { Workspace } from './workspace.ts';

const DAY = 'demo/day';
const DATA_FOLDER = 'data';
const DATABASES = ['hr', 'india', 'erp', 'shop', 'warehouse'] as const;

export interface DemoDay {
  readonly day: number;
  /** What changed in the source, a sentence for each table. */
  readonly changes: readonly string[];
}

/** The demo's databases are reached by their own paths, never through a connection that a user may have edited. */
async function runScript(
  workspace: Workspace,
  database: (typeof DATABASES)[number],
  file: string,
): Promise<string> {
  const { project, installation, workers } = workspace;
  if (!project.settings.demo) throw new RowloomError('not-a-demo', 'This project is not the demo.');
  const script = readFileSync(join(installation.demo, 'sql', file), 'utf8');
  mkdirSync(join(project.root, DATA_FOLDER), { recursive: true });
  await workers.call('runDemoScript', {
    name: database,
    path: join(project.root, DATA_FOLDER, `${database}.db`),
    script,
  });
  return script;
}

export async function demoDay(workspace: Workspace): Promise<number> {
  return Number((await (await workspace.store()).state.all())[DAY] ?? 1);
}

/** Puts the demo's tables back to their first day and, if asked, its mappings and workflows too. */
export async function resetDemo(workspace: Workspace, restoreFiles: boolean): Promise<void> {
  for (const database of DATABASES) await runScript(workspace, database, `${database}.sql`);
  await runScript(workspace, 'india', 'india-trigger.sql');
  await (await workspace.store()).state.save({ [DAY]: '1' });
  if (!restoreFiles) return;
  const original = Project.open(workspace.installation.demo);
  for (const kind of FILE_KINDS) {
    for (const name of original.list(kind))
      workspace.project.overwrite(kind, name, original.read(kind, name).content);
  }
}

/** Puts the demo into a project, unless that would replace something. */
export async function addDemo(workspace: Workspace): Promise<void> {
  const { project } = workspace;
  const original = Project.open(workspace.installation.demo);
  const files = [
    ...FILE_KINDS.flatMap((kind) => original.list(kind).map((name) => `${kind}s/${name}.json`)),
    ...DATABASES.map((name) => `${DATA_FOLDER}/${name}.db`),
  ];
  const taken = files.find((file) => existsSync(join(project.root, file)));
  if (taken) {
    const message = `The demo would replace ${taken}, so nothing was added. Run "rowloom init --demo" in an empty folder.`;
    throw new RowloomError('name-taken', message);
  }
  project.changeSettings({ demo: true });
  await resetDemo(workspace, true);
}

/** Makes the next day's changes in the sources. The last day's script for hr serves all later days. */
export async function advanceDemo(workspace: Workspace): Promise<DemoDay> {
  const day = (await demoDay(workspace)) + 1;
  const files = readdirSync(join(workspace.installation.demo, 'sql'))
    .filter((file) => file.startsWith('day-'))
    .sort();
  const script = [
    await runScript(workspace, 'hr', present(files[day - 2] ?? files.at(-1))),
    await runScript(workspace, 'india', 'india-next-day.sql'),
    await runScript(workspace, 'erp', 'erp-next-day.sql'),
  ].join('');
  await (await workspace.store()).state.save({ [DAY]: String(day) });
  return {
    day,
    changes: [...script.matchAll(/^-- (.+?)\r?$/gm)].map(([, sentence = '']) => sentence),
  };
}
