import { isAbsolute, relative, resolve, sep } from 'node:path';
import {
  addressOf,
  type ConnectionSettings,
  hasTables,
  isDatabase,
  lacking,
  parseConnectionUrl,
  sharingNote,
  traitsOf,
  UNPROVEN,
  URL_FORMS,
} from '@rowloom/mapping';
import {
  addEnvironment,
  type Connections,
  type ListedConnection,
  listConnections,
  Project,
} from '@rowloom/runtime';
import { messageOf } from '@rowloom/values';
import type { Command } from 'commander';
import { globalOptions, inWorkspace, openProject, printResult } from '../invocation.ts';

/** A path is typed from the current folder. It is stored from the project's, if it lies within that. */
export function anchoredPath(path: string, root: string): string {
  if (path === '' || path.startsWith('${')) return path;
  const within = relative(root, resolve(path));
  const isOutside = within.startsWith('..') || isAbsolute(within);
  return isOutside ? resolve(path) : within.split(sep).join('/') || '.';
}

function anchored(settings: ConnectionSettings, root: string): ConnectionSettings {
  return 'path' in settings ? { ...settings, path: anchoredPath(settings.path, root) } : settings;
}

function parseUrl(url: string, command: Command): ConnectionSettings {
  try {
    return parseConnectionUrl(url);
  } catch (error) {
    return command.error(`error: ${messageOf(error)}`);
  }
}

/** A second environment that is named by --env comes with its first connection. Later, an unknown name is a slip. */
function projectToAddTo(command: Command): Project {
  const { project: folder, env } = globalOptions(command);
  const project = Project.open(folder);
  const isTyped = command.getOptionValueSourceWithGlobals('env') === 'cli';
  const isSecond = project.environments().length === 1 && env !== project.environment;
  if (env?.trim() && isTyped && isSecond) {
    addEnvironment(project, { name: env });
    console.error(`Added the environment ${env}.`);
  }
  return openProject(command);
}

function sharingLines(connections: Connections, name: string): string[] {
  const sharers = connections.sharers(name);
  return sharers.length > 0 ? [sharingNote(sharers)] : [];
}

function add(
  name: string,
  url: string,
  options: { replace?: boolean; timeZone?: string },
  command: Command,
): Promise<void> {
  const parsed = parseUrl(url, command);
  const { timeZone } = options;
  if (timeZone !== undefined && !isDatabase(parsed))
    command.error('error: Only a database has a time zone.');
  const given = isDatabase(parsed) ? { ...parsed, timeZone } : parsed;
  return inWorkspace(
    command,
    ({ connections, project }) => {
      const settings = anchored(given, project.root);
      connections.save(name, settings, options.replace ? 'overwrite' : 'create');
      const address = addressOf(settings);
      printResult(command, { name, kind: settings.kind, address }, [
        `Saved connection ${name}: ${address}`,
        ...sharingLines(connections, name),
        ...(traitsOf(settings.kind)?.isUnproven ? [UNPROVEN] : []),
      ]);
    },
    projectToAddTo(command),
  );
}

export function connectionLine({ name, settings, problem, isShared }: ListedConnection): string {
  const place = settings ? `${settings.kind} ${addressOf(settings)}` : problem;
  return `${name}: ${place}${isShared ? ' (shared)' : ''}`;
}

function share(name: string, _options: unknown, command: Command): Promise<void> {
  return inWorkspace(command, ({ connections, project }) => {
    connections.share(name);
    const address = addressOf(connections.settings(name));
    printResult(command, { name, address }, [
      `${project.environment} now uses the connection ${name} of ${project.firstEnvironment}: ${address}`,
    ]);
  });
}

function list(_options: unknown, command: Command): Promise<void> {
  return inWorkspace(command, (workspace) => {
    const connections = listConnections(workspace);
    const lines = connections.map(connectionLine);
    printResult(
      command,
      { connections },
      lines.length > 0 ? lines : [lacking('connections', workspace.project.shownEnvironment)],
    );
  });
}

function test(name: string, _options: unknown, command: Command): Promise<void> {
  return inWorkspace(command, async (workspace) => {
    const result = await workspace.testConnection(name);
    const { kind } = workspace.connections.settings(name);
    const tables = hasTables(kind) ? await workspace.listTables(name) : undefined;
    printResult(command, { name, tables }, [`Connection ${name}: ${result}`]);
  });
}

function remove(name: string, _options: unknown, command: Command): Promise<void> {
  return inWorkspace(command, ({ connections }) => {
    connections.remove(name);
    printResult(command, { name }, [
      `Removed connection ${name}.`,
      ...sharingLines(connections, name),
    ]);
  });
}

export function addConnectionCommands(program: Command): void {
  const connection = program
    .command('connection')
    .description('add, share, list, test or remove connections');
  connection
    .command('add <name> <url>')
    .description(`add one of ${URL_FORMS}`)
    .option('--time-zone <zone>', 'the zone of its times that have none, such as Asia/Kolkata')
    .option('--replace', 'replace a connection of that name')
    .action(add);
  connection
    .command('share <name>')
    .description('use a connection of the first environment in that of --env too')
    .action(share);
  connection.command('list').description('list the connections').action(list);
  connection.command('test <name>').description('connect, and list the tables').action(test);
  connection
    .command('remove <name>')
    .description('remove a connection and its password')
    .action(remove);
}
