import type { Knex } from 'knex';
import { History } from './history.ts';
import { migrate } from './migrations.ts';
import type { Project } from './project.ts';
import { ProjectState } from './project-state.ts';
import { fail } from './store-failure.ts';

/** The project's own database: its runs, and the state that no target database keeps. */
export class Store {
  readonly history: History;
  readonly state: ProjectState;
  readonly #knex: Knex;

  private constructor(knex: Knex, project: Project) {
    this.#knex = knex;
    this.history = new History(knex, project);
    this.state = new ProjectState(knex);
  }

  static async open(project: Project): Promise<Store> {
    // Loaded here, so that commands that only read files do not pay for it.
    const { default: knex } = await import('knex');
    const connection = { filename: project.privatePath('history.db') };
    const log = { warn() {}, error() {} };
    const store = knex({
      client: 'better-sqlite3',
      connection,
      useNullAsDefault: true,
      pool: { min: 1, max: 1 },
      log,
    });
    try {
      await migrate(store);
    } catch (error) {
      await store.destroy();
      fail(error);
    }
    return new Store(store, project);
  }

  close(): Promise<void> {
    return this.#knex.destroy();
  }
}
