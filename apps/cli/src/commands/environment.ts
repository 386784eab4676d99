import {
  addEnvironment,
  changeEnvironment,
  isProtected,
  type ListedEnvironment,
  listEnvironments,
  Project,
  removeIdleEnvironment,
} from '@rowloom/runtime';
import type { Command } from 'commander';
import { globalOptions, inWorkspace, printResult, projectOf } from '../invocation.ts';
import { requireAgreement } from '../protection.ts';
import { connectionLine } from './connection.ts';

function projectIn(command: Command, environment?: string): Project {
  return Project.open(globalOptions(command).project, environment);
}

function linesOf(environment: ListedEnvironment, all: readonly string[]): string[] {
  const { name, connections, problem } = environment;
  const lines = all.map((wanted) => {
    const found = connections.find((one) => one.name === wanted);
    return found ? connectionLine(found) : `${wanted}: not set`;
  });
  const heading = environment.isProtected ? `${name} (protected)` : name;
  return [heading, ...(problem ? [problem] : lines).map((line) => `  ${line}`)];
}

function list(_options: unknown, command: Command): void {
  const project = projectOf(command);
  const environments = listEnvironments(project);
  const all = new Set(
    environments.flatMap(({ connections }) => connections.map(({ name }) => name)),
  );
  printResult(command, { active: project.environment, environments }, [
    ...environments.flatMap((one) => linesOf(one, [...all].sort())),
    `Active: ${project.environment}`,
  ]);
}

function add(
  name: string,
  options: { protected?: boolean; first?: string },
  command: Command,
): void {
  addEnvironment(projectIn(command), {
    name,
    isProtected: options.protected,
    firstName: options.first,
  });
  printResult(command, { name }, [
    `Added the environment ${name}. Give it connections with "rowloom connection add NAME URL --env ${name}".`,
  ]);
}

function protect(name: string, { off }: { off?: boolean }, command: Command): void {
  changeEnvironment(projectIn(command, name), { protected: off ? undefined : true });
  printResult(command, { name, isProtected: !off }, [`${name} is ${off ? 'not ' : ''}protected.`]);
}

async function remove(name: string, _options: unknown, command: Command): Promise<void> {
  const project = projectIn(command, name);
  if (isProtected(project) && !project.isFirstEnvironment)
    await requireAgreement(
      command,
      `${name} is protected. Remove it?`,
      `${name} was not removed, since it is protected.`,
    );
  await inWorkspace(command, removeIdleEnvironment, project);
  printResult(command, { name }, [`Removed the environment ${name}.`]);
}

export function addEnvironmentCommands(program: Command): void {
  const environment = program
    .command('environment')
    .alias('env')
    .description('list, add, protect or remove environments');
  environment
    .command('list', { isDefault: true })
    .description('list them, with their connections')
    .action(list);
  environment
    .command('add <name>')
    .description('add one, with no connections')
    .option('--protected', 'ask before writing there')
    .option('--first <name>', 'what to call the one that the project has had so far')
    .action(add);
  environment
    .command('protect <name>')
    .description('ask before writing there')
    .option('--off', 'no longer ask')
    .action(protect);
  environment
    .command('remove <name>')
    .description('remove one, with its connections and their passwords')
    .option('--yes', 'remove a protected one without asking')
    .action(remove);
}
