import { resolve } from 'node:path';
import { Project, resetDemo } from '@rowloom/runtime';
import { RowloomError } from '@rowloom/values';
import type { Command } from 'commander';
import { globalOptions, inWorkspace, printResult } from '../invocation.ts';

async function init({ demo }: { demo?: boolean }, command: Command): Promise<void> {
  const folder = resolve(globalOptions(command).project);
  if (Project.exists(folder)) {
    if (demo && !Project.open(folder).settings.demo) {
      throw new RowloomError(
        'project-exists',
        `${folder} is a project already. Put the demo in a folder of its own.`,
      );
    }
    printResult(command, { project: folder, created: false }, [`Using the project in ${folder}.`]);
    return;
  }
  const project = Project.create(folder, demo ? { demo } : {});
  if (demo) await inWorkspace(command, (workspace) => resetDemo(workspace, true), project);
  printResult(command, { project: folder, created: true }, [
    `Created ${demo ? 'the demo' : 'an empty'} project in ${folder}.`,
  ]);
}

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description('make a project')
    .option('--demo', 'with the demo in it')
    .action(init);
}
