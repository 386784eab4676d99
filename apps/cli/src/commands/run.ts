import { type RunReport, wroteNothing } from '@rowloom/mapping';
import { ActiveRun, findRunnable } from '@rowloom/runtime';
import { formatCount } from '@rowloom/values';
import { type Command, Option } from 'commander';
import {
  FAILED,
  globalOptions,
  inWorkspace,
  onInterrupt,
  printResult,
  wholeNumber,
} from '../invocation.ts';
import { printable, textTable } from '../text-table.ts';

interface RunOptions {
  readonly force?: boolean;
  readonly strict?: boolean;
  readonly lockTimeout: number;
}

/** On a terminal, one line that is rewritten. In a log, a line for each phase. */
function progressPrinter(): (report: RunReport) => void {
  let last = '';
  return ({ tasks }) => {
    const task = tasks.find(({ progress }) => progress);
    const phase = task?.progress ? `${task.mapping}: ${task.progress.phase}` : '';
    const rows = task?.progress?.rows ? ` ${formatCount(task.progress.rows)} rows` : '';
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${phase}${rows}`);
    else if (phase && phase !== last) process.stderr.write(`${phase}\n`);
    last = phase;
  };
}

function summaryLines(report: RunReport): string[] {
  const { tasks, name, status, read, runId, startedAt, endedAt = startedAt } = report;
  const seconds = ((Date.parse(endedAt) - Date.parse(startedAt)) / 1000).toFixed(1);
  const rows = tasks.flatMap(({ mapping, tables }) =>
    tables.map(({ table, inserted, updated, deleted, rejected }) => [
      mapping,
      table,
      ...[inserted, updated, deleted, rejected].map(formatCount),
    ]),
  );
  const ending = status === 'warning' ? 'ended with a warning' : status;
  return [
    ...(rows.length > 0
      ? textTable(['mapping', 'table', 'inserted', 'updated', 'deleted', 'rejected'], rows)
      : []),
    ...tasks.flatMap(({ tables }) =>
      tables.flatMap(({ rejectFile }) => (rejectFile ? `Rejected rows are in ${rejectFile}` : [])),
    ),
    ...tasks.flatMap(({ warnings }) =>
      warnings.map(({ message }) => `warning: ${printable(message)}`),
    ),
    `${name} ${ending} in ${seconds} s: ${wroteNothing(report) ? 'nothing was written' : `${formatCount(read)} read`} (run ${runId}).`,
  ];
}

function run(
  name: string,
  { force, strict, lockTimeout }: RunOptions,
  command: Command,
): Promise<void> {
  return inWorkspace(command, async (workspace) => {
    const options = {
      force,
      lockTimeoutMilliseconds: lockTimeout * 1000,
      onChange: progressPrinter(),
    };
    const active = new ActiveRun(workspace, findRunnable(workspace, name), options);
    const report = await active.finished.finally(onInterrupt(() => active.cancel()));
    if (report.error && !globalOptions(command).json)
      console.error(`error: ${printable(report.error)}`);
    printResult(command, report, summaryLines(report));
    if (report.status === 'failed' || (strict && report.status === 'warning'))
      process.exitCode = FAILED;
  });
}

export function addRunCommand(program: Command): void {
  program
    .command('run <name>')
    .description('run a workflow or a mapping')
    .option('--force', 'override the guards against mass deletes, this once')
    .option('--strict', 'fail on a warning too')
    .option(
      '--lock-timeout <seconds>',
      'how long to wait for another writer',
      wholeNumber(1, 86_400),
      60,
    )
    .addOption(
      new Option('--engine <engine>', 'where the mapping is computed')
        .choices(['auto', 'embedded'])
        .default('auto'),
    )
    .action(run);
}
