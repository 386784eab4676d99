import type { Timer } from '@rowloom/connectors';
import type { NodeTimes, NodeWork, Phase, Progress, RowCounts, TaskReport } from '@rowloom/mapping';

const REPORT_EVERY = 100;

/** Times the phases of a run, and reports its progress. */
export class PhaseClock {
  counts: RowCounts = {};
  readonly #onProgress: ((progress: Progress) => void) | undefined;
  readonly #spent: Partial<Record<Phase, number>> = {};
  readonly #byNode = new Map<string, NodeTimes[string]>();
  #phase: Phase = 'connecting';
  #since = Date.now();
  #reportedAt = 0;
  #rows = 0;
  #total: number | undefined;
  #notUndoable: string | undefined;

  constructor(onProgress: ((progress: Progress) => void) | undefined) {
    this.#onProgress = onProgress;
  }

  /** @param total the rows that the phase has to get through */
  enter(phase: Phase, total?: number): void {
    this.#total = total;
    Object.assign(this.#spent, this.#durations());
    this.#phase = phase;
    this.#since = Date.now();
    this.#rows = 0;
    this.#report();
  }

  addRows(count: number): void {
    this.#rows += count;
    if (Date.now() - this.#reportedAt >= REPORT_EVERY) this.#report();
  }

  noteNotUndoable(why: string): void {
    this.#notUndoable = why;
    this.#report();
  }

  /** The nodes within a mapplet count for the node that uses it. */
  timer(work: NodeWork): Timer {
    return async (name, task) => {
      const [node, start] = [name.split('#')[0] ?? name, Date.now()];
      try {
        return await task();
      } finally {
        const spent = this.#byNode.get(node) ?? {};
        this.#byNode.set(node, { ...spent, [work]: (spent[work] ?? 0) + Date.now() - start });
      }
    };
  }

  times(): Pick<TaskReport, 'phaseMilliseconds' | 'nodeMilliseconds'> {
    return {
      phaseMilliseconds: this.#durations(),
      nodeMilliseconds: Object.fromEntries(this.#byNode),
    };
  }

  #durations(): Partial<Record<Phase, number>> {
    return {
      ...this.#spent,
      [this.#phase]: (this.#spent[this.#phase] ?? 0) + Date.now() - this.#since,
    };
  }

  #report(): void {
    this.#reportedAt = Date.now();
    this.#onProgress?.({
      phase: this.#phase,
      rows: this.#rows,
      total: this.#total,
      counts: this.counts,
      notUndoable: this.#notUndoable,
    });
  }
}
