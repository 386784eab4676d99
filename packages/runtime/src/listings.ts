import type { ConnectionSettings } from '@rowloom/mapping';
import { messageOf, RowloomError } from '@rowloom/values';
import type { Workspace } from './workspace.ts';

export interface ListedConnection {
  readonly name: string;
  /** Never with a password. Absent if the file cannot be read. */
  readonly settings?: ConnectionSettings;
  readonly hasPassword?: boolean;
  readonly problem?: string;
}

export function listConnections({ project, connections }: Workspace): ListedConnection[] {
  return project.list('connection').map((name) => {
    try {
      return {
        name,
        settings: connections.settings(name),
        hasPassword: connections.hasPassword(name),
      };
    } catch (error) {
      return { name, problem: messageOf(error) };
    }
  });
}

/** The workflows that run a mapping. One whose file cannot be read is left out. */
export function workflowsRunning(
  { project }: Workspace,
  mapping: string,
): { name: string; tasks: number }[] {
  return project.list('workflow').flatMap((name) => {
    try {
      const { tasks } = project.read('workflow', name).content;
      return tasks.some((task) => task.mapping === mapping) ? [{ name, tasks: tasks.length }] : [];
    } catch (error) {
      if (error instanceof RowloomError) return [];
      throw error;
    }
  });
}
