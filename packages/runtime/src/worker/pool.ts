import type { JobInput, JobName, JobOutput } from './protocol.ts';
import { Worker } from './worker.ts';

const MOST_SHORT_JOBS = 4;
/** A job that nobody waits for may still finish, since a new process costs more than a quick job. */
const GRACE_MILLISECONDS = 1500;
const QUIET_MILLISECONDS = 60_000;
/** How much each kind of work yields the processor, on a server. */
const NICENESS = { short: 10, run: 19 };

export interface Launch {
  /** The built program that calls `serveJobs`. */
  readonly worker: string;
  /** People wait for a server's answers, and then for its previews. Its runs come last. */
  readonly isServing?: boolean;
}

/** Keeps child processes warm between jobs. */
export class WorkerPool {
  readonly #launch: Launch;
  readonly #all = new Set<Worker>();
  readonly #waiting: (() => void)[] = [];
  readonly #idle: Worker[] = [];
  /** A server has the process of its next run ready. */
  #spare: Worker | undefined;
  #shortJobs = 0;
  #thinning: NodeJS.Timeout | undefined;

  constructor(launch: Launch) {
    this.#launch = launch;
  }

  /** Starts a process for a short job before it is needed. */
  warm(): void {
    if (this.#idle.length + this.#shortJobs === 0) this.#idle.push(this.#spawn('short'));
  }

  warmForRun(): void {
    if (!this.#spare?.isAlive) this.#spare = this.#spawn('run');
  }

  /** A worker for one run alone, to be retired afterwards. */
  take(): Worker {
    const spare = this.#launch.isServing ? this.#spare : this.#idle.pop();
    this.#spare = undefined;
    return spare?.isAlive ? spare : this.#spawn('run');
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
      return await this.#callOn(this.#free(), name, input, signal);
    } finally {
      this.#shortJobs--;
      this.#waiting.shift()?.();
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#all].map((worker) => this.retire(worker)));
  }

  #free(): Worker {
    const idle = this.#idle.pop();
    if (!idle) return this.#spawn('short');
    return idle.isAlive ? idle : this.#free();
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
      if (worker.isAlive) this.#rest(worker);
      else await this.retire(worker);
    }
  }

  /** After a quiet while, one process is enough. */
  #rest(worker: Worker): void {
    this.#idle.push(worker);
    clearTimeout(this.#thinning);
    const thin = (): void => {
      for (const one of this.#idle.splice(0, this.#idle.length - 1)) void this.retire(one);
    };
    this.#thinning = setTimeout(thin, QUIET_MILLISECONDS).unref();
  }

  #spawn(work: keyof typeof NICENESS): Worker {
    const { worker: entry, isServing } = this.#launch;
    const worker = new Worker(entry, isServing ? NICENESS[work] : undefined);
    this.#all.add(worker);
    return worker;
  }
}
