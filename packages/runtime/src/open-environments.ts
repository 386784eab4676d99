import { RowloomError } from '@rowloom/values';
import { type Dispatch, Monitor } from './runs/monitor.ts';
import { RunQueue, STOPPING } from './runs/queue.ts';
import { Workspace } from './workspace.ts';

export interface OpenEnvironment {
  readonly workspace: Workspace;
  readonly monitor: Monitor;
}

/** The environments that a server works in. They share one queue of runs, and no process, store or cache. None is ever switched. */
export class OpenEnvironments {
  /** The one that the server was started in. */
  readonly served: OpenEnvironment;
  readonly #others: OpenEnvironment[] = [];
  readonly #dispatch: Dispatch;

  constructor(workspace: Workspace, onStart?: Dispatch['onStart']) {
    this.#dispatch = { queue: new RunQueue(workspace.project), onStart };
    this.served = { workspace, monitor: new Monitor(workspace, this.#dispatch) };
  }

  get queue(): RunQueue {
    return this.#dispatch.queue;
  }

  get first(): OpenEnvironment {
    return this.get(this.served.workspace.project.firstEnvironment);
  }

  /** Fails if the project does not have it now. */
  get(name: string = this.served.workspace.project.environment): OpenEnvironment {
    const { project, installation } = this.served.workspace;
    const wanted = project.in(name);
    const known = [this.served, ...this.#others].find(
      ({ workspace }) =>
        workspace.project.environment === name &&
        workspace.project.isFirstEnvironment === wanted.isFirstEnvironment,
    );
    if (known) return known;
    const workspace = new Workspace(wanted, installation);
    const opened = { workspace, monitor: new Monitor(workspace, this.#dispatch) };
    this.#others.push(opened);
    return opened;
  }

  /** Takes no more runs, and fails those that wait. Resolves when those that are going on have ended. */
  async drain(): Promise<void> {
    this.queue.close(new RowloomError(STOPPING, 'The server was stopped before the run began.'));
    await Promise.all([this.served, ...this.#others].map(({ monitor }) => monitor.idle()));
  }

  /** Cancels the runs that are going on, and waits for them to end. */
  async cancelAll(): Promise<void> {
    await Promise.all([this.served, ...this.#others].map(({ monitor }) => monitor.close()));
  }

  /** The served workspace stays open. */
  async close(): Promise<void> {
    await this.cancelAll();
    await Promise.all(this.#others.map(({ workspace }) => workspace.close()));
  }
}
