import type { JobInput, JobName, JobOutput } from './protocol.ts';
import { Worker } from './worker.ts';

const MOST_IDLE = 2;
const MOST_SHORT_JOBS = 4;
/** A job that nobody waits for may still finish, since a new process costs more than a quick job. */
const GRACE_MILLISECONDS = 1500;

/** Keeps child processes warm between jobs. */
export class WorkerPool {
  readonly #entry: string;
  readonly #all = new Set<Worker>();
  readonly #waiting: (() => void)[] = [];
  #idle: Worker[] = [];
  #shortJobs = 0;

  constructor(entry: string) {
    this.#entry = entry;
  }

  /** Starts a process before it is needed. */
  warm(): void {
    if (this.#idle.length === 0) this.#idle.push(this.#spawn());
  }

  /** A worker for the caller alone, to be retired afterwards. */
  take(): Worker {
    this.#idle = this.#idle.filter((worker) => worker.isAlive);
    return this.#idle.pop() ?? this.#spawn();
  }

  async retire(worker: Worker): Promise<void> {
    this.#all.delete(worker);
    await worker.kill();
  }

  /** Does a short job, such as a preview. A few run at once, and the rest wait. */
  async call<Name extends JobName>(
    name: Name,
    input: JobInput<Name>,
    signal?: AbortSignal,
  ): Promise<JobOutput<Name>> {
    if (this.#shortJobs++ >= MOST_SHORT_JOBS)
      await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      signal?.throwIfAborted();
      return await this.#callOn(this.take(), name, input, signal);
    } finally {
      this.#shortJobs--;
      this.#waiting.shift()?.();
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#all].map((worker) => this.retire(worker)));
  }

  async #callOn<Name extends JobName>(
    worker: Worker,
    name: Name,
    input: JobInput<Name>,
    signal?: AbortSignal,
  ): Promise<JobOutput<Name>> {
    let timer: NodeJS.Timeout | undefined;
    const abandon = (): void => {
      timer = setTimeout(() => void worker.kill(), GRACE_MILLISECONDS);
    };
    signal?.addEventListener('abort', abandon);
    try {
      return await worker.call(name, input);
    } finally {
      signal?.removeEventListener('abort', abandon);
      clearTimeout(timer);
      if (worker.isAlive && this.#idle.length < MOST_IDLE) this.#idle.push(worker);
      else await this.retire(worker);
    }
  }

  #spawn(): Worker {
    const worker = new Worker(this.#entry);
    this.#all.add(worker);
    return worker;
  }
}
