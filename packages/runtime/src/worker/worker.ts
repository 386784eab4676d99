import { type ChildProcess, fork } from 'node:child_process';
import { getPriority, setPriority } from 'node:os';
import type { Progress, TaskReport } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import type { FromWorker, JobInput, JobName, JobOutput, ToWorker } from './protocol.ts';

const GRACE_MILLISECONDS = 1500;

const NODE_OPTIONS = [
  // DuckDB has a limit of its own. This one is for the JavaScript around it.
  '--max-old-space-size=1024',
  // A driver makes a short-lived object for each row.
  '--min-semi-space-size=16',
  // The buffers of a read count as a growing heap, and would set off one full collection after another.
  '--initial-old-space-size=256',
];

export const WORKER_ENDED = 'worker-ended';

export interface JobListener {
  onProgress?(progress: Progress): void;
  /** The commit goes ahead when this resolves, unless the worker has been killed. */
  beforeCommit?(outcome?: TaskReport): Promise<void>;
}

/** A child process that does one job at a time. */
export class Worker {
  readonly #child: ChildProcess;
  readonly #ended: Promise<void>;
  #end: RowloomError | undefined;
  /** A job does not wait on `#ended`, which would hold its result for as long as the process lives. */
  #onEnd: ((end: RowloomError) => void) | undefined;

  /** @param niceness it is never made less nice than its parent, which would take a privilege */
  constructor(entry: string, niceness?: number) {
    this.#child = fork(entry, {
      execArgv: NODE_OPTIONS,
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    const { pid } = this.#child;
    if (pid && niceness !== undefined && niceness > getPriority()) setPriority(pid, niceness);
    let output = '';
    this.#child.stderr?.on('data', (chunk) => {
      output = (output + chunk).slice(-10_000);
    });
    this.#ended = new Promise((resolve) => {
      // A message to a process that has ended fails. The end itself is what gets reported.
      this.#child.on('error', () => {});
      this.#child.on('close', (code, signal) => {
        const cause = /^.*(?:Error|ERROR):.*$/m.exec(output)?.[0] ?? signal ?? `status ${code}`;
        this.#end = new RowloomError(
          WORKER_ENDED,
          `The process that did the work ended unexpectedly (${cause}).`,
        );
        this.#onEnd?.(this.#end);
        resolve();
      });
    });
  }

  get isAlive(): boolean {
    return this.#child.connected && !this.#child.killed;
  }

  call<Name extends JobName>(
    name: Name,
    input: JobInput<Name>,
    listener: JobListener = {},
  ): Promise<JobOutput<Name>> {
    const send = (message: ToWorker<Name>): void =>
      void (this.isAlive && this.#child.send(message));
    return new Promise<JobOutput<Name>>((resolve, reject) => {
      this.#child.on('message', (message: FromWorker<Name>) => {
        if (message.kind === 'progress') listener.onProgress?.(message.progress);
        else if (message.kind === 'done') resolve(message.output);
        else if (message.kind === 'failed') reject(RowloomError.from(message.error));
        else
          Promise.resolve(listener.beforeCommit?.(message.outcome)).then(
            () => send({ kind: 'commit' }),
            () => this.kill(),
          );
      });
      this.#onEnd = reject;
      if (this.#end) reject(this.#end);
      send({ kind: 'job', name, input });
    }).finally(() => {
      this.#child.removeAllListeners('message');
      this.#onEnd = undefined;
    });
  }

  /** The databases roll back whatever it had not committed. */
  async kill(): Promise<void> {
    this.#child.removeAllListeners('message');
    // That ends it at once, unless it has a server to tell.
    this.#child.kill('SIGTERM');
    const timer = setTimeout(() => this.#child.kill('SIGKILL'), GRACE_MILLISECONDS);
    await this.#ended;
    clearTimeout(timer);
  }
}
