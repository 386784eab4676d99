import { createInterface } from 'node:readline/promises';
import { UNCONFIRMED } from '@rowloom/mapping';
import { isProtected, Project } from '@rowloom/runtime';
import { RowloomError } from '@rowloom/values';
import type { Command } from 'commander';
import { globalOptions } from './invocation.ts';

async function agrees(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [y/N] `).catch(() => '');
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

async function confirm(command: Command): Promise<void> {
  const { project: folder, env } = globalOptions(command);
  const project = Project.open(folder, env);
  if (command.opts<{ yes?: boolean }>().yes || !isProtected(project)) return;
  if (await agrees(`${project.environment} is protected. Write there?`)) return;
  const message = `Nothing was written, since ${project.environment} is protected. Confirm with --yes.`;
  throw new RowloomError(UNCONFIRMED, message);
}

/** For a command that changes a database, a folder or a saved value. */
export function withConfirmation(command: Command): Command {
  return command
    .option('--yes', 'write in a protected environment without asking')
    .hook('preAction', confirm);
}
