import { COMMIT_UNKNOWN, COMMIT_UNKNOWN_ADVICE } from '@rowloom/mapping';
import { codeOf, messageOf, RowloomError } from '@rowloom/values';
import type { WorkerPool } from '../worker/pool.ts';
import type { JobInput, JobName, JobOutput } from '../worker/protocol.ts';
import { type JobListener, WORKER_ENDED, type Worker } from '../worker/worker.ts';

/** The child processes of one run: one for each branch that is busy, used again from task to task. */
export class Branches {
  readonly #pool: WorkerPool;
  readonly #all: Worker[] = [];
  readonly #idle: Worker[] = [];

  constructor(pool: WorkerPool) {
    this.#pool = pool;
  }

  /** Starts the first process, while the run is being checked. */
  warm(): void {
    this.#idle.push(this.#free());
  }

  /** The signal kills the job, unless that has begun to commit. */
  async call<Name extends JobName>(
    name: Name,
    input: JobInput<Name>,
    signal?: AbortSignal,
    listener: JobListener = {},
  ): Promise<JobOutput<Name>> {
    signal?.throwIfAborted();
    const worker = this.#free();
    let isCommitting = false;
    const stop = (): void => void (isCommitting || worker.kill());
    signal?.addEventListener('abort', stop);
    const beforeCommit: JobListener['beforeCommit'] = async (outcome) => {
      await listener.beforeCommit?.(outcome);
      isCommitting = !signal?.aborted;
    };
    try {
      return await worker.call(name, input, { ...listener, beforeCommit });
    } catch (error) {
      if (codeOf(error) !== WORKER_ENDED) throw error;
      if (isCommitting)
        throw new RowloomError(COMMIT_UNKNOWN, `${messageOf(error)} ${COMMIT_UNKNOWN_ADVICE}`);
      throw signal?.aborted ? signal.reason : error;
    } finally {
      signal?.removeEventListener('abort', stop);
      if (worker.isAlive) this.#idle.push(worker);
    }
  }

  async close(): Promise<void> {
    await Promise.all(this.#all.map((worker) => this.#pool.retire(worker)));
  }

  #free(): Worker {
    const idle = this.#idle.pop();
    if (idle) return idle.isAlive ? idle : this.#free();
    const worker = this.#pool.take();
    this.#all.push(worker);
    return worker;
  }
}
