import type { Cell } from '@rowloom/values';
import type { Knex } from 'knex';
import { fail } from './history-schema.ts';

/** One change of a watermark, variable or refresh date. */
export interface LoggedChange {
  readonly at: string;
  readonly before: Cell;
  readonly after: Cell;
  /** Absent if a person made it. */
  readonly runId?: string;
}

/** Values that the project keeps, and the log of those that the targets keep too. */
export class ProjectState {
  readonly #store: Knex;

  constructor(store: Knex) {
    this.#store = store;
  }

  async all(): Promise<Record<string, string>> {
    const rows = await this.#store<{ name: string; value: string }>('state');
    return Object.fromEntries(rows.map(({ name, value }) => [name, value]));
  }

  async save(state: Readonly<Record<string, string>>): Promise<void> {
    const rows = Object.entries(state).map(([name, value]) => ({ name, value }));
    if (rows.length > 0)
      await this.#store('state').insert(rows).onConflict('name').merge().catch(fail);
  }

  /** Saves those next values of sequences that are beyond the ones that it has. */
  async advance(counters: Readonly<Record<string, string>>): Promise<void> {
    const saved = await this.all();
    const isAhead = ([name, next]: [string, string]): boolean =>
      saved[name] === undefined || BigInt(next) > BigInt(saved[name]);
    await this.save(Object.fromEntries(Object.entries(counters).filter(isAhead)));
  }

  /** Changes a value unless another process has done so first. Returns whether it did. */
  async swap(name: string, from: string, to: string): Promise<boolean> {
    return (
      (await this.#store('state').where({ name, value: from }).update({ value: to }).catch(fail)) >
      0
    );
  }

  async remove(names: readonly string[]): Promise<void> {
    for (const name of names) await this.#store('state').where({ name }).delete().catch(fail);
  }

  async log(name: string, change: LoggedChange): Promise<void> {
    await this.#store('state_log')
      .insert({ name, entry: JSON.stringify(change) })
      .catch(fail);
  }

  /** Newest first. */
  async changesOf(name: string, limit: number): Promise<LoggedChange[]> {
    const rows = await this.#store<{ name: string; entry: string }>('state_log')
      .where({ name })
      .orderBy('position', 'desc')
      .limit(limit);
    return rows.map(({ entry }) => JSON.parse(entry));
  }
}
