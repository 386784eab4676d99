import {
  COMMIT_UNKNOWN,
  COMMIT_UNKNOWN_ADVICE,
  type RunReport,
  type TaskReport,
} from '@rowloom/mapping';
import { messageOf, RowloomError } from '@rowloom/values';
import type { Knex } from 'knex';
import { migrate } from './migrations.ts';
import { isAlive } from './process-liveness.ts';
import type { Project } from './project.ts';

interface RunRow {
  readonly position: number;
  readonly id: string;
  readonly workflow: string | null;
  readonly pid: number;
  readonly report: string;
}

export interface RunFilter {
  readonly mapping?: string;
  readonly workflow?: string;
  readonly limit: number;
  readonly offset?: number;
}

/** The project's own store: its runs, and the state that no target database keeps. */
export class History {
  readonly #store: Knex;

  private constructor(store: Knex) {
    this.#store = store;
  }

  static async open(project: Project): Promise<History> {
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
      throw failureOf(error);
    }
    return new History(store);
  }

  async add(run: RunReport): Promise<void> {
    await this.#store
      .transaction(async (store) => {
        const [position] = await store('runs').insert({
          id: run.runId,
          workflow: run.kind === 'workflow' ? run.name : null,
          pid: process.pid,
          report: JSON.stringify(run),
        });
        for (const mapping of new Set(run.tasks.map((task) => task.mapping))) {
          await store('run_mappings').insert({ mapping, position });
        }
      })
      .catch(fail);
  }

  async update(run: RunReport): Promise<void> {
    await this.#store('runs')
      .where({ id: run.runId })
      .update({ report: JSON.stringify(run) })
      .catch(fail);
  }

  async get(id: string): Promise<RunReport> {
    const row = await this.#store<RunRow>('runs').where({ id }).first();
    if (!row) throw new RowloomError('not-found', `The history has no run ${id}.`);
    return reportOf(row);
  }

  /** Newest first. */
  async list({ mapping, workflow, limit, offset = 0 }: RunFilter): Promise<RunReport[]> {
    const query = this.#store<RunRow>('runs')
      .orderBy('position', 'desc')
      .limit(limit)
      .offset(offset);
    if (mapping !== undefined)
      query.whereIn('position', this.#store('run_mappings').select('position').where({ mapping }));
    if (workflow !== undefined) query.where({ workflow });
    return (await query).map(reportOf);
  }

  async state(): Promise<Record<string, string>> {
    const rows = await this.#store<{ name: string; value: string }>('state');
    return Object.fromEntries(rows.map(({ name, value }) => [name, value]));
  }

  async saveState(state: Readonly<Record<string, string>>): Promise<void> {
    const rows = Object.entries(state).map(([name, value]) => ({ name, value }));
    if (rows.length > 0)
      await this.#store('state').insert(rows).onConflict('name').merge().catch(fail);
  }

  close(): Promise<void> {
    return this.#store.destroy();
  }
}

function failureOf(error: unknown): RowloomError {
  if (error instanceof RowloomError) return error;
  // knex puts the statement before the database's words.
  const cause = messageOf(error).replace(/^.* - /s, '');
  return new RowloomError(
    'history',
    `The run history in .rowloom/history.db cannot be used: ${cause}.`,
  );
}

function fail(error: unknown): never {
  throw failureOf(error);
}

function reportOf({ pid, report }: RunRow): RunReport {
  const run: RunReport = JSON.parse(report);
  return run.status === 'running' && !isAlive(pid) ? interrupted(run) : run;
}

/** A run whose process ended before it could record its result. */
function interrupted(run: RunReport): RunReport {
  const wasCommitting = run.tasks.some((task) => task.progress?.phase === 'committing');
  const outcome = wasCommitting
    ? COMMIT_UNKNOWN_ADVICE
    : 'The mapping that was running wrote nothing.';
  const message = `Rowloom was stopped during the run. ${outcome}`;
  const tasks = run.tasks.map((task): TaskReport => {
    if (task.status === 'waiting') return { ...task, status: 'skipped' };
    if (task.status !== 'running') return task;
    return {
      ...task,
      status: 'failed',
      progress: undefined,
      error: { code: wasCommitting ? COMMIT_UNKNOWN : 'interrupted', severity: 'error', message },
    };
  });
  return { ...run, status: 'failed', error: message, tasks };
}
