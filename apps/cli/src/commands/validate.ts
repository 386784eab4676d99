import { findRunnable, listRunnables, type ValidatedItem, validate } from '@rowloom/runtime';
import { describeDiagnostic } from '@rowloom/values';
import type { Command } from 'commander';
import { FAILED, inWorkspace, printResult } from '../invocation.ts';
import { printable } from '../text-table.ts';

function linesOf({ kind, name, valid, diagnostics }: ValidatedItem): string[] {
  const problems = diagnostics.map(
    (one) => `  ${one.severity}: ${printable(describeDiagnostic(one))}`,
  );
  return [`${kind} ${name}: ${valid ? 'valid' : 'not valid'}`, ...problems];
}

function check(
  name: string | undefined,
  options: { strict?: boolean },
  command: Command,
): Promise<void> {
  return inWorkspace(command, (workspace) => {
    const runnables =
      name === undefined ? listRunnables(workspace) : [findRunnable(workspace, name)];
    const items = runnables.map((item) => validate(workspace, item));
    printResult(
      command,
      { items },
      items.length > 0 ? items.flatMap(linesOf) : ['The project has no mappings yet.'],
    );
    if (items.some((item) => !item.valid || (options.strict && item.diagnostics.length > 0)))
      process.exitCode = FAILED;
  });
}

export function addValidateCommand(program: Command): void {
  program
    .command('validate [name]')
    .description('check mappings and workflows, without connecting anywhere')
    .option('--strict', 'fail on a warning too')
    .action(check);
}
