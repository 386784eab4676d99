import type { CompareQuestion } from '@rowloom/engine';
import type { Comparison } from '@rowloom/mapping';
import { withScratch } from './scratch.ts';
import type { Workspace } from './workspace.ts';

export function compare(
  { project, workers, connections: all }: Workspace,
  question: CompareQuestion,
  signal?: AbortSignal,
): Promise<Comparison> {
  const names = [question.new.connection, question.old.connection];
  const connections = Object.fromEntries(names.map((name) => [name, all.resolve(name)]));
  return withScratch(project, (scratch) =>
    workers.call('compareTables', { ...question, connections, scratch }, signal),
  );
}
