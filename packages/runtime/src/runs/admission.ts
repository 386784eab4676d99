import {
  asRunProblem,
  FORBIDDEN,
  incrementalSourcesOf,
  NO_VALUE,
  type ParameterFile,
  type RunChoices,
} from '@rowloom/mapping';
import { type Diagnostic, isError, RowloomError } from '@rowloom/values';
import {
  allSteps,
  appliesTo,
  Scopes,
  settableIn,
  strayValues,
  variantsOf,
  type WorkflowPlan,
} from '@rowloom/workflow';
import { filesOf, readParameterFile } from '../project-files.ts';
import { withOwnState } from '../state-claims.ts';
import { planFor, problemsOf, type Runnable } from '../validate.ts';
import type { Workspace } from '../workspace.ts';
import type { RunOptions } from './run-context.ts';
import { requireValuesOnly } from './value-parameters.ts';

/** A parameter without a value stops a run at its start, unless a task may yet give it one. */
function obstacleTo(
  { flow }: WorkflowPlan,
  problems: readonly Diagnostic[],
): Diagnostic | undefined {
  const assigns = allSteps(flow).some(
    ({ task }) =>
      task.kind === 'assignment' || ['into', 'copyOut', 'parameterFile'].some((key) => key in task),
  );
  return (
    problems.find(isError) ??
    (assigns ? undefined : problems.filter(({ code }) => code === NO_VALUE).map(asRunProblem)[0])
  );
}

/** What a run is given and has no use for is most likely a slip, and would quietly leave the defaults in place. */
export function checkChoices(
  plan: WorkflowPlan,
  { parameters = {}, backfill }: RunChoices,
  file?: ParameterFile,
): void {
  const { flow, loads } = plan;
  const [stray] = strayValues(flow.name, Object.keys(parameters), settableIn(flow, plan));
  if (stray && plan.failures.size === 0) throw new RowloomError('unknown-parameter', stray);
  if (file && !appliesTo(file, allSteps(flow)))
    throw new RowloomError(
      'parameter-file',
      `No heading of ${file.name} is for ${flow.name} or its tasks. Use [Global], or [folder.WF:${flow.name}].`,
    );
  const isIncremental = [...loads.values()]
    .flatMap(variantsOf)
    .some(({ analysis }) => incrementalSourcesOf(analysis).length > 0);
  if (backfill && !isIncremental && plan.failures.size === 0)
    throw new RowloomError(
      'bad-range',
      `${flow.name} has no incremental source, so there is no range to load.`,
    );
}

/** What a run of something would go through. It fails unless every task is valid. */
export function admittedPlan(
  { project }: Workspace,
  item: Runnable,
  { choices = {}, isValuesOnly }: Pick<RunOptions, 'choices' | 'isValuesOnly'>,
  saved: Record<string, string>,
): WorkflowPlan {
  const parameterFile =
    choices.parameterFile === undefined
      ? undefined
      : readParameterFile(project, choices.parameterFile);
  const plan = planFor(
    item,
    new Scopes(withOwnState(filesOf(project), project), {
      parameters: choices.parameters,
      parameterFile,
      saved,
    }),
  );
  checkChoices(plan, choices, parameterFile);
  if (isValuesOnly) requireValuesOnly(plan, Object.keys(choices.parameters ?? {}));
  const obstacle = obstacleTo(plan, problemsOf(item, plan));
  if (obstacle) throw RowloomError.from(obstacle);
  return plan;
}

/** Refuses the user before a run is queued or recorded. Its other faults are found when it begins. */
export function requireAllowed(workspace: Workspace, item: Runnable, options: RunOptions): void {
  try {
    if (options.isValuesOnly && options.choices?.parameters)
      admittedPlan(workspace, item, options, {});
  } catch (error) {
    if (!(error instanceof RowloomError) || error.code === FORBIDDEN) throw error;
  }
}

/** What a SQL task changes is not known, so it keeps a whole run from being undone. As a clause. */
export function sqlTaskIn({ flow }: WorkflowPlan): string | undefined {
  const step = allSteps(flow).find(({ task }) => task.kind === 'sql' && !task.disabled);
  return step && `it has the SQL task ${step.path}`;
}
