import {
  type EnvironmentFile,
  environmentNameSchema,
  environmentParameters,
  FORMAT_VERSION,
  nameProblem,
} from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import type { Project } from './project.ts';
import { Secrets } from './secrets.ts';

export interface NewEnvironment {
  readonly name: string;
  readonly isProtected?: boolean;
  /** What to call the environment that the project has had so far, if it has had only one. */
  readonly firstName?: string;
}

/** The first environment need not have a file. */
export function environmentFileOf(project: Project): EnvironmentFile {
  return project.isFirstEnvironment && !project.has('environment', project.environment)
    ? { formatVersion: FORMAT_VERSION }
    : project.view('environment', project.environment).content;
}

export function changeEnvironment(project: Project, changed: Partial<EnvironmentFile>): void {
  const content = { ...environmentFileOf(project), ...changed };
  project.overwrite('environment', project.environment, content);
}

export function isProtected(project: Project): boolean {
  return environmentFileOf(project).protected === true;
}

function checkName(name: string, taken: readonly string[]): void {
  const problem = nameProblem(environmentNameSchema, name, taken);
  if (problem)
    throw new RowloomError(
      'bad-name',
      `"${name}" cannot be the name of an environment. ${problem}.`,
    );
}

/** Later on, schedules, scripts and open tabs may know it by its name. */
function nameFirst(project: Project, name: string): void {
  const from = project.firstEnvironment;
  if (name === from) return;
  if (project.environments().length > 1) {
    const message = `The first environment keeps its name, ${from}, while the project has others.`;
    throw new RowloomError('name-taken', message);
  }
  checkName(name, []);
  if (project.has('environment', from)) project.move('environment', from, name);
  if (project.has('parameter', environmentParameters(from)))
    project.move('parameter', environmentParameters(from), environmentParameters(name));
  project.changeSettings({ firstEnvironment: name });
}

/** It starts with no connections. Returns the project as it is seen from there. */
export function addEnvironment(project: Project, wanted: NewEnvironment): Project {
  const { name, firstName = project.firstEnvironment } = wanted;
  checkName(name, [firstName, ...project.environments().slice(1)]);
  nameFirst(project, firstName);
  const content = {
    formatVersion: FORMAT_VERSION,
    protected: wanted.isProtected || undefined,
  } as const;
  project.create('environment', name, content);
  return project.in(name);
}

/** Removes its connections, passwords and parameter values. Its history stays in the private folder. */
export function removeEnvironment(project: Project): void {
  const { environment } = project;
  if (project.isFirstEnvironment) {
    const message = `${environment} is the first environment, which every project has.`;
    throw new RowloomError('not-allowed', message);
  }
  for (const name of project.list('connection')) {
    project.remove('connection', name);
    new Secrets(project).remove(name);
  }
  if (project.has('parameter', environmentParameters(environment)))
    project.remove('parameter', environmentParameters(environment));
  project.remove('environment', environment);
}
