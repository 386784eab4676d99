import { commandsOf, isSameContent, type Workflow } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import { type Caller, requireRole } from './caller.ts';

type Tasks = Pick<Workflow, 'tasks'>;

export const NO_TASKS: Tasks = { tasks: [] };

/** A file that cannot be read runs nothing. */
function tasksIn(read: () => Tasks): Tasks {
  try {
    return read();
  } catch (error) {
    if (error instanceof RowloomError) return NO_TASKS;
    throw error;
  }
}

/** A command runs with all the rights of the server, so only an administrator says which there are. */
export function requireSameCommands(caller: Caller, before: () => Tasks, after: () => Tasks): void {
  if (caller.role === 'administrator') return;
  if (!isSameContent(commandsOf(tasksIn(before)), commandsOf(tasksIn(after))))
    requireRole(caller, 'administrator', 'add, change or remove a command');
}
