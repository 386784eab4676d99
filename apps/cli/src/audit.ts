import { AUDITED, type AuditAction, type DescribeAction } from '@rowloom/mapping';
import { AuditLog, localUser, Project, type Workspace } from '@rowloom/runtime';
import type { Command, OptionValues } from 'commander';
import { globalOptions, inWorkspace } from './invocation.ts';

export type Recorder = (done: AuditAction) => Promise<void>;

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
    return await work((done) => log.add({ ...actor, ...done }), log);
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

type Describe = (args: readonly string[], options: OptionValues) => AuditAction | undefined;

function named(kind: string, describe: DescribeAction): Describe {
  return ([name]) => describe({ kind, name });
}

/** The commands whose arguments say all that they did. The others record for themselves. */
const ACTIONS = new Map<string, Describe>(
  Object.entries({
    'connection add': ([name], { replace }) =>
      AUDITED[replace ? 'changed' : 'created']({ kind: 'connection', name }),
    'connection share': named('connection', AUDITED.shared),
    'connection remove': named('connection', AUDITED.deleted),
    'environment add': named('environment', AUDITED.created),
    'environment protect': ([name], { off }) =>
      AUDITED[off ? 'unprotected' : 'protected']({ kind: 'environment', name }),
    'environment remove': named('environment', AUDITED.deleted),
    'rowloom new': ([, name]) => AUDITED.created({ kind: 'mapping', name }),
    'rowloom refresh': named('mapping', AUDITED.refreshed),
    'rowloom rename': ([from, to], { kind = 'file' }) => AUDITED.renamed({ kind, from, to }),
    'rowloom import': (names) => AUDITED.imported({ names }),
    'rowloom validate': ([name = 'the project'], { fix }) => fix && AUDITED.fixed({ name }),
    'rowloom test': ([name = 'the project'], { update }) =>
      update && AUDITED.updatedTests({ name }),
    'rowloom plan': ([name]) => AUDITED.planned({ name }),
  } satisfies Record<string, Describe>),
);

/** The command may add or remove the environment that it was given. */
function projectAround(command: Command): Project {
  const { project: folder, env = '' } = globalOptions(command);
  const project = Project.open(folder);
  return project.environments().includes(env) ? project.in(env) : project;
}

function actionOf(command: Command): AuditAction | undefined {
  const describe = ACTIONS.get(`${command.parent?.name()} ${command.name()}`);
  return describe?.(command.args, command.opts());
}

export function recordCommands(program: Command): void {
  program
    .hook('preAction', async (_program, command) => {
      if (actionOf(command) && Project.exists(globalOptions(command).project))
        await withAudit(projectAround(command), async () => {});
    })
    .hook('postAction', async (_program, command) => {
      const done = actionOf(command);
      if (done) await withAudit(projectAround(command), (record) => record(done));
    });
}
