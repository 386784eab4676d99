import { didYouMean } from '@rowloom/expression';
import { ENVIRONMENT_VARIABLE, UNKNOWN_ENVIRONMENT } from '@rowloom/mapping';
import { Project, Workspace } from '@rowloom/runtime';
import { codeOf, messageOf, RowloomError } from '@rowloom/values';
import { type Command, InvalidArgumentError } from 'commander';
import { INSTALLATION } from './installation.ts';

export const FAILED = 1;
export const WRONG_USAGE = 2;

interface GlobalOptions {
  readonly project: string;
  readonly env?: string;
  readonly json?: boolean;
}

export function globalOptions(command: Command): GlobalOptions {
  return command.optsWithGlobals<GlobalOptions>();
}

export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, undefined, 2));
}

/** Prints a command's result, as JSON or as lines for a person. */
export function printResult(command: Command, json: unknown, lines: readonly string[]): void {
  if (globalOptions(command).json) printJson(json);
  else console.log(lines.join('\n'));
}

/** The project, seen from the environment that was asked for. An empty name may be an unset variable, and is refused. */
export function projectOf(command: Command): Project {
  const { project: folder, env } = globalOptions(command);
  if (env?.trim() === '') {
    const isTyped = command.getOptionValueSourceWithGlobals('env') === 'cli';
    const message = `${isTyped ? '--env' : ENVIRONMENT_VARIABLE} is empty. Name an environment, or leave it out.`;
    throw new RowloomError(UNKNOWN_ENVIRONMENT, message);
  }
  try {
    return Project.open(folder, env);
  } catch (error) {
    if (env === undefined || codeOf(error) !== UNKNOWN_ENVIRONMENT) throw error;
    const hint = didYouMean(env, Project.open(folder).environments());
    throw new RowloomError(UNKNOWN_ENVIRONMENT, messageOf(error) + hint);
  }
}

/** Also says which environment that is. */
export function openProject(command: Command): Project {
  const project = projectOf(command);
  if (project.shownEnvironment) console.error(`Environment: ${project.environment}`);
  return project;
}

export async function inWorkspace(
  command: Command,
  work: (workspace: Workspace) => Promise<void> | void,
  project: Project = openProject(command),
): Promise<void> {
  const workspace = new Workspace(project, {
    ...INSTALLATION,
    isServing: command.name() === 'start',
  });
  try {
    await work(workspace);
  } finally {
    await workspace.close();
  }
}

/** Parses the value of an option. */
export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
  };
}

/** Calls `stop` on Ctrl+C or on a request to terminate, until the returned function is called. */
export function onInterrupt(stop: () => void): () => void {
  // Windows has no SIGTERM, and its service managers send Ctrl+C or Ctrl+Break.
  const signals = ['SIGINT', 'SIGTERM', 'SIGBREAK'] as const;
  for (const signal of signals) process.on(signal, stop);
  return () => {
    for (const signal of signals) process.off(signal, stop);
  };
}
