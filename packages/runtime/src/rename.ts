import type { Renaming } from '@rowloom/mapping';
import { type ItemUser, renameFile } from '@rowloom/project';
import { RowloomError } from '@rowloom/values';
import { PlanStore } from './plans/plan-store.ts';
import type { Workspace } from './workspace.ts';

export { changeFolders, duplicateFile, readFolders, usersOf } from '@rowloom/project';

/** Renames a file, with its references and its runs. Returns the files that followed. */
export async function renameItem(workspace: Workspace, renaming: Renaming): Promise<ItemUser[]> {
  const { kind, from, to } = renaming;
  if (kind !== 'mapping' && kind !== 'workflow') return renameFile(workspace.project, renaming);
  const { history } = await workspace.store();
  if (await history.isInUse(kind, from)) {
    const message = `${from} is running. Rename it when that has ended.`;
    throw new RowloomError('already-running', message);
  }
  const followers = await history.rename(kind, from, to, () =>
    renameFile(workspace.project, renaming),
  );
  new PlanStore(workspace.project).discard(kind, from);
  return followers;
}
