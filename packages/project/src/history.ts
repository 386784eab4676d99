import { uptime } from 'node:os';
import type { RunReport, RunSummary, TaskReport } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import type { Knex } from 'knex';
import { fail } from './history-schema.ts';
import { isAlive } from './process-liveness.ts';
import type { Project } from './project.ts';

/** A process id may have been given out again, so a run that has been silent for this long has ended too. */
const LONGEST_SILENCE = 15 * 60_000;

interface RunRow {
  readonly position: number;
  readonly id: string;
  readonly workflow: string | null;
  readonly status: RunSummary['status'];
  readonly pid: number;
  readonly heartbeat: number;
  readonly cancel: number;
  readonly summary: string;
  readonly request_key: string | null;
}

export interface RunFilter {
  readonly mapping?: string;
  readonly workflow?: string;
  readonly limit: number;
  readonly offset?: number;
}

/** The runs of this process that have not ended. */
const OWN = new Set<string>();

function hasEnded({ id, pid, heartbeat }: RunRow): boolean {
  if (pid === process.pid) return !OWN.has(id);
  const silence = Date.now() - heartbeat;
  return !isAlive(pid) || silence > Math.min(LONGEST_SILENCE, uptime() * 1000);
}

function columnsOf({
  tasks: _,
  ...summary
}: RunReport): Pick<RunRow, 'status' | 'heartbeat' | 'summary'> {
  return { status: summary.status, heartbeat: Date.now(), summary: JSON.stringify(summary) };
}

async function runningOf(store: Knex, workflow: string): Promise<string[]> {
  const rows = await store<RunRow>('runs').where({ workflow, status: 'running' });
  return rows.filter((row) => !hasEnded(row)).map(({ id }) => id);
}

async function checkAlone(store: Knex, { name, runId }: RunReport): Promise<void> {
  const other = (await runningOf(store, name)).find((id) => id !== runId);
  if (other === undefined) return;
  const message = `${name} is already running, as run ${other}. Wait for that to end, or cancel it.`;
  throw new RowloomError('already-running', message);
}

/** A second restart would make again all that the first has made. */
async function checkOnlyRestart(store: Knex, restartOf: string, own = ''): Promise<void> {
  const other = await store<RunRow>('runs')
    .where('position', '>', store('runs').select('position').where({ id: restartOf }))
    .whereNot({ id: own })
    .whereRaw("summary ->> 'restartOf' = ? and summary ->> 'neverBegan' is null", [restartOf])
    .first('id');
  if (other === undefined) return;
  const message = `Run ${restartOf} has been restarted already, as run ${other.id}. If that has failed, restart that.`;
  throw new RowloomError('already-running', message);
}

async function addTasks(store: Knex, position: unknown, { tasks }: RunReport): Promise<void> {
  const rows = tasks.map((task, rank) => ({
    position,
    rank,
    name: task.name,
    mapping: task.mapping,
    report: JSON.stringify(task),
  }));
  await store.batchInsert('tasks', rows, 100);
}

/** The runs of a project, wherever they were started. */
export class History {
  readonly #store: Knex;
  readonly #project: Project;

  constructor(store: Knex, project: Project) {
    this.#project = project;
    this.#store = store;
  }

  /** Refuses a run of a workflow that is running, since their tasks would get in each other's way. */
  async add(run: RunReport): Promise<void> {
    if (run.status === 'running') OWN.add(run.runId);
    const workflow = run.kind === 'workflow' ? run.name : null;
    const write = async (store: Knex): Promise<void> => {
      // Writing first takes the lock, so that of two runs only one finds itself alone.
      const [position] = await store('runs').insert({
        id: run.runId,
        workflow,
        pid: process.pid,
        request_key: run.requestKey,
        ...columnsOf(run),
      });
      if (workflow !== null && run.status === 'running') await checkAlone(store, run);
      if (run.restartOf) await checkOnlyRestart(store, run.restartOf, run.runId);
      await addTasks(store, position, run);
    };
    await this.#store.transaction(write).catch((error) => {
      OWN.delete(run.runId);
      fail(error);
    });
  }

  requireUnrestarted(runId: string): Promise<void> {
    return checkOnlyRestart(this.#store, runId).catch(fail);
  }

  /** Records a run that has left the queue, and only now knows its tasks. */
  async begin(run: RunReport): Promise<void> {
    const write = async (store: Knex): Promise<void> => {
      const [{ position }] = await store('runs')
        .where({ id: run.runId })
        .update(columnsOf(run))
        .returning('position');
      await store('tasks').where({ position }).delete();
      await addTasks(store, position, run);
    };
    await this.#store.transaction(write).catch(fail);
  }

  /** @param changed the tasks whose reports are to be written */
  async update(run: RunReport, changed: Iterable<TaskReport> = run.tasks): Promise<void> {
    await this.#write(run, changed, {});
    if (run.status !== 'running') OWN.delete(run.runId);
  }

  /** Records the end of an abandoned run, unless something else has done so first. Returns whether it did. */
  settle(run: RunReport): Promise<boolean> {
    return this.#write(run, run.tasks, { status: 'running' });
  }

  #write(run: RunReport, changed: Iterable<TaskReport>, only: Partial<RunRow>): Promise<boolean> {
    const write = async (store: Knex): Promise<boolean> => {
      const [row] = await store('runs')
        .where({ id: run.runId, ...only })
        .update(columnsOf(run))
        .returning('position');
      for (const task of row ? changed : [])
        await store('tasks')
          .where({ position: row.position, name: task.name })
          .update({ mapping: task.mapping ?? null, report: JSON.stringify(task) });
      return row !== undefined;
    };
    return this.#store.transaction(write).catch(fail);
  }

  async get(id: string): Promise<RunReport> {
    const row = await this.#runs().where({ id }).first();
    if (!row) {
      const { shownEnvironment: name } = this.#project;
      throw new RowloomError(
        'not-found',
        `The history${name ? ` of ${name}` : ''} has no run ${id}.`,
      );
    }
    const tasks = await this.#store('tasks')
      .where({ position: row.position })
      .orderBy('rank')
      .pluck('report');
    return { ...JSON.parse(row.summary), tasks: tasks.map((report) => JSON.parse(report)) };
  }

  /** The id of the run that a request has started. */
  async startedBy(requestKey: string): Promise<string | undefined> {
    return (await this.#runs().where({ request_key: requestKey }).first('id'))?.id;
  }

  /** Forgets some of the runs that ended before a time, the oldest first. Returns their ids. */
  removeBefore(time: Date, most: number): Promise<string[]> {
    const remove = async (store: Knex): Promise<string[]> => {
      const old = store('runs')
        .select('position')
        .whereNot({ status: 'running' })
        .where('heartbeat', '<', time.getTime())
        .orderBy('position')
        .limit(most);
      const ids = await store('runs').whereIn('position', old).pluck('id');
      for (const table of ['tasks', 'runs']) await store(table).whereIn('position', old).delete();
      return ids;
    };
    return this.#store.transaction(remove).catch(fail);
  }

  /** Newest first. */
  async list({ mapping, workflow, limit, offset = 0 }: RunFilter): Promise<RunSummary[]> {
    const query = this.#runs().orderBy('position', 'desc').limit(limit).offset(offset);
    if (mapping !== undefined)
      query.whereIn('position', this.#store('tasks').select('position').where({ mapping }));
    if (workflow !== undefined) query.where({ workflow });
    return (await query.pluck('summary')).map((summary) => JSON.parse(summary));
  }

  /** What one task of a workflow did in its last runs, newest first. */
  async ofTask(
    workflow: string,
    name: string,
    limit: number,
  ): Promise<(TaskReport & { runId: string })[]> {
    const rows = await this.#store('runs')
      .join('tasks', 'tasks.position', 'runs.position')
      .where({ workflow, name })
      .orderBy('runs.position', 'desc')
      .limit(limit)
      .select('id', 'report');
    return rows.map(({ id, report }) => ({ ...JSON.parse(report), runId: id }));
  }

  /** The loads that other runs have committed since a run started. */
  async loadsSince({ runId, startedAt }: RunSummary): Promise<(TaskReport & { runId: string })[]> {
    const rows = await this.#store('runs')
      .join('tasks', 'tasks.position', 'runs.position')
      .whereNot({ id: runId })
      .where('heartbeat', '>=', Date.parse(startedAt))
      .whereNotNull('mapping')
      .select('id', 'report');
    return rows
      .map(({ id, report }) => ({ ...JSON.parse(report), runId: id }))
      .filter(({ committed, keptFrom }) => committed && !keptFrom);
  }

  /** The ids of the runs that are going on. */
  async running(): Promise<string[]> {
    const rows = await this.#runs().where({ status: 'running' });
    return rows.filter((row) => !hasEnded(row)).map(({ id }) => id);
  }

  async isRunning(workflow: string): Promise<boolean> {
    return (await runningOf(this.#store, workflow)).length > 0;
  }

  /** Whether a run that is going on has a mapping or a workflow. */
  async isInUse(kind: 'mapping' | 'workflow', name: string): Promise<boolean> {
    if (kind === 'workflow') return this.isRunning(name);
    const rows = await this.#runs()
      .where({ status: 'running' })
      .whereIn('position', this.#store('tasks').select('position').where({ mapping: name }));
    return rows.some((row) => !hasEnded(row));
  }

  /** Puts past runs under a new name, unless `alongside` fails. */
  rename<Result>(
    kind: 'mapping' | 'workflow',
    from: string,
    to: string,
    alongside: () => Result,
  ): Promise<Result> {
    return this.#store.transaction(async (store) => {
      const summary = store.raw("json_set(summary, '$.name', ?)", [to]);
      await store('runs')
        .whereRaw("summary ->> 'kind' = ? and summary ->> 'name' = ?", [kind, from])
        .update({ summary, workflow: kind === 'workflow' ? to : null });
      if (kind === 'mapping') {
        const report = store.raw("json_set(report, '$.mapping', ?)", [to]);
        await store('tasks').where({ mapping: from }).update({ mapping: to, report });
      }
      return alongside();
    });
  }

  /** The id of a workflow's latest run that was not refused before its first task. */
  async lastBegun(workflow: string): Promise<string | undefined> {
    const row = await this.#runs()
      .where({ workflow })
      .whereExists(this.#store('tasks').whereRaw('tasks.position = runs.position'))
      .orderBy('position', 'desc')
      .first('id');
    return row?.id;
  }

  /** The runs whose processes ended before they could record a result. */
  async abandoned(): Promise<RunReport[]> {
    const rows = (await this.#runs().where({ status: 'running' })).filter(hasEnded);
    const runs: RunReport[] = [];
    for (const { id, heartbeat } of rows)
      runs.push({ ...(await this.get(id)), endedAt: new Date(heartbeat).toISOString() });
    return runs.filter(({ status }) => status === 'running');
  }

  /** Leaves a request for the process that has the run. Returns false if the run has ended. */
  async askToCancel(id: string): Promise<boolean> {
    return (
      (await this.#runs().where({ id, status: 'running' }).update({ cancel: 1 }).catch(fail)) > 0
    );
  }

  async isAskedToCancel(id: string): Promise<boolean> {
    return (await this.#runs().where({ id }).first('cancel'))?.cancel === 1;
  }

  #runs(): Knex.QueryBuilder<RunRow, RunRow[]> {
    return this.#store<RunRow, RunRow[]>('runs');
  }
}
