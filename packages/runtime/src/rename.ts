import type { Renaming } from '@rowloom/mapping';
import { type ItemUser, renameFile, Store } from '@rowloom/project';
import { RowloomError } from '@rowloom/values';
import { PlanStore } from './plans/plan-store.ts';
import type { Workspace } from './workspace.ts';

export { changeFolders, duplicateFile, readFolders, usersOf } from '@rowloom/project';

/** Renames a file, with its references and its runs in every environment. Returns the files that followed. */
export async function renameItem(workspace: Workspace, renaming: Renaming): Promise<ItemUser[]> {
  const { kind, from, to } = renaming;
  if (kind !== 'mapping' && kind !== 'workflow') return renameFile(workspace.project, renaming);
  const { project } = workspace;
  const others = project
    .environments()
    .filter((name) => name !== project.environment)
    .map((name) => project.in(name));
  const stores = await Promise.all(others.map((other) => Store.open(other)));
  try {
    const own = await workspace.store();
    for (const { history } of [own, ...stores]) {
      if (!(await history.isInUse(kind, from))) continue;
      const message = `${from} is running. Rename it when that has ended.`;
      throw new RowloomError('already-running', message);
    }
    const followers = await own.history.rename(kind, from, to, () => renameFile(project, renaming));
    for (const { history } of stores) await history.rename(kind, from, to, () => {});
    for (const one of [project, ...others]) new PlanStore(one).discard(kind, from);
    return followers;
  } finally {
    await Promise.all(stores.map((store) => store.close()));
  }
}
