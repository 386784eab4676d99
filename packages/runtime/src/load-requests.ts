import type { LoadRequest, Sharing } from '@rowloom/engine';
import {
  type Analysis,
  cursorOf,
  databaseTargetsOf,
  hasConnection,
  hasSucceeded,
  incrementalSourcesOf,
  scriptsOf,
  stateName,
  type TargetNode,
  type TaskReport,
  tableLabel,
  variableNamesOf,
} from '@rowloom/mapping';
import {
  keepersIn,
  leadsTo,
  projectPlans,
  type SharedWatermark,
  type Step,
  sharedIn,
  type TaskLoad,
  variantsOf,
  type WorkflowPlan,
} from '@rowloom/workflow';
import type { Workspace } from './workspace.ts';

type ReportOf = (path: string) => TaskReport | undefined;

function whyHeld(
  { name, members, last, absent }: SharedWatermark,
  step: Step,
  reportOf: ReportOf,
): string | undefined {
  if (absent.length > 0)
    return `${name} advances only in a run that also has ${absent.join(', ')}.`;
  if (step !== last) return `${name} advances when ${last?.path ?? 'the last task'} succeeds.`;
  const idle = members.find(
    (one) => one !== step && !hasSucceeded(reportOf(one.path) ?? { status: 'skipped' }),
  );
  return idle && `${name} stays, because ${idle.path} did not succeed.`;
}

/** A name that a parameter gives may be another by the time that its task runs. */
function fixedTargetsOf(analysis: Analysis): TargetNode[] {
  return databaseTargetsOf(analysis).filter(({ name }) => {
    const written = analysis.nodes.get(name)?.written;
    return written && variableNamesOf(written).length === 0;
  });
}

/** Makes what the engine is asked for each mapping task of a plan. */
export class LoadRequests {
  readonly #workspace: Workspace;
  readonly #plan: WorkflowPlan;
  readonly #shared: readonly SharedWatermark[];
  readonly #keepers: ReadonlyMap<string, readonly TargetNode[]>;

  constructor(workspace: Workspace, plan: WorkflowPlan) {
    this.#workspace = workspace;
    this.#plan = plan;
    this.#shared = sharedIn(plan);
    const others =
      this.#shared.length > 0 ? projectPlans(plan.scopes.files).map((one) => one.plan) : [];
    this.#keepers = keepersIn([plan, ...others]);
  }

  of(
    step: Step,
    task: TaskLoad,
    reportOf: ReportOf = () => undefined,
  ): Omit<LoadRequest, 'scratch'> {
    const shared = this.#shared
      .filter(({ members }) => members.includes(step))
      .map((watermark) => [watermark.name, this.#sharingOf(watermark, step, reportOf)] as const);
    const others = shared.flatMap(([, { homes, targets = [] }]) => [...homes, ...targets]);
    return {
      ...task.load,
      full: task.full?.load,
      owner: task.owner,
      shared: Object.fromEntries(shared),
      project: this.#plan.scopes.files.scope,
      connections: this.#workspace.settingsOf([
        ...connectionsOf(task),
        ...others.map(({ connection }) => connection),
      ]),
    };
  }

  #sharingOf(watermark: SharedWatermark, step: Step, reportOf: ReportOf): Sharing {
    const { name, members } = watermark;
    const keepers = this.#keepers.get(name) ?? [];
    const others = members.filter((one) => one !== step);
    return {
      homes: keepers.map(({ connection, schema }) => ({ connection, schema })),
      destinations: [
        ...new Set(keepers.map((one) => `${one.connection}:${tableLabel(one)}`)),
      ].sort(),
      targets: this.#analysesOf(others).flatMap(fixedTargetsOf),
      earlier: others
        .flatMap(({ path }) => reportOf(path)?.readings ?? [])
        .filter((reading) => reading.watermark === stateName('watermark', name)),
      cursors: this.#analysesOf(others.filter((one) => leadsTo(one, step)))
        .flatMap(incrementalSourcesOf)
        .flatMap((node) => (node.load?.watermark === name && cursorOf(node)) || []),
      remark: whyHeld(watermark, step, reportOf),
    };
  }

  #analysesOf(steps: readonly Step[]): Analysis[] {
    return steps.flatMap((step) => this.#plan.loads.get(step)?.analysis ?? []);
  }
}

function connectionsOf(task: TaskLoad): string[] {
  return variantsOf(task).flatMap(({ load, analysis }) => {
    const nodes = [...analysis.nodes.values()].flatMap(({ bound }) =>
      hasConnection(bound) ? bound : [],
    );
    const scripts = analysis.valid ? scriptsOf(load, analysis) : [];
    return [...nodes, ...scripts].map(({ connection }) => connection);
  });
}
