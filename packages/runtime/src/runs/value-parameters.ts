import {
  FORBIDDEN,
  keyOfParameter,
  parametersIn,
  type ResolvedParameter,
  type ResolvedParameters,
  type Task,
  variableNamesOf,
} from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import { allFlows, allSteps, type Step, variantsOf, type WorkflowPlan } from '@rowloom/workflow';

/** The texts in which a task names a connection or a file. */
function namesIn(task: Task): string[] {
  const holder: { name: string; connection?: string; file?: string } = task;
  const own = [holder.connection ?? '', holder.file ?? ''];
  if (task.kind === 'notification') return [task.notice.connection];
  const notices =
    'onSuccess' in task || 'onFailure' in task ? [task.onSuccess, task.onFailure] : [];
  const scripts = (task.kind === 'mapping' ? [task, task.full ?? {}] : []).flatMap(
    ({ preSql = [], postSql = [] }) => [...preSql, ...postSql],
  );
  return [
    ...own,
    ...[...notices, ...scripts].flatMap((one) => one?.connection ?? []),
    ...Object.values((task.kind === 'mapping' && task.connections) || {}),
  ];
}

/** Those that are declared as names or stand in one, and all that they mention. */
function naming(texts: readonly string[], parameters: ResolvedParameters): ResolvedParameter[] {
  const declared = [...parameters.values()].filter(({ use }) => use === 'name');
  return parametersIn([...texts, ...declared.map(({ name }) => name)], parameters);
}

function namingAt(step: Step, { scopes, loads }: WorkflowPlan): ResolvedParameter[] {
  const load = loads.get(step);
  const texts = namesIn(step.task);
  const inLoads = (load ? variantsOf(load) : []).flatMap(({ analysis: { nodes, parameters } }) => {
    const names = [...nodes.values()].flatMap(({ written }) => variableNamesOf(written));
    return naming([...texts, ...names.map(({ text }) => text)], parameters);
  });
  return [...inLoads, ...naming(texts, scopes.parametersAt(step.flow, step))];
}

/** The keys of the parameters that decide which connection, table, column or file is used. */
function namingKeys(plan: WorkflowPlan): Set<string> {
  const steps = allSteps(plan.flow);
  const found = [
    ...steps.flatMap((step) => namingAt(step, plan)),
    ...allFlows(plan.flow).flatMap((flow) =>
      naming([flow.workflow.onFailure?.connection ?? ''], plan.scopes.parametersAt(flow)),
    ),
  ];
  const keys = new Set(
    found.flatMap(({ name, aliases = [] }) => [name.slice(2), ...aliases]).map(keyOfParameter),
  );
  const copies = steps.flatMap(({ task }) =>
    Object.entries(('copyIn' in task && task.copyIn) || {}),
  );
  // A set is iterated over what is added meanwhile too, and so this follows copies of copies.
  for (const key of keys)
    for (const [name, variable] of copies)
      if (keyOfParameter(name) === key) keys.add(keyOfParameter(variable));
  return keys;
}

/** An operator chooses the rows of a load, and never where they come from or go. */
export function requireValuesOnly(plan: WorkflowPlan, given: readonly string[]): void {
  const keys = given.length > 0 ? namingKeys(plan) : undefined;
  const name = given.find((one) => keys?.has(keyOfParameter(one)));
  if (name === undefined) return;
  const message = `$$${name} names a connection, a table, a column or a file, so only a designer may give it.`;
  throw new RowloomError(FORBIDDEN, message);
}
