import type { Telling } from '@rowloom/mapping';
import { AuditLog, localUser, Project, type Workspace } from '@rowloom/runtime';
import type { Command, OptionValues } from 'commander';
import { globalOptions, inWorkspace } from './invocation.ts';

export type Recorder = (telling: Telling) => Promise<void>;

/** The log is opened first, so that nothing is done which it could not take. */
export async function withAudit<Result>(
  project: Project,
  work: (record: Recorder, log: AuditLog) => Promise<Result>,
): Promise<Result> {
  const log = await AuditLog.open(project);
  const actor = {
    user: localUser(),
    via: 'command line',
    environment: project.shownEnvironment,
  } as const;
  try {
    return await work((telling) => log.add({ ...actor, ...telling }), log);
  } finally {
    await log.close();
  }
}

export function inAuditedWorkspace(
  command: Command,
  work: (workspace: Workspace, record: Recorder) => Promise<void>,
): Promise<void> {
  return inWorkspace(command, (workspace) =>
    withAudit(workspace.project, (record) => work(workspace, record)),
  );
}

type Teller = (args: readonly string[], options: OptionValues) => Telling | undefined;

function named(action: string, kind: string): Teller {
  return ([name]) => ({ action, subject: `${kind} ${name}` });
}

/** The commands whose arguments say all that they did. The others record for themselves. */
const TELLERS = new Map<string, Teller>(
  Object.entries({
    'connection add': ([name], { replace }) => ({
      action: replace ? 'changed' : 'created',
      subject: `connection ${name}`,
    }),
    'connection share': named('shared', 'connection'),
    'connection remove': named('deleted', 'connection'),
    'environment add': named('created', 'environment'),
    'environment protect': ([name], { off }) => ({
      action: off ? 'unprotected' : 'protected',
      subject: `environment ${name}`,
    }),
    'environment remove': named('deleted', 'environment'),
    'rowloom new': ([, name]) => ({ action: 'created', subject: `mapping ${name}` }),
    'rowloom refresh': named('refreshed', 'mapping'),
    'rowloom rename': ([from, to], { kind = 'file' }) => ({
      action: 'renamed',
      subject: `${kind} ${from}`,
      detail: `to ${to}`,
    }),
    'rowloom import': (files) => ({ action: 'imported', subject: files.join(', ') }),
    'rowloom validate': ([name = 'the project'], { fix }) =>
      fix && { action: 'fixed', subject: name },
    'rowloom test': ([name = 'the project'], { update }) =>
      update && { action: 'updated the tests of', subject: name },
    'rowloom plan': ([name = '']) => ({ action: 'planned', subject: name }),
    'rowloom cancel': ([runId]) => ({ action: 'cancelled', subject: `run ${runId}`, runId }),
  } satisfies Record<string, Teller>),
);

/** The command may add or remove the environment that it was given. */
function projectAround(command: Command): Project {
  const { project: folder, env = '' } = globalOptions(command);
  const project = Project.open(folder);
  return project.environments().includes(env) ? project.in(env) : project;
}

function tellingOf(command: Command): Telling | undefined {
  const teller = TELLERS.get(`${command.parent?.name()} ${command.name()}`);
  return teller?.(command.args, command.opts());
}

export function recordCommands(program: Command): void {
  program
    .hook('preAction', async (_program, command) => {
      if (tellingOf(command)) await withAudit(projectAround(command), async () => {});
    })
    .hook('postAction', async (_program, command) => {
      const telling = tellingOf(command);
      if (telling) await withAudit(projectAround(command), (record) => record(telling));
    });
}
