import { type ColumnChange, refreshGraph, validate } from '@rowloom/runtime';
import { describeDiagnostic, needsAttention } from '@rowloom/values';
import type { Command } from 'commander';
import { FAILED, inWorkspace, printResult } from '../invocation.ts';
import { printable } from '../text-table.ts';

const ADVICE =
  'Mend the links in the designer or, if a template wrote the mapping and it has no edits, repeat its new command with --replace.';

function lineOf({ node, column, before, after }: ColumnChange): string {
  if (before === undefined) return `${node}: added ${column} (${after}), which is not linked yet.`;
  if (after === undefined) return `${node}: removed ${column}, and its links.`;
  return `${node}: ${column} was ${before}, and is now ${after}.`;
}

function refresh(name: string, _options: unknown, command: Command): Promise<void> {
  return inWorkspace(command, async (workspace) => {
    const changes = await refreshGraph(workspace, name);
    const items = validate(workspace, name);
    const problems = items.flatMap(({ diagnostics }) => diagnostics.filter(needsAttention));
    const lines = [
      ...(changes.length > 0 ? changes.map(lineOf) : ['No column has changed.']),
      ...(changes.some(({ before, after }) => before === undefined || after === undefined)
        ? [ADVICE]
        : []),
      ...problems.map((one) => `${one.severity}: ${describeDiagnostic(one)}`),
    ];
    printResult(command, { changes, items }, lines.map(printable));
    if (items.some(({ valid }) => !valid)) process.exitCode = FAILED;
  });
}

export function addRefreshCommand(program: Command): void {
  program
    .command('refresh <name>')
    .description('take the columns of a mapping or a mapplet from its databases again')
    .action(refresh);
}
