import { Monitor } from './runs/monitor.ts';
import { Workspace } from './workspace.ts';

export interface OpenEnvironment {
  readonly workspace: Workspace;
  readonly monitor: Monitor;
}

/** The environments that a server works in. They share no process, store or cache, and none is ever switched. */
export class OpenEnvironments {
  /** The one that the server was started in. */
  readonly served: OpenEnvironment;
  readonly #others: OpenEnvironment[] = [];

  constructor(workspace: Workspace) {
    this.served = { workspace, monitor: new Monitor(workspace) };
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
    const opened = { workspace, monitor: new Monitor(workspace) };
    this.#others.push(opened);
    return opened;
  }

  /** Cancels the runs that are going on, and waits for them to end. The served workspace stays open. */
  async close(): Promise<void> {
    await Promise.all([this.served, ...this.#others].map(({ monitor }) => monitor.close()));
    await Promise.all(this.#others.map(({ workspace }) => workspace.close()));
  }
}
