import type { LoadRequest } from '@rowloom/engine';
import { didYouMean } from '@rowloom/expression';
import {
  checkVariant,
  type Graph,
  type GroupRef,
  groupKey,
  MAIN_GROUP,
  type Preview,
  prefixOf,
  previewableGroups,
  type RunChoices,
  type Sought,
} from '@rowloom/mapping';
import { describeDiagnostic, isError, present, RowloomError, toDiagnostic } from '@rowloom/values';
import {
  allSteps,
  isMappingStep,
  type MappingStep,
  type ProjectFiles,
  Scopes,
  type TaskLoad,
  type WorkflowPlan,
} from '@rowloom/workflow';
import { LoadRequests } from './load-requests.ts';
import { filesOf, readParameterFile } from './project-files.ts';
import { checkChoices } from './runs/admission.ts';
import { withScratch } from './scratch.ts';
import { hostOf, type TaskAddress } from './uses.ts';
import { findRunnable, planFor, type Runnable } from './validate.ts';
import type { Workspace } from './workspace.ts';

export interface PreviewInput {
  readonly name: string;
  readonly mapping: Graph;
  readonly groups: readonly GroupRef[];
  readonly sample?: number;
  readonly seek?: Sought;
  readonly withSql?: boolean;
  /** Whose settings and state to use. The mapping's own, when absent. */
  readonly as?: TaskAddress;
}

/** A mapping task of a plan, with what it runs. */
export interface FoundTask {
  readonly plan: WorkflowPlan;
  readonly step: MappingStep;
  readonly task: TaskLoad;
}

function taskAt(plan: WorkflowPlan, step: MappingStep): FoundTask {
  const task = plan.loads.get(step);
  if (!task) throw RowloomError.from(present(plan.failures.get(step)));
  return { plan, step, task };
}

function mappingSteps({ flow }: WorkflowPlan): MappingStep[] {
  return allSteps(flow).filter(isMappingStep);
}

/** The task at an address or, without one, the mapping by itself. */
export function findTask(name: string, as: TaskAddress | undefined, scopes: Scopes): FoundTask {
  const item: Runnable = as ? { kind: 'workflow', name: as.workflow } : { kind: 'mapping', name };
  const plan = planFor(item, scopes);
  const step = mappingSteps(plan).find(({ path }) => path === (as?.task ?? path));
  if (!step) throw new RowloomError('not-found', `${item.name} has no task ${as?.task}.`);
  return taskAt(plan, step);
}

export async function previewRequestOf(
  workspace: Workspace,
  { plan, step, task }: FoundTask,
): Promise<Omit<LoadRequest, 'scratch'>> {
  return {
    ...new LoadRequests(workspace, plan).of(step, task),
    facts: { project: workspace.name, workflow: plan.flow.name, task: step.task.name },
    savedState: await (await workspace.store()).state.all(),
  };
}

async function previewTask(
  workspace: Workspace,
  found: FoundTask,
  wanted: Pick<PreviewInput, 'groups' | 'sample' | 'seek' | 'withSql'> &
    Pick<RunChoices, 'backfill'> & { isFull?: boolean },
  signal?: AbortSignal,
): Promise<Preview> {
  workspace.workers.warm();
  const request = { ...(await previewRequestOf(workspace, found)), ...wanted };
  return withScratch(workspace.project, (scratch) =>
    workspace.workers.call('preview', { ...request, scratch }, signal),
  );
}

async function previewIn(
  workspace: Workspace,
  files: ProjectFiles,
  { name, as, groups, sample, seek, withSql }: Omit<PreviewInput, 'mapping'>,
  signal?: AbortSignal,
): Promise<Preview> {
  const saved = await (await workspace.store()).state.all();
  const found = findTask(name, as, new Scopes(files, { saved }));
  return previewTask(workspace, found, { groups, sample, seek, withSql }, signal);
}

/** Previews a mapping as it is in the designer, saved or not. */
export function previewDraft(
  workspace: Workspace,
  input: PreviewInput,
  signal?: AbortSignal,
): Promise<Preview> {
  const mapping = { name: input.name, content: input.mapping };
  return previewIn(workspace, filesOf(workspace.project, { mapping }), input, signal);
}

/** Previews a mapplet as it is in the designer, on the rows of the first mapping that uses it. */
export async function previewMapplet(
  workspace: Workspace,
  { name, mapping: content, groups, ...options }: PreviewInput,
  signal?: AbortSignal,
): Promise<Preview & { readonly host: string }> {
  const files = filesOf(workspace.project, { mapplet: { name, content } });
  const host = hostOf(files, name);
  if (!host)
    throw new RowloomError('no-host', 'Its rows show here once a mapping uses this mapplet.');
  const prefix = prefixOf(host.node);
  const own = (node: string): string[] =>
    node.startsWith(prefix) ? [node.slice(prefix.length)] : [];
  const inner = groups.map((group) => ({ ...group, node: prefix + group.node }));
  const wanted = { ...options, name: host.mapping, as: host.as, groups: inner };
  const preview = await previewIn(workspace, files, wanted, signal).catch((error) => {
    if (!(error instanceof RowloomError)) throw error;
    const message = `In ${host.mapping}: ${describeDiagnostic(toDiagnostic(error))}`;
    throw new RowloomError(error.code, message);
  });
  const counts = Object.entries(preview.counts).flatMap(([key, count]) =>
    own(key).map((node) => [node, count]),
  );
  return {
    ...preview,
    host: host.mapping,
    nodes: preview.nodes.flatMap((one) => own(one.node).map((node) => ({ ...one, node }))),
    queries: preview.queries.flatMap((one) => own(one.node).map((node) => ({ ...one, node }))),
    counts: Object.fromEntries(counts),
    problems: [],
  };
}

export interface SavedPreview extends RunChoices {
  readonly node?: string;
  readonly task?: string;
  readonly sample: number;
  readonly seek?: Sought;
}

/** A saved mapping by itself, or a task of a workflow, as a run with these choices would have it. */
export async function findSaved(
  workspace: Workspace,
  name: string,
  task: string | undefined,
  choices: RunChoices,
): Promise<FoundTask> {
  const { project } = workspace;
  const item: Runnable =
    project.has('mapping', name) && task === undefined
      ? { kind: 'mapping', name }
      : findRunnable(workspace, name);
  const parameterFile =
    choices.parameterFile === undefined
      ? undefined
      : readParameterFile(project, choices.parameterFile);
  const saved = await (await workspace.store()).state.all();
  const plan = planFor(
    item,
    new Scopes(filesOf(project), { parameters: choices.parameters, parameterFile, saved }),
  );
  checkChoices(plan, choices, parameterFile);
  const steps = mappingSteps(plan);
  const [step, ...others] = steps.filter(({ path }) => path === (task ?? path));
  if (!step || others.length > 0)
    throw new RowloomError(
      'not-a-mapping',
      `${name} is a workflow. Choose one of its mappings with --task: ${steps.map(({ path }) => path).join(', ')}.`,
    );
  const found = taskAt(plan, step);
  checkVariant(found.task.load.mapping, found.task.load.variant ?? {});
  return found;
}

/** Previews one node or group or, if none is named, every target. */
export async function previewSaved(
  workspace: Workspace,
  name: string,
  { node, task, sample, seek, ...choices }: SavedPreview,
): Promise<Preview> {
  const found = await findSaved(workspace, name, task, choices);
  const { load, analysis } = found.task;
  const invalid = analysis.diagnostics.find(isError);
  if (invalid && node === undefined) throw RowloomError.from(invalid);
  const targets = load.mapping.nodes
    .filter(({ kind }) => kind === 'target')
    .map((one) => ({ node: one.name, group: MAIN_GROUP }));
  const groups =
    node === undefined
      ? targets
      : groupsCalled([...analysis.nodes.values()].flatMap(previewableGroups), node);
  return previewTask(workspace, found, {
    groups,
    sample,
    seek,
    isFull: choices.full,
    backfill: choices.backfill,
  });
}

export function groupsCalled(all: readonly GroupRef[], name: string): GroupRef[] {
  const groups = all.filter((group) => group.node === name || groupKey(group) === name);
  if (groups.length > 0) return groups;
  const keys = all.map(groupKey);
  const hint = didYouMean(name, keys) || ` It has ${keys.join(', ')}.`;
  throw new RowloomError(
    'unknown-node',
    `The mapping has no node ${name} with rows to show.${hint}`,
  );
}
