import { createInterface } from 'node:readline/promises';
import { UNCONFIRMED } from '@rowloom/mapping';
import { protectionOf, type Write } from '@rowloom/runtime';
import { RowloomError } from '@rowloom/values';
import type { Command } from 'commander';
import { inWorkspace, projectOf } from './invocation.ts';

async function agrees(question: string): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [y/N] `).catch(() => '');
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

/** Fails with `refusal` unless the command has --yes, or the user agrees. */
export async function requireAgreement(
  command: Command,
  question: string,
  refusal: string,
): Promise<void> {
  if (command.opts<{ yes?: boolean }>().yes || (await agrees(question))) return;
  throw new RowloomError(UNCONFIRMED, `${refusal} Confirm with --yes.`);
}

function confirm(command: Command, write: Write): Promise<void> {
  return inWorkspace(
    command,
    async (workspace) => {
      const reason = await protectionOf(workspace, write);
      if (reason)
        await requireAgreement(
          command,
          `${reason}. Write there?`,
          `Nothing was written, since ${reason}.`,
        );
    },
    projectOf(command),
  );
}

/**
 * For a command that changes a database, a folder or a saved value.
 * @param argument what its first argument is, if that tells what it writes to
 */
export function withConfirmation(command: Command, argument?: 'name' | 'runId'): Command {
  return command
    .option('--yes', 'write in a protected environment without asking')
    .hook('preAction', () => confirm(command, argument ? { [argument]: command.args[0] } : {}));
}
