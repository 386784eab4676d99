import { declaredKeyOf, mentionsIn } from '@rowloom/expression';
import {
  type Graph,
  keyOfParameter,
  noticeTexts,
  type ParameterSetting,
  PROJECT_PARAMETERS,
  sourceParameters,
  type Task,
  textsOf,
  textsOfTask,
} from '@rowloom/mapping';
import type { ProjectFiles } from '@rowloom/workflow';
import { mappingTasksOf, namesWhere, readableNames } from './uses.ts';

/** A file, or a task in one, and the parameters that it depends on. */
export interface ParameterUser {
  readonly kind: 'mapping' | 'mapplet' | 'workflow' | 'parameter';
  readonly name: string;
  readonly task?: string;
  readonly keys: readonly string[];
}

export function keysIn(texts: readonly (string | null | undefined)[]): string[] {
  return texts.flatMap((text) => mentionsIn(text ?? '')).map(declaredKeyOf);
}

function keysInValues(parameters: readonly Pick<ParameterSetting, 'value'>[] = []): string[] {
  return keysIn(parameters.map(({ value }) => value));
}

/** One that it declares counts too, since a set gives that its value. */
function keysOfGraph({ parameters = [], nodes }: Graph): string[] {
  const given = nodes.flatMap((node) =>
    node.kind === 'mapplet' ? Object.values(node.parameters ?? {}) : [],
  );
  return [
    ...parameters.map(({ name }) => keyOfParameter(name)),
    ...keysInValues(parameters),
    ...keysIn([...nodes.flatMap(textsOf).map(({ text }) => text), ...given]),
  ];
}

function keysOfTask(task: Task): string[] {
  const copied = task.kind === 'mapping' ? Object.values(task.copyIn ?? {}) : [];
  return [...keysIn(textsOfTask(task).map(({ text }) => text)), ...copied.map(keyOfParameter)];
}

function usersInWorkflow(
  files: ProjectFiles,
  name: string,
  reaches: (task: Task) => boolean,
): ParameterUser[] {
  const { parameters = [], tasks, links, onFailure } = files.workflow(name);
  const reached = tasks.filter(reaches);
  if (reached.length === 0) return [];
  const declared = new Set(parameters.map((one) => keyOfParameter(one.name)));
  const user = (keys: string[], task?: string): ParameterUser => ({
    kind: 'workflow',
    name,
    task,
    keys: keys.filter((key) => !declared.has(key)),
  });
  const texts = [
    ...links.map(({ condition }) => condition),
    ...noticeTexts(onFailure, '').map(({ text }) => text),
  ];
  return [
    user([...keysInValues(parameters), ...keysIn(texts)]),
    ...reached.map((task) => user(keysOfTask(task), task.name)),
  ];
}

/** The mappings that may read from the source system of a set, by themselves or in some task. */
function readersOf(files: ProjectFiles, set: string): string[] {
  const mayBeIt = (connection: string): boolean =>
    connection.includes('$') || sourceParameters(connection) === set;
  const swapping = mappingTasksOf(files)
    .filter(({ connections = {} }) => Object.values(connections).some(mayBeIt))
    .flatMap(({ mapping, full }) => [mapping, full?.mapping]);
  return namesWhere(
    files.names('mapping'),
    (name) =>
      files
        .mapping(name)
        .nodes.some((node) => node.kind === 'source' && mayBeIt(node.connection)) ||
      swapping.includes(name),
  );
}

/** All that is within reach of a set of parameters, but for the set itself. */
export function parameterUsers(files: ProjectFiles, set: string): ParameterUser[] {
  const { mapplets = [], connections = [], parameters } = files.scope;
  const workflows = readableNames(files, 'workflow');
  const isProject = !set.startsWith(sourceParameters(''));
  const mappings = isProject ? readableNames(files, 'mapping') : readersOf(files, set);
  const reaches = (task: Task): boolean =>
    isProject ||
    (task.kind === 'mapping' &&
      mappings.some((one) => [task.mapping, task.full?.mapping].includes(one)));
  const sets = isProject
    ? connections.map((one) => ({ ...one, name: sourceParameters(one.name) }))
    : [{ name: PROJECT_PARAMETERS, parameters }];
  const users: ParameterUser[] = [
    ...mappings.map((name) => ({
      kind: 'mapping' as const,
      name,
      keys: keysOfGraph(files.mapping(name)),
    })),
    ...mapplets.map(({ name, graph }) => ({
      kind: 'mapplet' as const,
      name,
      keys: graph ? keysOfGraph(graph) : [],
    })),
    ...workflows.flatMap((name) => usersInWorkflow(files, name, reaches)),
    ...sets.map((one) => ({
      kind: 'parameter' as const,
      name: one.name,
      keys: keysInValues(one.parameters),
    })),
  ];
  return users.filter(({ keys }) => keys.length > 0);
}
