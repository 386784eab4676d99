import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { REPOSITORY, temporaryFolder } from './folders.ts';

export const COMMAND: string = join(REPOSITORY, 'apps/cli/bin/rowloom.js');

export interface Finished {
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export interface Launched {
  readonly child: ChildProcessWithoutNullStreams;
  readonly finished: Promise<Finished>;
  /** Resolves with the first match in what the command has printed, on either stream. */
  printed(pattern: RegExp): Promise<string>;
}

/** Starts the built command on a project. */
export function launch(
  project: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv = {},
): Launched {
  const all = [COMMAND, ...args, '--project', project];
  return watch(spawn(process.execPath, all, { env: { ...process.env, ...env } }));
}

export function watch(child: ChildProcessWithoutNullStreams): Launched {
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
      child.emit('output');
    });
  }
  const finished = once(child, 'close').then(([status]) => ({ status, ...output }));
  const printed = (pattern: RegExp): Promise<string> =>
    new Promise((resolve, reject) => {
      const look = (): void => {
        const match = pattern.exec(output.stdout + output.stderr);
        if (match) resolve(match[0]);
      };
      child.on('output', look);
      look();
      void finished.then(({ stderr }) =>
        reject(new Error(`The command ended without printing ${pattern}: ${stderr}`)),
      );
    });
  return { child, finished, printed };
}

export function rowloom(project: string, ...args: readonly string[]): Promise<Finished> {
  return launch(project, args).finished;
}

let demo: Promise<string> | undefined;

/** A fresh demo project in a folder called `demo`. A process makes it once, and copies it after that. */
export async function demoProject(): Promise<string> {
  const made = async (folder: string): Promise<string> => {
    await rowloom(folder, 'init', '--demo');
    return folder;
  };
  demo ??= made(temporaryFolder());
  const project = join(temporaryFolder(), 'demo');
  cpSync(await demo, project, { recursive: true });
  return project;
}

export interface Served extends Launched {
  readonly address: string;
  stop(): Promise<void>;
}

export async function serveProject(
  project: string,
  port = 0,
  ...options: readonly string[]
): Promise<Served> {
  const args = ['start', '--no-open', '--grace', '0', '--port', String(port), ...options];
  const launched = launch(project, args);
  const { child, finished, printed } = launched;
  return {
    ...launched,
    address: await printed(/https?:\S+(?=\n)/),
    async stop() {
      child.kill('SIGTERM');
      await finished;
    },
  };
}
