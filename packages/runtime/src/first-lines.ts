import type { FirstLinesRequest } from '@rowloom/engine';
import { withScratch } from './scratch.ts';
import type { Workspace } from './workspace.ts';

export function firstLinesOf(
  { project, workers }: Workspace,
  request: Omit<FirstLinesRequest, 'scratch'>,
  signal?: AbortSignal,
): Promise<string> {
  return withScratch(project, (scratch) =>
    workers.call('firstLines', { ...request, scratch }, signal),
  );
}
