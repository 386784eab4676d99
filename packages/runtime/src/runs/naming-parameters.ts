import {
  type ConnectionKind,
  DATABASE_KINDS,
  databaseTargetsOf,
  fileNameTexts,
  formulasOf,
  hasConnection,
  type MappingNode,
  namingMentions,
  type ProjectScope,
  type ResolvedParameters,
  type Task,
  variableNamesOf,
} from '@rowloom/mapping';
import {
  type AnalysedLoad,
  allFlows,
  allSteps,
  type Step,
  valuesFor,
  variantsOf,
  type WorkflowPlan,
} from '@rowloom/workflow';
import { keysIn } from '../parameter-uses.ts';

/** The texts in which a task names a connection or a file. */
function namesIn(task: Task): string[] {
  const holder: { name: string; connection?: string; file?: string } = task;
  const own = [holder.connection ?? '', holder.file ?? ''];
  const notices =
    'onSuccess' in task || 'onFailure' in task ? [task.onSuccess, task.onFailure] : [];
  const notice = task.kind === 'notification' ? task.notice : undefined;
  const scripts = (task.kind === 'mapping' ? [task, task.full ?? {}] : []).flatMap(
    ({ preSql = [], postSql = [] }) => [...preSql, ...postSql],
  );
  return [
    ...own,
    ...[notice, ...notices, ...scripts].flatMap((one) => one?.connection ?? []),
    ...Object.values((task.kind === 'mapping' && task.connections) || {}),
  ];
}

/** A connection that a parameter gives may be of any kind by the time that its task runs. */
function kindsOf(name: string, { connections }: ProjectScope): readonly ConnectionKind[] {
  const kind = connections?.find((one) => one.name === name)?.kind;
  return kind ? [kind] : DATABASE_KINDS;
}

function inSql(
  sql: string,
  parameters: ResolvedParameters,
  kinds: readonly ConnectionKind[],
): string[] {
  return kinds.flatMap((kind) => namingMentions(sql, parameters, kind));
}

function declaredIn(parameters: ResolvedParameters): string[] {
  return [...parameters.values()].flatMap(({ name, use }) => (use === 'name' ? name : []));
}

function inLoad({ load, analysis }: AnalysedLoad, scope: ProjectScope): string[] {
  const { nodes, parameters } = analysis;
  const kindsAt = (node: MappingNode | undefined): readonly ConnectionKind[] =>
    node && hasConnection(node)
      ? kindsOf(load.swaps?.[node.connection] ?? node.connection, scope)
      : ['duckdb'];
  const inNodes = [...nodes.values()].flatMap(({ written }) => [
    ...variableNamesOf(written).map(({ text }) => text),
    ...formulasOf(written).flatMap(({ text, isSql }) =>
      isSql ? inSql(text, parameters, kindsAt(written)) : [],
    ),
  ]);
  const usual = nodes.get(databaseTargetsOf(analysis)[0]?.name ?? '')?.written;
  const { preSql = [], postSql = [] } = load.variant ?? {};
  const inScripts = [...preSql, ...postSql].flatMap(({ sql, connection }) =>
    inSql(sql, parameters, connection ? kindsOf(connection, scope) : kindsAt(usual)),
  );
  return [...declaredIn(parameters), ...inNodes, ...inScripts, ...fileNameTexts(analysis)];
}

function atStep(step: Step, { scopes, loads }: WorkflowPlan): string[] {
  const { task } = step;
  const { scope } = scopes.files;
  const texts = task.kind === 'sql' ? [task.sql] : [];
  const parameters = valuesFor(texts, { flow: step.flow, step }, scopes);
  const load = loads.get(step);
  return [
    ...declaredIn(parameters),
    ...namesIn(task),
    ...(task.kind === 'sql' ? inSql(task.sql, parameters, kindsOf(task.connection, scope)) : []),
    ...(load ? variantsOf(load) : []).flatMap((one) => inLoad(one, scope)),
  ];
}

/** The keys of the parameters that are declared as names, or stand in that of a connection, table, column or file. */
export function namingKeys(plan: WorkflowPlan): Set<string> {
  const texts = [
    ...allSteps(plan.flow).flatMap((step) => atStep(step, plan)),
    ...allFlows(plan.flow).flatMap((flow) => [
      flow.workflow.onFailure?.connection ?? '',
      ...declaredIn(plan.scopes.parametersAt(flow)),
    ]),
  ];
  return new Set(keysIn(texts));
}
