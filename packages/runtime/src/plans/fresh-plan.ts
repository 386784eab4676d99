import type { PlanReport } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import { withScratch } from '../scratch.ts';
import type { Workspace } from '../workspace.ts';
import { PlanStore } from './plan-store.ts';

/** Each task checks its targets under their locks. This keeps the first from writing if a later one would refuse. */
export async function requireFresh(
  workspace: Workspace,
  { runId, tasks }: PlanReport,
  lockTimeoutMilliseconds?: number,
): Promise<void> {
  const { project, workers } = workspace;
  const loads = tasks.filter(({ tables }) => tables.length > 0);
  if (loads.length < 2) return;
  const savedState = await (await workspace.store()).state.all();
  for (const { name, mapping = name, connections = [] } of loads) {
    const request = {
      name: mapping,
      folder: new PlanStore(project).folderOf(runId, name),
      connections: workspace.settingsOf(connections),
      rejectPrefix: '',
      isTrial: true,
      savedState,
      lockTimeoutMilliseconds,
    };
    const { report } = await withScratch(project, (scratch) =>
      workers.call('applySaved', { ...request, scratch }),
    );
    if (report.error) throw new RowloomError(report.error.code, `${name}: ${report.error.message}`);
  }
}
