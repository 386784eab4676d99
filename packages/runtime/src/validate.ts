import { didYouMean } from '@rowloom/expression';
import {
  analyse,
  checkFunction,
  hasConnection,
  NO_VALUE,
  UNFILLED,
  UNKNOWN_ENVIRONMENT,
  type Workflow,
  workflowOf,
} from '@rowloom/mapping';
import { type Diagnostic, isError, present, RowloomError, toDiagnostic } from '@rowloom/values';
import {
  type ProjectFiles,
  planOf,
  Scopes,
  validateWorkflow,
  type WorkflowPlan,
} from '@rowloom/workflow';
import { readFunctions } from './functions.ts';
import { filesOf } from './project-files.ts';
import { withOwnState } from './state-claims.ts';
import type { Workspace } from './workspace.ts';

const CHECKED_KINDS = ['mapping', 'mapplet', 'workflow', 'function'] as const;

export interface Runnable {
  readonly kind: 'mapping' | 'workflow';
  readonly name: string;
}

interface Item {
  readonly kind: (typeof CHECKED_KINDS)[number];
  readonly name: string;
}

export interface ValidatedItem extends Item {
  readonly valid: boolean;
  readonly diagnostics: readonly Diagnostic[];
}

function notFound(name: string, all: readonly Item[]): never {
  const hint = didYouMean(
    name,
    all.map((item) => item.name),
  );
  throw new RowloomError('not-found', `The project has no mapping or workflow ${name}.${hint}`);
}

/** Where a workflow and a mapping have one name, the workflow is meant. */
export function findRunnable({ project }: Workspace, name: string): Runnable {
  const all = (['mapping', 'workflow'] as const).flatMap((kind) =>
    project.list(kind).map((one) => ({ kind, name: one })),
  );
  return all.findLast((item) => item.name === name) ?? notFound(name, all);
}

export function planFor({ kind, name }: Runnable, scopes: Scopes): WorkflowPlan {
  return planOf(
    { name, workflow: kind === 'mapping' ? workflowOf([name]) : scopes.files.workflow(name) },
    scopes,
  );
}

/** Those of a mapping name its nodes, and those of a workflow its tasks. */
export function problemsOf({ kind }: Runnable, plan: WorkflowPlan): readonly Diagnostic[] {
  if (kind === 'workflow') return validateWorkflow(plan);
  const step = present(plan.flow.steps[0]);
  const found = plan.loads.get(step)?.analysis.diagnostics ?? [present(plan.failures.get(step))];
  return found.map((one) => (one.code === NO_VALUE ? { ...one, severity: 'warning' } : one));
}

/** Checks all files, or those of one name. It connects to nothing. */
export function validate(workspace: Workspace, name?: string): ValidatedItem[] {
  const { project } = workspace;
  const all = CHECKED_KINDS.flatMap((kind) =>
    project.list(kind).map((one) => ({ kind, name: one })),
  );
  const items = all.filter((item) => item.name === (name ?? item.name));
  if (name !== undefined && items.length === 0 && !project.has('test', name)) notFound(name, all);
  return validateItems(workspace, items);
}

export function validateItems(workspace: Workspace, items: readonly Item[]): ValidatedItem[] {
  const files = withOwnState(filesOf(workspace.project), workspace.project);
  return items.map((item) => {
    const diagnostics = diagnose(() => check(item, files, workspace));
    return { ...item, valid: !diagnostics.some(isError), diagnostics };
  });
}

/** An explained failure is the one diagnostic. */
export function diagnose(work: () => readonly Diagnostic[]): readonly Diagnostic[] {
  try {
    return work();
  } catch (error) {
    if (error instanceof RowloomError) return [toDiagnostic(error)];
    throw error;
  }
}

/** These keep only the schedule from running, and so do not stop a run by hand. */
function strayEnvironments({ schedule }: Workflow, known: readonly string[]): Diagnostic[] {
  return (schedule?.environments ?? [])
    .filter((name) => !known.includes(name))
    .map((name) => ({
      code: UNKNOWN_ENVIRONMENT,
      severity: 'error',
      field: 'schedule',
      message: `The schedule lists ${name}, which is not an environment of the project.${didYouMean(name, known)}`,
    }));
}

function check(
  { kind, name }: Item,
  files: ProjectFiles,
  workspace: Workspace,
): readonly Diagnostic[] {
  const { project, connections } = workspace;
  if (kind === 'workflow')
    return [
      ...validateWorkflow(planFor({ kind, name }, new Scopes(files))),
      ...strayEnvironments(files.workflow(name), project.environments()),
    ];
  if (kind === 'function') {
    const all = readFunctions(project);
    return checkFunction(present(all.find((one) => one.name === name)), all).diagnostics;
  }
  const graph = kind === 'mapping' ? files.mapping(name) : project.read(kind, name).content;
  const { nodes, diagnostics } = analyse(graph, {
    ...files.scope,
    isMapplet: kind === 'mapplet',
  });
  const used = [...nodes.values()].flatMap(({ bound, connection }) =>
    hasConnection(bound) && connection ? connection.name : [],
  );
  const unusable = [...new Set(used)].flatMap((one) =>
    diagnose(() => {
      connections.resolve(one);
      return [];
    }),
  );
  // The variable may well be set where the mapping is run.
  const softened = unusable.map(
    (one): Diagnostic =>
      ['unset-variable', UNFILLED].includes(one.code) ? { ...one, severity: 'warning' } : one,
  );
  return [...diagnostics, ...softened];
}
