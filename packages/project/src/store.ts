import type { Knex } from 'knex';
import { openDatabase } from './database.ts';
import { History } from './history.ts';
import { HISTORY } from './history-schema.ts';
import type { Project } from './project.ts';
import { ProjectState } from './project-state.ts';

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
    return new Store(await openDatabase(project.privatePath(HISTORY.file), HISTORY), project);
  }

  close(): Promise<void> {
    return this.#knex.destroy();
  }
}
