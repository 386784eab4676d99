import {
  databaseTargetsOf,
  expandMapplets,
  sourcesOf,
  type TargetNode,
  workflowOf,
} from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import { enclosing, type Step } from './flow.ts';
import { planOf, type WorkflowPlan } from './plan.ts';
import { Precedence } from './precedence.ts';
import type { ProjectFiles } from './project-files.ts';
import { Scopes } from './scopes.ts';
import { type TaskLoad, variantsOf } from './task-load.ts';

/** A watermark that has a name, within one run. */
export interface SharedWatermark {
  readonly name: string;
  readonly members: readonly Step[];
  /** The member that all others lead to, if there is one. */
  readonly last?: Step;
  /** The mappings that share it and are not in this run, which therefore cannot advance it. */
  readonly absent: readonly string[];
}

function watermarksOf({ task }: Step, load: TaskLoad): string[] {
  const sources = variantsOf(load).flatMap(({ analysis }) => sourcesOf(analysis));
  const listed = task.kind === 'mapping' ? (task.watermarks ?? []) : [];
  return [...new Set([...sources.flatMap((source) => source.load?.watermark ?? []), ...listed])];
}

function readable<T>(names: readonly string[], read: (name: string) => T[]): T[] {
  return names.flatMap((name) => {
    try {
      return read(name);
    } catch (error) {
      if (error instanceof RowloomError) return [];
      throw error;
    }
  });
}

/** The mappings of the whole project that name a watermark, or whose tasks do. */
function sharersOf(watermark: string, files: ProjectFiles): string[] {
  const bySource = readable(files.names('mapping'), (name) =>
    expandMapplets(files.mapping(name), files.scope.mapplets).nodes.some(
      (node) => node.kind === 'source' && node.load?.watermark === watermark,
    )
      ? [name]
      : [],
  );
  const byTask = readable(files.names('workflow'), (name) =>
    files
      .workflow(name)
      .tasks.flatMap((task) =>
        task.kind === 'mapping' && task.watermarks?.includes(watermark) ? task.mapping : [],
      ),
  );
  return [...new Set([...bySource, ...byTask])];
}

function lineOf(step: Step): Step[] {
  return [step, ...enclosing(step.flow).flatMap(({ caller }) => caller ?? [])];
}

export function leadsTo(first: Step, second: Step): boolean {
  for (const own of lineOf(first)) {
    const other = lineOf(second).find(({ flow }) => flow === own.flow);
    if (other) return new Precedence(own.flow.links).after(own.task.name).has(other.task.name);
  }
  return false;
}

export function sharedIn({ loads, scopes }: WorkflowPlan): SharedWatermark[] {
  const uses = [...loads].flatMap(([step, load]) =>
    watermarksOf(step, load).map((name) => ({ name, step, load })),
  );
  return [...new Set(uses.map(({ name }) => name))].map((name) => {
    const own = uses.filter((use) => use.name === name);
    const members = own.map(({ step }) => step);
    const present = own.flatMap(({ load }) => variantsOf(load).map((variant) => variant.load.name));
    return {
      name,
      members,
      last: members.findLast((step) =>
        members.every((other) => other === step || leadsTo(other, step)),
      ),
      absent: sharersOf(name, scopes.files).filter((mapping) => !present.includes(mapping)),
    };
  });
}

/** Every workflow of a project, and every mapping as a workflow of its own. */
export function projectPlans(
  files: ProjectFiles,
): { kind: 'mapping' | 'workflow'; plan: WorkflowPlan }[] {
  const planned = (kind: 'mapping' | 'workflow'): { kind: typeof kind; plan: WorkflowPlan }[] =>
    readable(files.names(kind), (name) => {
      const workflow = kind === 'mapping' ? workflowOf([name]) : files.workflow(name);
      return [{ kind, plan: planOf({ name, workflow }, new Scopes(files)) }];
    });
  return [...planned('workflow'), ...planned('mapping')];
}

/** For each shared watermark, the targets of the tasks that advance it, beside which it is kept. */
export function keepersIn(plans: readonly WorkflowPlan[]): Map<string, TargetNode[]> {
  const keepers = new Map<string, TargetNode[]>();
  for (const plan of plans) {
    for (const { name, last, absent } of sharedIn(plan)) {
      const load = last && absent.length === 0 ? plan.loads.get(last) : undefined;
      const targets = load
        ? variantsOf(load).flatMap(({ analysis }) => databaseTargetsOf(analysis))
        : [];
      keepers.set(name, [...(keepers.get(name) ?? []), ...targets]);
    }
  }
  return keepers;
}
