import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { Writable } from 'node:stream';
import { codeOf, RowloomError } from '@rowloom/values';

/** If Rowloom dies, the pipe closes with no line in it. The command then ends too, and cannot overlap a restart. */
const WATCHED = '{ read -r _ <&3 || kill -s KILL 0; } >/dev/null 2>&1 & exec /bin/sh -c "$1" 3<&-';

export interface StartedShell {
  readonly child: ChildProcess;
  /** Ends it, with all that it has started. */
  kill(): void;
}

/** In a group of its own, which can be stopped as one. */
function onPosix(line: string, cwd: string, env: NodeJS.ProcessEnv): StartedShell {
  const child = spawn('/bin/sh', ['-c', WATCHED, 'sh', line], {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    detached: true,
  });
  const lifeline = child.stdio[3];
  lifeline?.on('error', () => {});
  child.on('exit', () => lifeline instanceof Writable && lifeline.end('\n'));
  const kill = (): void => {
    try {
      if (child.pid) process.kill(-child.pid, 'SIGKILL');
    } catch {
      // The group has ended by itself.
    }
  };
  return { child, kill };
}

/**
 * cmd.exe reads the text of a variable as code, so commands need a POSIX shell there too. The line goes by the
 * environment, since Windows and such a shell quote arguments differently.
 */
function onWindows(line: string, cwd: string, env: NodeJS.ProcessEnv): StartedShell {
  const child = spawn('sh', ['-c', 'eval "$ROWLOOM_COMMAND"'], {
    cwd,
    // Without the last, the shell rewrites a value that looks like a path.
    env: { ...env, ROWLOOM_COMMAND: line, MSYS_NO_PATHCONV: '1' },
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });
  const kill = (): void =>
    void execFile('taskkill', ['/pid', String(child.pid), '/t', '/f'], () => {});
  return { child, kill };
}

export const startShell = process.platform === 'win32' ? onWindows : onPosix;

export function explainNoShell(error: unknown): never {
  if (codeOf(error) !== 'ENOENT') throw error;
  throw new RowloomError(
    'command',
    'Commands need the shell sh. On Windows, put that of Git for Windows on the PATH.',
  );
}
