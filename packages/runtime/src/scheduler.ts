import type { Schedule } from '@rowloom/mapping';
import type { Project } from '@rowloom/project';
import { messageOf, RowloomError } from '@rowloom/values';
import { timesOf } from '@rowloom/workflow';
import type { Monitor } from './runs/monitor.ts';
import type { Workspace } from './workspace.ts';

const LOOK_EVERY = 1000;
/** A time that has passed by more than this was missed. */
const GRACE = 60_000;
const PREFIX = 'schedule/';

/** The project keeps for each schedule the time up to which it has been served, with what it then said. */
interface Served {
  readonly times: string;
  readonly upTo: number;
}

function servedText({ cron, timeZone }: Schedule, upTo: number): string {
  return JSON.stringify({ times: `${cron} ${timeZone}`, upTo } satisfies Served);
}

export interface ScheduledWorkflow {
  readonly workflow: string;
  readonly schedule: Schedule;
}

/** The schedule of a workflow, if it is for the environment that the project is seen from. */
export function scheduleIn(project: Project, workflow: string): Schedule | undefined {
  const { schedule } = project.view('workflow', workflow).content;
  const isHere =
    schedule?.environments?.includes(project.environment) ?? project.isFirstEnvironment;
  return isHere ? schedule : undefined;
}

/** Starts the workflows that are due in one environment. Several servers on one project start each time once. */
export class Scheduler {
  readonly #workspace: Workspace;
  readonly #monitor: Monitor;
  readonly #onProblem: (message: string) => void;
  readonly #reported = new Set<string>();
  #timer: NodeJS.Timeout | undefined;
  #looking: Promise<void> = Promise.resolve();

  constructor(workspace: Workspace, monitor: Monitor, onProblem: (message: string) => void) {
    this.#workspace = workspace;
    this.#monitor = monitor;
    this.#onProblem = onProblem;
  }

  start(): void {
    this.#timer = setTimeout(() => {
      this.#looking = this.look(Date.now())
        .catch((error) => this.#report(messageOf(error)))
        .then(() => this.#timer && this.start());
    }, LOOK_EVERY);
  }

  async stop(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    await this.#looking;
  }

  async look(now: number): Promise<void> {
    const { state } = await this.#workspace.store();
    const served = await state.all();
    const idle = new Set(Object.keys(served).filter((name) => name.startsWith(PREFIX)));
    for (const workflow of this.#workspace.project.list('workflow')) {
      try {
        idle.delete(PREFIX + workflow);
        const schedule = scheduleIn(this.#workspace.project, workflow);
        if (schedule && !schedule.paused)
          await this.#serve({ workflow, schedule }, served[PREFIX + workflow], now);
        else if (served[PREFIX + workflow] !== undefined) idle.add(PREFIX + workflow);
      } catch (error) {
        if (!(error instanceof RowloomError)) throw error;
        this.#report(`The schedule of ${workflow} cannot be followed. ${error.message}`);
      }
    }
    // The times of a pause are not made up for.
    await state.remove([...idle]);
  }

  #report(message: string): void {
    if (!this.#reported.has(message)) this.#onProblem(message);
    this.#reported.add(message);
  }

  async #serve(
    { workflow, schedule }: ScheduledWorkflow,
    text: string | undefined,
    now: number,
  ): Promise<void> {
    const { state, history } = await this.#workspace.store();
    const name = PREFIX + workflow;
    const { upTo }: Served = JSON.parse(text ?? servedText(schedule, now));
    if (text !== servedText(schedule, upTo))
      return state.save({ [name]: servedText(schedule, now) });
    const isDueSince = (time: number): boolean =>
      timesOf(schedule, new Date(time), 1).some((due) => due.getTime() <= now);
    if (!isDueSince(upTo)) return;
    const isBusy = this.#monitor.isFull || (await history.isRunning(workflow));
    if (isBusy && !schedule.skipMissed) return;
    if (!(await state.swap(name, text, servedText(schedule, now)))) return;
    if (schedule.skipMissed && (isBusy || !isDueSince(Math.max(upTo, now - GRACE)))) return;
    const run = this.#monitor.start({ kind: 'workflow', name: workflow }, { trigger: 'schedule' });
    run.finished.catch((error) => this.#report(`${workflow}: ${messageOf(error)}`));
    await run.recorded;
  }
}
