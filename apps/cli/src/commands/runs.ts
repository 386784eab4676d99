import type { RunSummary, TaskReport } from '@rowloom/mapping';
import { AUDITED } from '@rowloom/mapping';
import { findRunnable, listSchedules, Monitor, nextTimes, type Workspace } from '@rowloom/runtime';
import { formatCount } from '@rowloom/values';
import type { Command } from 'commander';
import { inAuditedWorkspace } from '../audit.ts';
import { inWorkspace, printResult, wholeNumber } from '../invocation.ts';
import { secondsOf, summaryLines } from '../run-summary.ts';
import { printable, textTable } from '../text-table.ts';

/** The history may still have runs of what the project no longer has. */
async function runsOf(
  workspace: Workspace,
  name: string | undefined,
  limit: number,
): Promise<RunSummary[]> {
  const monitor = new Monitor(workspace);
  const runs = await monitor.list({ workflow: name, limit });
  if (runs.length > 0 || name === undefined) return runs;
  const loads = await monitor.list({ mapping: name, limit });
  if (loads.length === 0) findRunnable(workspace, name);
  return loads;
}

function standingOf({ undoneAt, cancelled, isQueued, status }: RunSummary): string {
  if (undoneAt) return 'undone';
  return cancelled ? 'cancelled' : isQueued ? 'queued' : status;
}

function list(
  name: string | undefined,
  { limit }: { limit: number },
  command: Command,
): Promise<void> {
  return inWorkspace(command, async (workspace) => {
    const runs = await runsOf(workspace, name, limit);
    const rows = runs.map((run) => [
      run.runId,
      run.name,
      standingOf(run),
      run.user ?? run.trigger,
      secondsOf(run),
      ...[run.read, run.inserted + run.updated + run.deleted].map(formatCount),
    ]);
    const header = ['run', 'of', 'status', 'started by', 'took', 'read', 'written'];
    printResult(
      command,
      { runs },
      rows.length > 0 ? textTable(header, rows) : ['Nothing has run yet.'],
    );
  });
}

function detailsOf(task: TaskReport): string[] {
  const { name, parameters = [], state = [], counts, queries, output = '', remark } = task;
  const passed = Object.entries(counts).map(([node, rows]) => `${node} ${formatCount(rows)}`);
  const lines = [
    ...(remark ? [remark] : []),
    ...parameters.map(
      (one) => `${one.name} = ${one.value ?? 'NULL'} (${one.origin ?? 'no value'})`,
    ),
    ...state.flatMap((one) => one.remark ?? []),
    ...(passed.length > 0 ? [`Rows: ${passed.join(', ')}`] : []),
    ...queries.flatMap(({ node, sql }) => [`-- ${node}`, ...sql.split('\n')]),
    ...(output.trim() === '' ? [] : output.trimEnd().split('\n')),
  ];
  return lines.length > 0 ? [`${name}:`, ...lines.map((line) => `  ${printable(line)}`), ''] : [];
}

function show(runId: string, _options: unknown, command: Command): Promise<void> {
  return inWorkspace(command, async (workspace) => {
    const run = await new Monitor(workspace).get(runId);
    printResult(command, run, [
      ...run.tasks.flatMap(detailsOf),
      ...summaryLines(run),
      ...(run.error ? [`error: ${printable(run.error)}`] : []),
    ]);
  });
}

function cancel(runId: string, _options: unknown, command: Command): Promise<void> {
  return inAuditedWorkspace(command, async (workspace, record) => {
    const run = await new Monitor(workspace).cancel(runId);
    if (run) await record(AUDITED.cancelled({ kind: run.kind, name: run.name, runId }));
    printResult(command, { runId }, [`Asked run ${runId} to stop.`]);
  });
}

function schedules(_options: unknown, command: Command): Promise<void> {
  return inWorkspace(command, (workspace) => {
    const name = workspace.project.shownEnvironment;
    const all = listSchedules(workspace).map(({ workflow, schedule }) => ({
      workflow,
      ...schedule,
      ...nextTimes(schedule),
    }));
    const lines = all.map(({ workflow, cron, timeZone, paused, times, problem }) => {
      const local = times
        .slice(0, 3)
        .map((time) => new Date(time).toLocaleString('sv', { timeZone }));
      return printable(
        `${workflow}: ${cron} in ${timeZone}. ${problem ?? (paused ? 'It is paused.' : `Next: ${local.join(', ')}`)}`,
      );
    });
    printResult(
      command,
      { schedules: all },
      all.length > 0
        ? [
            ...lines,
            `Schedules are followed while "rowloom start${name ? ` --env ${name}` : ''}" runs.`,
          ]
        : [`No workflow has a schedule${name ? ` in ${name}` : ''}.`],
    );
  });
}

export function addHistoryCommands(program: Command): void {
  program
    .command('runs [name]')
    .description('list the latest runs, of all or of one workflow or mapping')
    .option('--limit <runs>', 'how many', wholeNumber(1, 10_000), 20)
    .action(list);
  program
    .command('show <run-id>')
    .description('show a run, with its parameters and its SQL')
    .action(show);
  program
    .command('cancel <run-id>')
    .description('stop a run, wherever it was started')
    .action(cancel);
  program
    .command('schedules')
    .description('list the schedules and their next times')
    .action(schedules);
}
