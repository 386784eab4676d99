import { hasConnection, type RunReport, scriptsOf } from '@rowloom/mapping';
import { isProtected } from '@rowloom/project';
import { RowloomError } from '@rowloom/values';
import {
  allSteps,
  Scopes,
  type Step,
  sharedIn,
  variantsOf,
  type WorkflowPlan,
} from '@rowloom/workflow';
import { filesOf } from './project-files.ts';
import { Monitor } from './runs/monitor.ts';
import { findRunnable, planFor, type Runnable } from './validate.ts';
import type { Workspace } from './workspace.ts';

/** What is about to be written to, or run. If it says nothing, any connection may be written. */
export interface Write extends Partial<Runnable> {
  readonly connection?: string;
  /** Of a run or of a plan. */
  readonly runId?: string;
}

const PARAMETER = '$';

/** As they are written, and so with their parameters. */
function writtenByStep(step: Step, { loads }: WorkflowPlan): string[] {
  const { task } = step;
  if (task.kind === 'sql' || (task.kind === 'waitForFile' && task.remove)) return [task.connection];
  const planned = loads.get(step);
  return (planned ? variantsOf(planned) : []).flatMap(({ load, analysis }) => {
    const nodes = [...analysis.nodes.values()]
      .flatMap(({ written, bound }) => [written, bound])
      .filter(({ kind }) => kind !== 'source' && kind !== 'lookup')
      .filter(hasConnection);
    const scripts = analysis.valid ? scriptsOf(load, analysis) : [];
    const { preSql = [], postSql = [] } = load.variant ?? {};
    const open = [
      ...Object.values(load.swaps ?? {}),
      ...[...preSql, ...postSql].flatMap(({ connection }) => connection ?? []),
    ].filter((name) => name.includes(PARAMETER));
    return [...nodes, ...scripts].map(({ connection }) => connection).concat(open);
  });
}

/** Undefined where a parameter or a shared watermark decides. */
function writtenByRun({ project }: Workspace, item: Runnable): string[] | undefined {
  const plan = planFor(item, new Scopes(filesOf(project)));
  const names = allSteps(plan.flow).flatMap((step) => writtenByStep(step, plan));
  const isOpen =
    plan.failures.size > 0 ||
    sharedIn(plan).length > 0 ||
    names.some((name) => name.includes(PARAMETER));
  return isOpen ? undefined : names;
}

function writtenByReport(workspace: Workspace, report: RunReport): string[] | undefined {
  return writtenByRun(workspace, report)?.concat(
    report.tasks.flatMap(({ connections = [] }) => connections),
  );
}

async function writtenBy(
  workspace: Workspace,
  { connection, kind, name, runId }: Write,
): Promise<string[] | undefined> {
  if (connection !== undefined) return [connection];
  try {
    if (runId !== undefined)
      return writtenByReport(workspace, await new Monitor(workspace).reportOf(runId));
    if (name === undefined) return undefined;
    return writtenByRun(workspace, kind ? { kind, name } : findRunnable(workspace, name));
  } catch (error) {
    if (error instanceof RowloomError) return undefined;
    throw error;
  }
}

/** Why the user must agree to a write, as a clause. */
export async function protectionOf(
  workspace: Workspace,
  write: Write,
): Promise<string | undefined> {
  const { project, connections } = workspace;
  if (isProtected(project)) return `${project.environment} is protected`;
  const shared = connections.names().filter((name) => connections.isShared(name));
  if (shared.length === 0 || !isProtected(project.in())) return undefined;
  const written = (await writtenBy(workspace, write)) ?? shared;
  const touched = shared.filter((name) => written.includes(name)).join(', ');
  return touched
    ? `${project.environment} shares ${touched} with ${project.firstEnvironment}, which is protected`
    : undefined;
}
