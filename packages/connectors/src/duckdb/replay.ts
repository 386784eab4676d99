import { RowloomError } from '@rowloom/values';
import type { Savepoint } from '../connector.ts';

interface Step {
  readonly sql: string;
  /** Why doing it again may give other values, if it may. */
  readonly doubt?: string;
  isRepeated?: boolean;
}

/**
 * Stands in for savepoints, which DuckDB lacks. Nobody else can write the file, so doing the statements
 * up to a mark again in a new transaction gives what they gave before.
 */
export class Replay {
  readonly #run: (sql: string) => Promise<number>;
  readonly #steps: Step[] = [];

  constructor(run: (sql: string) => Promise<number>) {
    this.#run = run;
  }

  /** Notes a statement that has been done. */
  note(sql: string, doubt?: string): void {
    this.#steps.push({ sql, doubt });
  }

  mark(): Savepoint {
    const { length } = this.#steps;
    return { rewind: () => this.#rewind(length), release: () => Promise.resolve() };
  }

  /** Later steps may have relied on the values that a step gave at first. */
  requireFaithful(): void {
    const { doubt } = this.#steps.find((step) => step.doubt && step.isRepeated) ?? {};
    if (doubt === undefined) return;
    const message = `DuckDB has refused some rows, and cannot leave them out without doing again ${doubt}. Mend the rows, or load them in a task of their own.`;
    throw new RowloomError('no-savepoints', message);
  }

  async #rewind(length: number): Promise<void> {
    this.#steps.length = length;
    await this.#run('ROLLBACK');
    await this.#run('BEGIN');
    for (const step of this.#steps) {
      await this.#run(step.sql);
      step.isRepeated = true;
    }
  }
}
