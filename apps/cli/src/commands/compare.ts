import { type ComparedRow, MOST_COMPARED_ROWS, sentencesOf } from '@rowloom/mapping';
import { compare, parseTableAddress } from '@rowloom/runtime';
import type { Command } from 'commander';
import { FAILED, inWorkspace, printResult, wholeNumber } from '../invocation.ts';
import { printable, textTable } from '../text-table.ts';
import { addFormatOptions, type FileOptions, fileChoicesIn } from './file-options.ts';
import { columnList, tableOption } from './table-options.ts';

const WIDEST_CELL = 60;

interface Options extends FileOptions {
  readonly key?: string[];
  readonly ignore?: string[];
  readonly emptyIsNull?: boolean;
  readonly rows: number;
}

/** Text has quotes where it could be taken for something else. */
function shown(value: string | null = null): string {
  if (value === null) return 'NULL';
  return /^(?:NULL|)$|^[\s']|\s$/.test(value) ? `'${value}'` : value;
}

function cellsOf({ discrepancy, values, old = {} }: ComparedRow): string[] {
  const cells = values.map((value, at) =>
    at in old ? `${shown(old[at])} → ${shown(value)}` : shown(value),
  );
  return [discrepancy, ...cells];
}

function compareTwo(fresh: string, old: string, options: Options, command: Command): Promise<void> {
  return inWorkspace(command, async (workspace) => {
    const { widths, nameColumn: _, ...format } = fileChoicesIn(options);
    const sideOf = (text: string) => ({
      ...parseTableAddress(workspace, text),
      format: widths ? { ...format, kind: 'fixed' as const } : format,
      widths,
    });
    const { key, ignore, emptyIsNull: isEmptyNull, rows: limit } = options;
    const found = await compare(workspace, {
      new: sideOf(fresh),
      old: sideOf(old),
      key,
      ignore,
      isEmptyNull,
      limit,
    });
    const head = ['', ...found.columns.map(({ name }) => name)];
    const table =
      found.rows.length > 0 ? [...textTable(head, found.rows.map(cellsOf), WIDEST_CELL), ''] : [];
    printResult(command, found, [...table, ...sentencesOf(found).map(printable)]);
    if (!found.isEqual) process.exitCode = FAILED;
  });
}

export function addCompareCommand(program: Command): void {
  const command = program
    .command('compare')
    .description('compare a table or a file with one that it should equal')
    .argument('<new>', 'CONNECTION:TABLE or CONNECTION:FILE', tableOption)
    .argument('<old>', 'what it should equal', tableOption)
    .option('--key <columns>', 'what pairs the rows (default: a primary key)', columnList)
    .option('--ignore <columns>', 'what is not compared', columnList)
    .option('--empty-is-null', 'take empty text for NULL')
    .option(
      '--rows <count>',
      'the rows to show of each kind',
      wholeNumber(0, MOST_COMPARED_ROWS),
      10,
    );
  addFormatOptions(command).action(compareTwo);
}
