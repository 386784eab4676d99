import {
  AUDITED,
  committedLoads,
  type DescribeAction,
  type RunReport,
  tableLabel,
} from '@rowloom/mapping';
import {
  type ActiveRun,
  findRunnable,
  Monitor,
  type RunOptions,
  type Workspace,
} from '@rowloom/runtime';
import { formatCount, messageOf } from '@rowloom/values';
import type { Command } from 'commander';
import { inAuditedWorkspace } from '../audit.ts';
import {
  conclude,
  follow,
  type SharedOptions,
  withForce,
  withLockTimeout,
  withStrict,
} from '../follow.ts';
import { printResult } from '../invocation.ts';
import { withConfirmation } from '../protection.ts';
import {
  type ChoiceOptions,
  choicesOf,
  withChoiceOptions,
  withLoadOptions,
} from '../run-choices.ts';
import { summaryLines } from '../run-summary.ts';
import { printable } from '../text-table.ts';
import { addPlanCommand } from './plan.ts';
import { addRejectsCommand } from './rejects.ts';

function running(
  describe: DescribeAction,
  options: SharedOptions,
  command: Command,
  start: (
    monitor: Monitor,
    options: RunOptions,
    workspace: Workspace,
  ) => ActiveRun | Promise<ActiveRun>,
): Promise<void> {
  return inAuditedWorkspace(command, async (workspace, record) => {
    let recording: Promise<void> | undefined;
    const report = await follow(options, async (own) => {
      const run = await start(new Monitor(workspace), own, workspace);
      const { kind, name, runId, choices } = run.report;
      const done = describe({ kind, name, runId, choices, force: options.force });
      // The run goes on whatever becomes of this, and its outcome is what must be told.
      recording = run.recorded
        .then(
          () => record(done),
          () => {},
        )
        .catch((error) => console.error(`warning: ${messageOf(error)}`));
      return run;
    });
    await recording;
    printResult(command, report, summaryLines(report));
    conclude(report, options, command);
  });
}

function run(
  name: string,
  options: SharedOptions & ChoiceOptions,
  command: Command,
): Promise<void> {
  const choices = choicesOf(options, command);
  return running(AUDITED.ran, options, command, (monitor, own, workspace) =>
    monitor.start(findRunnable(workspace, name), { ...own, choices }),
  );
}

function restart(
  runId: string,
  options: SharedOptions & { repeat?: boolean },
  command: Command,
): Promise<void> {
  return running(AUDITED.restarted, options, command, (monitor, own) =>
    monitor.restart(runId, { ...own, repeat: options.repeat }),
  );
}

function apply(planId: string, options: SharedOptions, command: Command): Promise<void> {
  return running(AUDITED.appliedPlan, options, command, (monitor, own) =>
    monitor.apply(planId, own),
  );
}

function undoneLines(undone: RunReport): string[] {
  const lines = committedLoads(undone).flatMap(({ tables, state = [] }) => [
    ...tables.map(
      (table) =>
        `${tableLabel(table)}: ${formatCount(table.inserted)} removed, ${formatCount(table.updated)} changed back, ${formatCount(table.deleted)} put back`,
    ),
    ...state.flatMap(({ label, before, after }) =>
      before === after ? [] : `${label}: ${after ?? 'none'} → ${before ?? 'none'}`,
    ),
  ]);
  return [...lines.map(printable), `Run ${undone.runId} of ${undone.name} is undone.`];
}

function undo(
  runId: string,
  { lockTimeout, force }: SharedOptions,
  command: Command,
): Promise<void> {
  return inAuditedWorkspace(command, async (workspace, record) => {
    const undone = await new Monitor(workspace).undo(runId, {
      force,
      lockTimeoutMilliseconds: lockTimeout && lockTimeout * 1000,
    });
    await record(AUDITED.undid({ kind: undone.kind, name: undone.name, runId, force }));
    printResult(command, { ...undone, status: 'succeeded', error: undefined }, undoneLines(undone));
  });
}

export function addRunCommands(program: Command): void {
  const writing = (name: string, argument: 'name' | 'runId' = 'runId'): Command =>
    withConfirmation(withLockTimeout(withStrict(program.command(name))), argument);
  addPlanCommand(program);
  writing('apply <plan-id>')
    .description('write exactly what a plan showed, if its targets are as they were')
    .action(apply);
  withLoadOptions(withChoiceOptions(withForce(writing('run <name>', 'name'))))
    .description('run a workflow or a mapping')
    .action(run);
  withForce(writing('restart <run-id>'))
    .description('go on from the failed tasks of a run')
    .option('--repeat', 'also make again a task that may have committed')
    .action(restart);
  withConfirmation(withLockTimeout(program.command('undo <run-id>')), 'runId')
    .description('take a run back: its rows and its watermarks')
    .option('--force', 'even if a later run has looked up its rows')
    .action(undo);
  addRejectsCommand(program);
}
