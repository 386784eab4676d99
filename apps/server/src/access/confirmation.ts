import { UNCONFIRMED } from '@rowloom/mapping';
import { protectionOf, type Workspace, type Write } from '@rowloom/runtime';
import { RowloomError } from '@rowloom/values';

/** @param confirmed the environment in which the user has agreed to this write */
export async function requireConfirmation(
  workspace: Workspace,
  write: Write,
  confirmed: string | undefined,
): Promise<void> {
  if (confirmed === workspace.project.environment) return;
  const reason = await protectionOf(workspace, write);
  if (reason)
    throw new RowloomError(
      UNCONFIRMED,
      `Nothing was written, since ${reason} and this was not confirmed.`,
    );
}
