import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import {
  environmentParameters,
  type Graph,
  type ParameterFile,
  type ParameterSetting,
  PROJECT_PARAMETERS,
  type ProjectScope,
  parseParameterFile,
  placeOf,
  sourceParameters,
  timeZoneOf,
  type Workflow,
} from '@rowloom/mapping';
import { Connections, type Project } from '@rowloom/project';
import { messageOf, RowloomError } from '@rowloom/values';
import type { ProjectFiles } from '@rowloom/workflow';
import { readFunctions } from './functions.ts';

const LARGEST_PARAMETER_FILE = 16 * 2 ** 20;

/** A file that cannot be read is a problem only of what uses it. */
function orProblem<T>(read: () => T): T | { problem: string } {
  try {
    return read();
  } catch (error) {
    if (error instanceof RowloomError) return { problem: error.message };
    throw error;
  }
}

export type KnownScope = ProjectScope & Required<Omit<ProjectScope, 'environment' | 'overrides'>>;

export function scopeOf(project: Project): KnownScope {
  const connections = new Connections(project);
  const { environment } = project;
  const sets = project.list('parameter');
  const problems: string[] = [];
  const parametersOf = (name: string): readonly ParameterSetting[] => {
    const read = orProblem(() =>
      sets.includes(name) ? project.view('parameter', name).content : undefined,
    );
    if (read && 'problem' in read) problems.push(read.problem);
    return (read && 'parameters' in read && read.parameters) || [];
  };
  return {
    environment: project.shownEnvironment,
    overrides: { environment, parameters: parametersOf(environmentParameters(environment)) },
    connections: connections.names().map((name) => ({
      name,
      parameters: parametersOf(sourceParameters(name)),
      ...orProblem(() => {
        const settings = connections.settings(name);
        return { kind: settings.kind, timeZone: timeZoneOf(settings), place: placeOf(settings) };
      }),
    })),
    functions: readFunctions(project),
    mapplets: project.list('mapplet').map((name) => ({
      name,
      ...orProblem(() => {
        const { parameters, nodes, links } = project.view('mapplet', name).content;
        return { graph: { parameters, nodes, links } };
      }),
    })),
    parameters: parametersOf(PROJECT_PARAMETERS),
    problems,
  };
}

/** Its path from the project's folder, if it is there. */
function pathInProject({ root }: Project, given: string): string | undefined {
  const path = resolve(root, given);
  const within = existsSync(path)
    ? relative(realpathSync(root), realpathSync(path))
    : relative(root, path);
  const parts = within.split(sep);
  // A hidden file or folder, such as .env or .rowloom, has secrets.
  return isAbsolute(within) || parts.some((part) => part.startsWith('.'))
    ? undefined
    : parts.join('/');
}

/** One that lies outside the project is the caller's, and so cannot give a fragment. */
export function readParameterFile(project: Project, given: string): ParameterFile {
  const refuse = (why: string): never => {
    throw new RowloomError('parameter-file', `The parameter file ${given} ${why}`, { file: given });
  };
  const path = resolve(project.root, given);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return refuse('does not exist.');
  if (stats.size > LARGEST_PARAMETER_FILE)
    refuse(`is larger than ${LARGEST_PARAMETER_FILE / 2 ** 20} MB.`);
  let text = '';
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    refuse(
      error instanceof TypeError
        ? 'is not UTF-8 text. Save it as UTF-8.'
        : `cannot be read: ${messageOf(error)}`,
    );
  }
  const own = pathInProject(project, given);
  return parseParameterFile(text, own ?? given, own === undefined ? 'caller' : 'project');
}

/** What a file of the project names is not even opened unless it is the project's own. */
function readOwnParameterFile(project: Project, path: string): ParameterFile {
  if (pathInProject(project, path) !== undefined) return readParameterFile(project, path);
  throw new RowloomError(
    'parameter-file',
    `The parameter file ${path} is outside the project, or hidden. Move it in, or give it with --param-file.`,
  );
}

function once<T>(read: (name: string) => T): (name: string) => T {
  const known = new Map<string, T>();
  return (name) => {
    const content = known.get(name) ?? read(name);
    known.set(name, content);
    return content;
  };
}

/** Content that is being edited, and stands in for the saved file of its name. */
export interface Drafts {
  readonly mapping?: { readonly name: string; readonly content: Graph };
  readonly mapplet?: { readonly name: string; readonly content: Graph };
  readonly workflow?: { readonly name: string; readonly content: Workflow };
}

/** Reads each file once, so that an edit cannot change a run that has started. */
export function filesOf(
  project: Project,
  { mapping, mapplet, workflow }: Drafts = {},
): ProjectFiles {
  const scope = scopeOf(project);
  const mapplets = scope.mapplets.map((one) =>
    one.name === mapplet?.name ? { name: one.name, graph: mapplet.content } : one,
  );
  const parameterFile = once((path) => readOwnParameterFile(project, path));
  const wasThere = once((path) => existsSync(resolve(project.root, path)));
  const current = new Map<string, ParameterFile>();
  return {
    scope: { ...scope, mapplets },
    allowsCommands: project.readSettings().allowCommands === true,
    names: (kind) => project.list(kind),
    mapping: once((name) =>
      name === mapping?.name
        ? { ...mapping.content, savedAs: project.savedAsOf('mapping', name) }
        : project.view('mapping', name).content,
    ),
    workflow: once((name) =>
      name === workflow?.name ? workflow.content : project.view('workflow', name).content,
    ),
    parameterFile,
    taskFile: (path) => current.get(path) ?? (wasThere(path) ? parameterFile(path) : undefined),
    rereadTaskFile(path) {
      const file = readOwnParameterFile(project, path);
      const isSame = wasThere(path) && isDeepStrictEqual(file, parameterFile(path));
      current.set(path, isSame ? file : { ...file, from: 'caller' });
    },
  };
}
