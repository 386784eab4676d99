import { AUDITED } from '@rowloom/mapping';
import { editSaved, listSaved } from '@rowloom/runtime';
import type { Cell } from '@rowloom/values';
import type { Command } from 'commander';
import { inAuditedWorkspace } from '../audit.ts';
import { inWorkspace, printResult } from '../invocation.ts';
import { withConfirmation } from '../protection.ts';
import { printable } from '../text-table.ts';

const FORCE = 'even if a sequence then goes back';

function list(_options: unknown, command: Command): Promise<void> {
  return inWorkspace(command, async (workspace) => {
    const values = await listSaved(workspace);
    const lines = values.map(({ name, value, problem }) =>
      printable(`${name}: ${problem ?? value ?? 'none'}`),
    );
    printResult(command, { values }, lines.length > 0 ? lines : ['No load has a saved value.']);
  });
}

function edit(given: string, value: Cell, command: Command): Promise<void> {
  return inAuditedWorkspace(command, async (workspace, record) => {
    const { force } = command.opts<{ force?: boolean }>();
    const name = await editSaved(workspace, given, value, { force });
    await record(AUDITED.setValue({ name, value, force }));
    printResult(command, { name, value }, [
      printable(value === null ? `Cleared ${name}.` : `Set ${name} to ${value}.`),
    ]);
  });
}

export function addStateCommands(program: Command): void {
  const state = program
    .command('state')
    .description('list, set or clear watermarks, variables, refresh dates and sequences');
  state.command('list', { isDefault: true }).description('list them').action(list);
  withConfirmation(state.command('set <name> <value>'))
    .description('set one; any part of its name will do that no other has')
    .option('--force', FORCE)
    .action((name: string, value: string, _: unknown, command: Command) =>
      edit(name, value, command),
    );
  withConfirmation(state.command('clear <name>'))
    .description('clear one, so that its load starts afresh')
    .option('--force', FORCE)
    .action((name: string, _: unknown, command: Command) => edit(name, null, command));
}
