import type { RunRequest } from '@rowloom/engine';
import { sameName } from '@rowloom/expression';
import type { ProjectScope, TaskReport } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import {
  type Attempt,
  loadOf,
  type MappingStep,
  parameterCalled,
  type TaskLoad,
} from '@rowloom/workflow';
import type { Workspace } from '../workspace.ts';
import type { RunContext } from './run-context.ts';
import { shortDigest } from './short-digest.ts';

function clusterOf({ connections }: Workspace, scope: ProjectScope): RunRequest['cluster'] {
  const names = (scope.connections ?? []).flatMap(({ name, kind }) =>
    kind === 'trino' ? name : [],
  );
  const [name, other] = names;
  const settings = name === undefined || other ? undefined : connections.resolve(name);
  if (name !== undefined && settings?.kind === 'trino') return { name, settings };
  const message = other
    ? `The project has several connections to Trino: ${names.join(', ')}. Keep one in each environment.`
    : 'The project has no connection to Trino. Add one, as with: rowloom connection add cluster trino://USER@HOST:PORT';
  throw new RowloomError('unknown-connection', message);
}

/** What a run and a plan both ask of the engine for a mapping task. */
export async function requestFor(
  step: MappingStep,
  reportOf: Attempt['reportOf'],
  { workspace, plan, requests, options, facts }: RunContext,
): Promise<{ task: TaskLoad; request: Omit<RunRequest, 'scratch' | 'rejectPrefix'> }> {
  const { parameterFile, errorLimit, name } = step.task;
  if (parameterFile) plan.scopes.files.rereadTaskFile(parameterFile);
  const task = loadOf(step, plan.scopes);
  const load = requests.of(step, task, reportOf);
  const owner = shortDigest(load.owner ?? load.name);
  const engine = options.choices?.engine ?? step.task.engine;
  const request = {
    ...load,
    pendingFolder: workspace.project.privatePath('pending', owner),
    appendingFolder: workspace.project.privatePath('appending', owner),
    isRepeat: options.repeated?.includes(step.path),
    facts: { ...facts, task: name },
    force: options.force,
    engine,
    cluster: engine === 'trino' ? clusterOf(workspace, plan.scopes.files.scope) : undefined,
    isFull: options.choices?.full,
    backfill: options.choices?.backfill,
    errorLimit: options.choices?.errorLimit ?? errorLimit ?? task.load.mapping.errorLimit,
    lockTimeoutMilliseconds: options.lockTimeoutMilliseconds,
    savedState: await (await workspace.store()).state.all(),
  };
  return { task, request };
}

/** A variable gives the value that it ended with, and a parameter that with which the load ran. */
export function assigning(step: MappingStep, task: TaskLoad, report: TaskReport): TaskReport {
  const { state = [], parameters = [], variant } = report;
  const { analysis } = (variant === 'full' && task.full) || task;
  const entries = Object.entries(step.task.copyOut ?? {}).map(([variable, own]) => {
    const { name = '', value = null } = parameterCalled(own, analysis) ?? {};
    const saved = state.find(({ kind, label }) => kind === 'variable' && sameName(label, name));
    const used = parameters.find((one) => one.name === name);
    return [variable, saved ? saved.after : used ? used.value : value];
  });
  return { ...report, assigned: Object.fromEntries(entries) };
}

/** What a load says of itself, apart from what the workflow keeps track of. */
export function newsOf({
  status,
  error,
  startedAt,
  endedAt,
  attempt,
  output,
  ...news
}: TaskReport): Partial<TaskReport> {
  return news;
}
