import {
  type Graph,
  prefixOf,
  previewableGroups,
  type RowQuestion,
  type RunChoices,
  sourcesOf,
  type Trace,
} from '@rowloom/mapping';
import { present, RowloomError } from '@rowloom/values';
import { Scopes } from '@rowloom/workflow';
import { type FoundTask, findSaved, findTask, groupsCalled, previewRequestOf } from './previews.ts';
import { filesOf } from './project-files.ts';
import { withScratch } from './scratch.ts';
import { hostOf, type TaskAddress } from './uses.ts';
import type { Workspace } from './workspace.ts';

export interface DraftTrace {
  readonly kind: 'mapping' | 'mapplet';
  readonly name: string;
  readonly mapping: Graph;
  readonly as?: TaskAddress;
  readonly question: RowQuestion;
}

export interface SavedTrace {
  /** That of a mapping or a workflow. */
  readonly name: string;
  readonly task?: string;
  readonly choices?: RunChoices;
  /** Without a node, it is about the first source. */
  readonly question: Partial<RowQuestion>;
}

async function traceTask(
  workspace: Workspace,
  found: FoundTask,
  question: RowQuestion,
  { full: isFull, backfill }: RunChoices,
  signal?: AbortSignal,
): Promise<Trace> {
  const request = { ...(await previewRequestOf(workspace, found)), question, isFull, backfill };
  return withScratch(workspace.project, (scratch) =>
    workspace.workers.call('trace', { ...request, scratch }, signal),
  );
}

/** Follows a row through a mapping as it is in the designer. That of a mapplet goes through the first mapping that uses it. */
export async function traceDraft(
  workspace: Workspace,
  { kind, name, mapping: content, as, question }: DraftTrace,
  signal?: AbortSignal,
): Promise<Trace> {
  const files = filesOf(workspace.project, { [kind]: { name, content } });
  const scopes = new Scopes(files, { saved: await (await workspace.store()).state.all() });
  if (kind === 'mapping')
    return traceTask(workspace, findTask(name, as, scopes), question, {}, signal);
  const host = hostOf(files, name);
  if (!host) throw new RowloomError('no-host', 'No mapping uses this mapplet, so it has no rows.');
  const prefix = prefixOf(host.node);
  const inner = { ...question, node: prefix + question.node };
  const trace = await traceTask(
    workspace,
    findTask(host.mapping, host.as, scopes),
    inner,
    {},
    signal,
  );
  const steps = trace.steps.flatMap((step) =>
    step.node.startsWith(prefix) ? { ...step, node: step.node.slice(prefix.length) } : [],
  );
  return { ...trace, steps, notes: [`This is in ${host.mapping}.`, ...trace.notes] };
}

export async function traceSaved(
  workspace: Workspace,
  { name, task, choices = {}, question }: SavedTrace,
  signal?: AbortSignal,
): Promise<Trace> {
  const found = await findSaved(workspace, name, task, choices);
  const { analysis } = found.task;
  const source = sourcesOf(analysis).find(({ auxiliary }) => !auxiliary);
  const asked = question.node ?? source?.name;
  if (asked === undefined) throw new RowloomError('unknown-node', `${name} has no source.`);
  const [group] = groupsCalled([...analysis.nodes.values()].flatMap(previewableGroups), asked);
  return traceTask(workspace, found, { ...question, ...present(group) }, choices, signal);
}
