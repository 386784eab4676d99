import {
  keyOfParameter,
  type Layer,
  type ResolvedParameters,
  savedNameOf,
  taskValues,
  textsOf,
  textsOfTask,
} from '@rowloom/mapping';
import {
  allFlows,
  allSteps,
  parameterCalled,
  persistentName,
  type Step,
  variantsOf,
  type WorkflowPlan,
} from '@rowloom/workflow';
import { keysIn } from '../parameter-uses.ts';

/** The value of one parameter may come from those of others. All are keys, whatever their scopes. */
export interface ParameterFlow {
  readonly from: readonly string[];
  readonly to: string;
}

/** A variable that outlasts its run, and so may hand its value to another. */
export interface SavedVariable {
  readonly key: string;
  /** The same wherever the project uses it. */
  readonly identity: string;
}

function amongResolved(parameters: ResolvedParameters): ParameterFlow[] {
  return [...parameters].map(([to, { needs, aliases = [] }]) => ({
    from: [...needs, ...aliases.map(keyOfParameter)],
    to,
  }));
}

/** A value that another hides at the start may come to count during the run. */
function amongLayers(layers: readonly Layer[]): ParameterFlow[] {
  return layers
    .filter(({ from }) => from === 'project')
    .flatMap(({ parameters }) => parameters)
    .map(({ name, value }) => ({ from: keysIn([value]), to: keyOfParameter(name) }));
}

/** All that a task mentions, with its mappings and the workflow that it runs. */
function inputsOf(step: Step, { loads }: WorkflowPlan): string[] {
  const texts = [step, ...(step.inner ? allSteps(step.inner) : [])].flatMap((one) => {
    const load = loads.get(one);
    const nodes = (load ? variantsOf(load) : []).flatMap(({ analysis }) => [
      ...analysis.nodes.values(),
    ]);
    return [...textsOfTask(one.task), ...nodes.flatMap(({ written }) => textsOf(written))];
  });
  return keysIn(texts.map(({ text }) => text));
}

function copying(copies: Readonly<Record<string, string>> = {}): ParameterFlow[] {
  return Object.entries(copies).map(([to, from]) => ({
    from: [keyOfParameter(from)],
    to: keyOfParameter(to),
  }));
}

function assignedBy({ task }: Step, inputs: readonly string[]): ParameterFlow[] {
  switch (task.kind) {
    case 'assignment':
      return task.assignments.map(({ variable, expression }) => ({
        from: keysIn([expression]),
        to: keyOfParameter(variable),
      }));
    case 'sql':
      return (task.into ?? []).map((name) => ({ from: inputs, to: keyOfParameter(name) }));
    case 'mapping':
    case 'workflow':
      return [...copying(task.copyIn), ...copying(task.copyOut)];
    default:
      return [];
  }
}

/** A mapping's variable is set from its rows, on which all that the task mentions may bear. */
function inLoads(step: Step, plan: WorkflowPlan, inputs: readonly string[]): ParameterFlow[] {
  const load = plan.loads.get(step);
  const copies = Object.entries((step.task.kind === 'mapping' && step.task.copyOut) || {});
  return (load ? variantsOf(load) : []).flatMap(({ load: { layers = [] }, analysis }) => [
    ...amongResolved(analysis.parameters),
    ...amongLayers(layers),
    ...[...analysis.parameters].flatMap(([to, { aggregation }]) =>
      aggregation ? { from: inputs, to } : [],
    ),
    ...copies.map(([variable, own]) => ({
      from: keysIn([parameterCalled(own, analysis)?.name]),
      to: keyOfParameter(variable),
    })),
  ]);
}

function atStep(step: Step, plan: WorkflowPlan): ParameterFlow[] {
  const inputs = inputsOf(step, plan);
  // Such as `$load.ErrorMsg`, which may quote a value.
  const reported = [...taskValues([step.task]).keys()].filter((key) => key.startsWith('$'));
  return [
    ...amongResolved(plan.scopes.parametersAt(step.flow, step)),
    ...amongLayers(plan.scopes.layersAt(step.flow, step)),
    ...assignedBy(step, inputs),
    ...inLoads(step, plan, inputs),
    ...reported.map((to) => ({ from: inputs, to })),
  ];
}

/** Every way in which a value may pass between the parameters and variables of a run, in any order of its tasks. */
export function parameterFlows(plan: WorkflowPlan): ParameterFlow[] {
  return [
    ...allFlows(plan.flow).flatMap((flow) => amongResolved(plan.scopes.parametersAt(flow))),
    ...allSteps(plan.flow).flatMap((step) => atStep(step, plan)),
  ].filter(({ from }) => from.length > 0);
}

export function savedVariables({ flow, loads }: WorkflowPlan): SavedVariable[] {
  const homes = [...allFlows(flow), ...allSteps(flow).flatMap(({ area }) => area ?? [])];
  const ofWorkflows = homes.flatMap((home) =>
    (home.workflow.parameters ?? []).flatMap(({ name, persistent }) =>
      persistent ? { key: keyOfParameter(name), identity: persistentName(home, name) } : [],
    ),
  );
  const ofMappings = [...loads.values()]
    .flatMap(variantsOf)
    .flatMap(({ load, analysis }) =>
      [...analysis.parameters].flatMap(([key, { aggregation }]) =>
        aggregation ? { key, identity: `${savedNameOf(load)} ${key}` } : [],
      ),
    );
  return [...ofWorkflows, ...ofMappings];
}
