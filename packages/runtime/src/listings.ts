import type { ConnectionSettings } from '@rowloom/mapping';
import { Connections, isProtected, type Project } from '@rowloom/project';
import { messageOf, RowloomError } from '@rowloom/values';
import { type ScheduledWorkflow, scheduleIn } from './scheduler.ts';
import type { Workspace } from './workspace.ts';

export interface ListedConnection {
  readonly name: string;
  /** Never with a password. Absent if the file cannot be read. */
  readonly settings?: ConnectionSettings;
  readonly hasPassword?: boolean;
  /** It is that of the first environment. */
  readonly isShared?: boolean;
  /** The other environments that use it. */
  readonly sharers?: readonly string[];
  /** Set if it is yet to be filled in: what it once led to. */
  readonly placeholder?: string;
  readonly problem?: string;
}

export function listConnections({
  connections,
}: Pick<Workspace, 'connections'>): ListedConnection[] {
  return connections.names().map((name) => {
    try {
      const sharers = connections.sharers(name);
      return {
        name,
        settings: connections.settings(name),
        hasPassword: connections.hasPassword(name),
        isShared: connections.isShared(name) || undefined,
        sharers: sharers.length > 0 ? sharers : undefined,
      };
    } catch (error) {
      return { name, problem: messageOf(error), placeholder: connections.placeholderOf(name) };
    }
  });
}

export interface ListedEnvironment {
  readonly name: string;
  readonly isProtected?: boolean;
  readonly connections: readonly ListedConnection[];
  readonly problem?: string;
}

/** The first comes first. */
export function listEnvironments(project: Project): ListedEnvironment[] {
  return project.environments().map((name) => {
    try {
      const own = project.in(name);
      const connections = listConnections({ connections: new Connections(own) });
      return { name, isProtected: isProtected(own), connections };
    } catch (error) {
      return { name, connections: [], problem: messageOf(error) };
    }
  });
}

/** The workflows that have a schedule in the workspace's environment. One whose file cannot be read is left out. */
export function listSchedules({ project }: Workspace): ScheduledWorkflow[] {
  return project.list('workflow').flatMap((workflow) => {
    try {
      const schedule = scheduleIn(project, workflow);
      return schedule ? [{ workflow, schedule }] : [];
    } catch (error) {
      if (error instanceof RowloomError) return [];
      throw error;
    }
  });
}
