import type { Workflow } from '../files/workflow.ts';

/** What a workflow would have the shell run, in an order that does not depend on its tasks' names. */
export function commandsOf({ tasks }: Pick<Workflow, 'tasks'>): string[] {
  const all = tasks.flatMap((task) => {
    const own = task.kind === 'mapping' ? [task.commandBefore, task.commandAfter] : [];
    return (task.kind === 'command' ? [task.command] : own)
      .filter((command) => command?.trim())
      .map((command) => `${task.disabled ? 'off' : 'on'} ${command}`);
  });
  return all.sort();
}
