import { foldName, sameName, withValues } from '@rowloom/expression';
import {
  type Analysis,
  analyseLoad,
  type Counter,
  countersOf,
  databaseTargetsOf,
  fullVariantOf,
  hasConnection,
  keyOfParameter,
  type Layer,
  type Load,
  layerOf,
  type MappingTask,
  parametersIn,
  type ResolvedParameter,
  tableLabel,
  textsOf,
  textsOfTask,
  type Variant,
  variableNamesOf,
} from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import { enclosing, type Step } from './flow.ts';
import { type Scopes, savedNameOfWorkflow } from './scopes.ts';

export type MappingStep = Step & { readonly task: MappingTask };

export function isMappingStep(step: Step): step is MappingStep {
  return step.task.kind === 'mapping';
}

export interface AnalysedLoad {
  readonly load: Load;
  readonly analysis: Analysis;
}

/** What a task runs. */
export interface TaskLoad extends AnalysedLoad {
  readonly full?: AnalysedLoad;
  /** Whose saved state it has. */
  readonly owner: string;
}

export function variantsOf({ load, analysis, full }: TaskLoad): AnalysedLoad[] {
  return [{ load, analysis }, ...(full ? [full] : [])];
}

/** The sequences of a task whose next values the project keeps. */
export function projectCountersOf(task: TaskLoad): Counter[] {
  return variantsOf(task)
    .flatMap(({ load, analysis }) => countersOf(load, analysis))
    .filter(({ isInProject }) => isInProject);
}

function copiedIn(step: MappingStep, scopes: Scopes): Layer[] {
  const copies = Object.entries(step.task.copyIn ?? {});
  if (copies.length === 0) return [];
  const variables = scopes.parametersAt(step.flow, { area: step.area });
  const parameters = copies.map(([name, variable]) => {
    const found = variables.get(keyOfParameter(variable));
    if (!found)
      throw new RowloomError('unknown-parameter', `The workflow has no variable $$${variable}.`);
    return {
      name,
      value: found.origin === undefined ? undefined : found.value,
      problem: found.problem,
    };
  });
  return [{ origin: `the workflow ${step.flow.name}`, parameters, from: 'data', beatsSaved: true }];
}

export function loadOf(step: MappingStep, scopes: Scopes): TaskLoad {
  const { task } = step;
  const { files } = scopes;
  const copied = copiedIn(step, scopes);
  const analysed = (
    variant: Variant & { mapping: string },
    own: readonly Layer[],
  ): AnalysedLoad => {
    if (variant.mapping === '') throw new RowloomError('no-mapping', 'Choose a mapping.');
    const layers = scopes.layersAt(step.flow, step, [...copied, ...own]);
    const { mapping: name, filters, treatRowsAs, targets, preSql, postSql } = variant;
    const settings = { filters, treatRowsAs, targets, preSql, postSql };
    const load = {
      name,
      mapping: files.mapping(name),
      variant: settings,
      isFullVariant: variant !== task,
      layers,
      swaps: task.connections,
    };
    return { load, analysis: analyseLoad(load, files.scope) };
  };
  const usual = analysed(task, []);
  const variant = fullVariantOf(task);
  const full =
    variant &&
    analysed(variant, [layerOf(`the full variant of ${task.name}`, variant.parameters ?? {})]);
  return { ...usual, full, owner: ownerOf(step, usual.analysis, scopes) };
}

/**
 * A task that runs its mapping as it is shares the mapping's state. One that could select other rows has
 * its own, and so has each table whose name a parameter gives.
 */
function ownerOf(step: MappingStep, analysis: Analysis, scopes: Scopes): string {
  const { task, flow, area } = step;
  const nodes = [...analysis.nodes.values()];
  const set = scopes.namesSetAt(step);
  const texts = nodes.flatMap(({ written }) => textsOf(written)).map(({ text }) => text);
  const copies = Object.entries(task.copyIn ?? {});
  const used = parametersIn(texts, analysis.parameters)
    .flatMap(({ name, aggregation }) => (aggregation ? [] : name.replace(/^\$\$(?:.*#)?/, '')))
    .map((name) => copies.find(([own]) => sameName(own, name))?.[1] ?? name);
  const isSet = used.some((name) => set.has(foldName(name)));
  const home = area ?? flow;
  const isTwice = home.workflow.tasks.some(
    (one) => one !== task && one.kind === 'mapping' && one.mapping === task.mapping,
  );
  const hasOwn =
    Object.keys({ ...task.filters, ...task.connections }).length > 0 || !!task.parameterFile;
  const calls = [area?.by, ...enclosing(flow).map(({ caller }) => caller?.task)]
    .flatMap((caller) =>
      caller?.kind === 'workflow' ? Object.entries(caller.parameters ?? {}) : [],
    )
    .map((entry) => entry.join('='));
  const named = databaseTargetsOf(analysis).flatMap((bound) => {
    const written = analysis.nodes.get(bound.name)?.written;
    const isNamed = written && variableNamesOf(written).length > 0;
    return isNamed ? `${bound.connection}:${tableLabel(bound)}` : [];
  });
  const isOwn = isSet || isTwice || hasOwn;
  const route = scopes.routeOf(step, used);
  const details = [
    ...new Set([...(isOwn ? calls : []), ...named, ...(route ? [`in ${route}`] : [])]),
  ].sort();
  return `${isOwn ? `${savedNameOfWorkflow(home)}.${task.name}` : (scopes.files.mapping(task.mapping).savedAs ?? task.mapping)}${details.length > 0 ? ` (${details.join(', ')})` : ''}`;
}

/** The parameters that a task's mappings declare, or that they or the task mention, without their `$$`. */
export function knownParameters(load: TaskLoad, task: MappingTask): string[] {
  return variantsOf(load).flatMap(({ load: { mapping }, analysis }) => {
    const nodes = [...analysis.nodes.values()].map(({ written }) => written);
    const texts = [...nodes.flatMap(textsOf), ...textsOfTask(task)].map(({ text }) => text);
    const mentioned = parametersIn(texts, analysis.parameters).map(({ name }) =>
      name.replace(/^\$\$/, ''),
    );
    return [...(mapping.parameters ?? []).map(({ name }) => name), ...mentioned];
  });
}

/** The parameter of a mapplet may be called by any of its names. */
export function parameterCalled(
  name: string,
  { parameters }: Analysis,
): ResolvedParameter | undefined {
  const aliased = [...parameters.values()].find(({ aliases }) =>
    aliases?.some((one) => sameName(one, name)),
  );
  const own = parameters.get(keyOfParameter(name));
  return own?.aggregation ? own : (aliased ?? own);
}

/** The connections as the mapping names them, before the task puts others in their place. */
export function connectionsNamedIn({ analysis }: AnalysedLoad): string[] {
  const nodes = [...analysis.nodes.values()].map(({ written }) => written).filter(hasConnection);
  return [...new Set(nodes.map(({ connection }) => withValues(connection, analysis.parameters)))];
}
