import { ITEM_KINDS, type ItemKind } from '@rowloom/mapping';
import { renameItem } from '@rowloom/runtime';
import { RowloomError } from '@rowloom/values';
import { type Command, Option } from 'commander';
import { inWorkspace, printResult } from '../invocation.ts';

function rename(
  from: string,
  to: string,
  given: { kind?: ItemKind },
  command: Command,
): Promise<void> {
  return inWorkspace(command, async (workspace) => {
    const kinds = given.kind ? [given.kind] : ITEM_KINDS;
    const [kind, other] = kinds.filter((one) => workspace.project.has(one, from));
    if (!kind) {
      const what = given.kind ?? 'mapping, workflow, mapplet or function';
      throw new RowloomError('not-found', `The project has no ${what} ${from}.`);
    }
    if (other)
      throw new RowloomError(
        'ambiguous',
        `${from} is a ${kind} and a ${other}. Choose with --kind.`,
      );
    const changed = await renameItem(workspace, { kind, from, to });
    printResult(command, { kind, from, to, changed }, [
      `Renamed the ${kind} ${from} to ${to}.`,
      ...changed.map((one) => `Changed the ${one.kind} ${one.name}.`),
    ]);
  });
}

export function addRenameCommand(program: Command): void {
  program
    .command('rename <old> <new>')
    .description('rename a mapping, workflow, mapplet or function, and the references to it')
    .addOption(new Option('--kind <kind>', 'if two kinds have the name').choices(ITEM_KINDS))
    .action(rename);
}
