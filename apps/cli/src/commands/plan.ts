import {
  MOST_PAGE_ROWS,
  obstacleToApply,
  type Page,
  type PlannedRow,
  type PlanReport,
  type TableReport,
  tableLabel,
} from '@rowloom/mapping';
import { findRunnable, Monitor, plannedRows } from '@rowloom/runtime';
import { formatCount } from '@rowloom/values';
import type { Command } from 'commander';
import { conclude, follow, type SharedOptions, withForce, withStrict } from '../follow.ts';
import { inWorkspace, printResult, wholeNumber } from '../invocation.ts';
import {
  type ChoiceOptions,
  choicesOf,
  withChoiceOptions,
  withLoadOptions,
} from '../run-choices.ts';
import { addressOfRun, notesOf, otherFailuresOf } from '../run-summary.ts';
import { printable, textTable } from '../text-table.ts';

const WIDEST_CELL = 60;

interface PlanOptions extends SharedOptions, ChoiceOptions {
  readonly rows: number;
  readonly search?: string;
}

interface Changes extends Page<PlannedRow> {
  readonly task: string;
  readonly table: string;
}

function countsOf({ inserted, updated, deleted, rejected, missed }: TableReport): string {
  const counts = [
    [inserted, 'to insert'],
    [updated, 'to update'],
    [deleted, 'to delete'],
    [rejected, 'to reject'],
    [missed, 'without a match'],
  ] as const;
  return (
    counts
      .flatMap(([count, words]) => (count > 0 ? `${formatCount(count)} ${words}` : []))
      .join(', ') || 'no changes'
  );
}

function cellsOf({ effect, values, old = {}, unknown = [] }: PlannedRow): string[] {
  const cells = values.map((value, at) => {
    if (unknown.includes(at)) return '';
    return at in old ? `${old[at] ?? 'NULL'} → ${value ?? 'NULL'}` : (value ?? 'NULL');
  });
  return [effect === 'missed' ? 'no match' : effect, ...cells];
}

function tableLines(report: TableReport, { table, columns, rows, total }: Changes): string[] {
  const grid =
    rows.length > 0
      ? textTable(['', ...columns.map(({ name }) => name)], rows.map(cellsOf), WIDEST_CELL)
      : [];
  const more = total > rows.length ? [`… and ${formatCount(total - rows.length)} more`] : [];
  return [
    `${printable(table)}: ${countsOf(report)}`,
    ...[...grid, ...more].map((line) => `  ${line}`),
    '',
  ];
}

function closingLines(plan: PlanReport): string[] {
  const { approximate, notUndoable, status, tasks, read } = plan;
  const isApplicable = obstacleToApply(plan) === undefined;
  return [
    ...[
      ...tasks.flatMap((task) => notesOf(task, addressOfRun(plan))),
      ...otherFailuresOf(plan),
    ].map(printable),
    ...approximate.map((reason) => printable(`approximate: ${reason}`)),
    ...(notUndoable && status !== 'failed'
      ? [printable(`note: A run could not be undone: ${notUndoable}.`)]
      : []),
    `${status === 'failed' ? 'A run would fail' : `${formatCount(read)} read`}. Nothing was written.`,
    ...(isApplicable ? [`To write exactly this: rowloom apply ${addressOfRun(plan)}`] : []),
  ];
}

function plan(name: string, options: PlanOptions, command: Command): Promise<void> {
  const choices = choicesOf(options, command);
  return inWorkspace(command, async (workspace) => {
    const report = await follow(options, (own) =>
      new Monitor(workspace).plan(findRunnable(workspace, name), { ...own, choices }),
    );
    const [changes, lines]: [Changes[], string[]] = [[], []];
    for (const { name: task, tables } of report.tasks) {
      for (const [at, table] of tables.entries()) {
        const question = {
          task,
          table: at,
          search: options.search,
          offset: 0,
          limit: options.rows,
          isOfEach: true,
        };
        const shown = {
          task,
          table: tableLabel(table),
          ...(await plannedRows(workspace, report, question)),
        };
        changes.push(shown);
        lines.push(...tableLines(table, shown));
      }
    }
    printResult(command, { ...report, changes }, [...lines, ...closingLines(report)]);
    conclude(report, options, command);
  });
}

export function addPlanCommand(program: Command): void {
  withLoadOptions(withChoiceOptions(withForce(withStrict(program.command('plan <name>')))))
    .description('show the exact changes that a run would make, and write nothing')
    .option(
      '--rows <rows>',
      'the rows of each kind to print for a table',
      wholeNumber(0, MOST_PAGE_ROWS),
      10,
    )
    .option('--search <text>', 'print only rows that have this text')
    .action(plan);
}
