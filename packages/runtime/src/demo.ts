import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FILE_KINDS } from '@rowloom/mapping';
import { Project } from '@rowloom/project';
import { present, RowloomError } from '@rowloom/values';
import type { Workspace } from './workspace.ts';

const DAY = 'demo/day';
const DATA_FOLDER = 'data';

export interface DemoDay {
  readonly day: number;
  /** What changed in the source, a sentence for each table. */
  readonly changes: readonly string[];
}

/** The demo's databases are reached by their own paths, never through a connection that a user may have edited. */
async function runScript(
  workspace: Workspace,
  database: 'hr' | 'warehouse',
  file: string,
): Promise<string> {
  const { project, installation, workers } = workspace;
  if (!project.settings.demo) throw new RowloomError('not-a-demo', 'This project is not the demo.');
  const script = readFileSync(join(installation.demo, 'sql', file), 'utf8');
  mkdirSync(join(project.root, DATA_FOLDER), { recursive: true });
  await workers.call('runScript', {
    name: database,
    path: join(project.root, DATA_FOLDER, `${database}.db`),
    script,
  });
  return script;
}

export async function demoDay(workspace: Workspace): Promise<number> {
  return Number((await (await workspace.history()).state())[DAY] ?? 1);
}

/** Puts the demo's tables back to their first day and, if asked, its mappings and workflows too. */
export async function resetDemo(workspace: Workspace, restoreFiles: boolean): Promise<void> {
  await runScript(workspace, 'hr', 'hr.sql');
  await runScript(workspace, 'warehouse', 'warehouse.sql');
  await (await workspace.history()).saveState({ [DAY]: '1' });
  if (!restoreFiles) return;
  const original = Project.open(workspace.installation.demo);
  for (const kind of FILE_KINDS) {
    for (const name of original.list(kind))
      workspace.project.overwrite(kind, name, original.read(kind, name).content);
  }
}

/** Makes the next day's changes in the source. The last day's script serves all later days. */
export async function advanceDemo(workspace: Workspace): Promise<DemoDay> {
  const day = (await demoDay(workspace)) + 1;
  const files = readdirSync(join(workspace.installation.demo, 'sql'))
    .filter((file) => file.startsWith('day-'))
    .sort();
  const script = await runScript(workspace, 'hr', present(files[day - 2] ?? files.at(-1)));
  await (await workspace.history()).saveState({ [DAY]: String(day) });
  return {
    day,
    changes: [...script.matchAll(/^-- (.+?)\r?$/gm)].map(([, sentence = '']) => sentence),
  };
}
