import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Writable } from 'node:stream';
import type { Parameters } from '@rowloom/expression';
import { ENVIRONMENT_VARIABLE } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import { shellLineOf } from './shell-line.ts';

const OUTPUT_KEPT = 8000;

/** If Rowloom dies, the pipe closes with no line in it. The command then ends too, and cannot overlap a restart. */
const WATCHED = '{ read -r _ <&3 || kill -s KILL 0; } >/dev/null 2>&1 & exec /bin/sh -c "$1" 3<&-';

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
  // In a group of its own, so that whatever it starts can be stopped with it.
  const child = spawn('/bin/sh', ['-c', WATCHED, 'sh', line], {
    cwd: folder,
    env: { ...process.env, [ENVIRONMENT_VARIABLE]: environment, ...env },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    detached: true,
  });
  const [, stdout, stderr, lifeline] = child.stdio;
  lifeline?.on('error', () => {});
  child.on('exit', () => lifeline instanceof Writable && lifeline.end('\n'));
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
    try {
      if (child.pid) process.kill(-child.pid, 'SIGKILL');
    } catch {
      // The group has ended by itself.
    }
  };
  signal.addEventListener('abort', stop);
  const [status, killer] = await once(child, 'close').finally(() =>
    signal.removeEventListener('abort', stop),
  );
  if (status === 0) return;
  signal.throwIfAborted();
  const last = output.trim().split('\n').at(-1)?.slice(0, 300);
  throw new RowloomError(
    'command',
    `The command ended with ${killer ?? `status ${status}`}${last ? `: ${last}` : '.'}`,
  );
}
