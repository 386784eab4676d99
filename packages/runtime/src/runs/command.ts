import { once } from 'node:events';
import type { Parameters } from '@rowloom/expression';
import { ENVIRONMENT_VARIABLE } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import { explainNoShell, startShell } from './shell.ts';
import { shellLineOf } from './shell-line.ts';

const OUTPUT_KEPT = 8000;

export interface Shell {
  readonly folder: string;
  /** A `rowloom` in the command is to work in the same. */
  readonly environment: string | undefined;
  readonly parameters: Parameters;
  readonly signal: AbortSignal;
  /** Gets the end of all that has been printed. */
  onOutput(text: string): void;
}

export async function runCommand(
  command: string,
  { folder, environment, parameters, signal, onOutput }: Shell,
): Promise<void> {
  signal.throwIfAborted();
  const { line, env } = shellLineOf(command, parameters);
  const { child, kill } = startShell(line, folder, {
    ...process.env,
    [ENVIRONMENT_VARIABLE]: environment,
    ...env,
  });
  const { stdout, stderr } = child;
  let output = '';
  onOutput(output);
  for (const stream of [stdout, stderr]) {
    stream?.setEncoding('utf8').on('data', (text) => {
      output = (output + text).slice(-OUTPUT_KEPT);
      onOutput(output);
    });
  }
  const stop = (): void => {
    stdout?.destroy();
    stderr?.destroy();
    kill();
  };
  signal.addEventListener('abort', stop);
  const [status, killer] = await once(child, 'close')
    .catch(explainNoShell)
    .finally(() => signal.removeEventListener('abort', stop));
  if (status === 0) return;
  signal.throwIfAborted();
  const last = output.trim().split('\n').at(-1)?.slice(0, 300);
  throw new RowloomError(
    'command',
    `The command ended with ${killer ?? `status ${status}`}${last ? `: ${last}` : '.'}`,
  );
}
