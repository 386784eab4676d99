import { removeEnvironment } from '@rowloom/project';
import { RowloomError } from '@rowloom/values';
import type { Workspace } from './workspace.ts';

/** A run that is going on would lose its connections between two tasks. */
export async function removeIdleEnvironment(workspace: Workspace): Promise<void> {
  const { project } = workspace;
  const [runId] = await (await workspace.store()).history.running();
  if (runId !== undefined) {
    const message = `Run ${runId} is going on in ${project.environment}. Wait for it to end, or cancel it.`;
    throw new RowloomError('already-running', message);
  }
  removeEnvironment(project);
}
