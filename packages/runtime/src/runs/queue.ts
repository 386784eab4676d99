import { type RunLimits, USUAL_RUN_LIMITS } from '@rowloom/mapping';
import type { Project } from '@rowloom/project';
import { countOf, RowloomError } from '@rowloom/values';

export const QUEUE_FULL = 'too-many-runs';
export const STOPPING = 'stopping';

/** The place of one run or plan. */
export interface Turn {
  /** Absent if it may begin at once. It rejects if the run is cancelled, or the server stops, before that. */
  readonly wait?: Promise<void>;
  /** Gives the place up. It may be called again. */
  end(): void;
}

interface Waiter {
  begin(): void;
  drop(reason: unknown): void;
}

/** Lets a few runs and plans go on at once, and the others begin in the order in which they came. */
export class RunQueue {
  readonly #project: Project;
  readonly #going = new Set<Waiter>();
  readonly #waiting = new Set<Waiter>();
  #limits: RunLimits = USUAL_RUN_LIMITS;
  #isClosed = false;

  constructor(project: Project) {
    this.#project = project;
  }

  get counts(): { readonly going: number; readonly waiting: number } {
    return { going: this.#going.size, waiting: this.#waiting.size };
  }

  get isFull(): boolean {
    const { atOnce, queued } = this.#limits;
    return this.#going.size >= atOnce && this.#waiting.size >= queued;
  }

  /** @param signal cancels the wait */
  enter(signal: AbortSignal): Turn {
    this.#limits = { ...USUAL_RUN_LIMITS, ...this.#project.readSettings().runs };
    this.#advance();
    this.#requireRoom();
    const waiter: Waiter = { begin() {}, drop() {} };
    const wait = new Promise<void>((begin, drop) => Object.assign(waiter, { begin, drop }));
    wait.catch(() => {});
    signal.addEventListener('abort', () => this.#drop(waiter, signal.reason));
    this.#waiting.add(waiter);
    this.#advance();
    const end = (): void => {
      this.#going.delete(waiter);
      this.#waiting.delete(waiter);
      this.#advance();
    };
    return { wait: this.#going.has(waiter) ? undefined : wait, end };
  }

  /** Takes no more, and drops those that wait. */
  close(reason: unknown): void {
    this.#isClosed = true;
    for (const waiter of this.#waiting) this.#drop(waiter, reason);
  }

  #requireRoom(): void {
    if (this.#isClosed)
      throw new RowloomError(STOPPING, 'The server is stopping. Try again when it is back.');
    if (!this.isFull) return;
    const { going, waiting } = this.counts;
    const message = `The queue is full, with ${countOf(going, 'run')} going on and ${waiting} waiting. Try again when one has ended.`;
    throw new RowloomError(QUEUE_FULL, message);
  }

  #drop(waiter: Waiter, reason: unknown): void {
    if (this.#waiting.delete(waiter)) waiter.drop(reason);
  }

  #advance(): void {
    for (const waiter of this.#waiting) {
      if (this.#going.size >= this.#limits.atOnce) return;
      this.#waiting.delete(waiter);
      this.#going.add(waiter);
      waiter.begin();
    }
  }
}
