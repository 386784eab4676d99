import {
  DEFAULT_SAMPLE,
  MAX_SAMPLE,
  type NodePreview,
  type Preview,
  SOUGHT,
  type Sought,
} from '@rowloom/mapping';
import { previewSaved } from '@rowloom/runtime';
import { describeDiagnostic, formatCount, isError, ROW_FLAGS } from '@rowloom/values';
import { type Command, Option } from 'commander';
import { inWorkspace, printResult, wholeNumber } from '../invocation.ts';
import { type ChoiceOptions, choicesOf, withChoiceOptions } from '../run-choices.ts';
import { printable, textTable } from '../text-table.ts';

interface PreviewOptions extends ChoiceOptions {
  readonly task?: string;
  readonly node?: string;
  readonly sample: number;
  readonly rows: number;
  readonly seek?: Sought;
}

function nodeLines({ node, columns, rows, totals }: NodePreview, most: number): string[] {
  const summary = [
    ...ROW_FLAGS.map((flag) => [totals[flag], `to ${flag}`] as const),
    [totals.unwritten, 'not written'] as const,
    [totals.bad, 'bad'] as const,
  ].flatMap(([count, words]) => (count > 0 ? `${formatCount(count)} ${words}` : []));
  if (rows.length === 0) return [`${node}: no rows`, ''];
  const shown = rows.slice(0, most);
  const table = textTable(
    ['', ...columns.map(({ name }) => name)],
    shown.map(({ flags, values, error, old = {} }) => [
      error ? 'bad' : flags.join('+') || '-',
      ...values.map(
        (value, at) => `${at in old ? `${old[at] ?? 'NULL'} → ` : ''}${value ?? 'NULL'}`,
      ),
    ]),
  );
  const more = rows.length > most ? [`… and ${formatCount(rows.length - most)} more`] : [];
  return [`${node}: ${summary.join(', ')}`, ...[...table, ...more].map((line) => `  ${line}`), ''];
}

function previewLines(
  { nodes, sample, caveats, emptied, failure, problems, state }: Preview,
  most: number,
): string[] {
  return [
    ...nodes.flatMap((node) => nodeLines(node, most)),
    ...state.flatMap(({ remark }) => remark ?? []),
    ...emptied.map((table) => `A run first deletes every row of ${printable(table)}.`),
    ...(sample === undefined
      ? []
      : [`This is a sample: the first ${formatCount(sample)} rows of each source.`]),
    ...caveats.map(printable),
    ...[...problems, ...(failure ? [failure] : [])].map(
      (one) =>
        `${isError(one) ? 'A run would fail.' : 'note:'} ${printable(describeDiagnostic(one))}`,
    ),
  ];
}

function preview(name: string, options: PreviewOptions, command: Command): Promise<void> {
  const { node, task, sample, rows, seek } = options;
  const choices = choicesOf(options, command);
  return inWorkspace(command, async (workspace) => {
    const result = await previewSaved(workspace, name, { ...choices, node, task, sample, seek });
    printResult(command, result, [...previewLines(result, rows), 'Nothing was written.']);
  });
}

export function addPreviewCommand(program: Command): void {
  withChoiceOptions(program.command('preview <name>'))
    .description('show the flagged rows of a sample, and write nothing')
    .option('--task <task>', 'of a workflow, the task whose mapping to preview')
    .option('--node <node>', 'a node or node.group (default: every target)')
    .option(
      '--sample <rows>',
      'the rows to read from each source',
      wholeNumber(1, MAX_SAMPLE),
      DEFAULT_SAMPLE,
    )
    .option('--rows <rows>', 'the rows to print for each node', wholeNumber(0, MAX_SAMPLE), 20)
    .addOption(
      new Option('--seek <flag>', 'read all rows, and show those with this flag').choices(SOUGHT),
    )
    .action(preview);
}
