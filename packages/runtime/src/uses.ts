import {
  fullVariantOf,
  type Load,
  type MappingTask,
  NO_VALUE,
  surroundingsOf,
  type Variant,
} from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import { isMappingStep, type ProjectFiles, Scopes } from '@rowloom/workflow';
import { planFor } from './validate.ts';

/** A task, by its workflow and its name in a run of that. */
export interface TaskAddress {
  readonly workflow: string;
  readonly task: string;
}

/** A task that runs a mapping, with what it gives to it. */
export interface MappingUse extends TaskAddress, Pick<Load, 'layers' | 'swaps'> {
  /** The tasks of its workflow. */
  readonly tasks: number;
  readonly filters?: Variant['filters'];
  /** It runs the mapping as that would run by itself. */
  readonly isPlain: boolean;
}

/** The files of a kind that pass a test. One that cannot be read does not. */
export function namesWhere(names: readonly string[], test: (name: string) => boolean): string[] {
  return names.filter((name) => {
    try {
      return test(name);
    } catch (error) {
      if (error instanceof RowloomError) return false;
      throw error;
    }
  });
}

export function readableNames(files: ProjectFiles, kind: 'mapping' | 'workflow'): string[] {
  return namesWhere(files.names(kind), (name) => !!files[kind](name));
}

/** Those of all workflows that can be read. */
export function mappingTasksOf(files: ProjectFiles): MappingTask[] {
  return readableNames(files, 'workflow')
    .flatMap((name) => files.workflow(name).tasks)
    .filter((task) => task.kind === 'mapping');
}

export function usesOf(files: ProjectFiles, mapping: string): MappingUse[] {
  const workflows = namesWhere(files.names('workflow'), (name) =>
    files.workflow(name).tasks.some((task) => task.kind === 'mapping' && task.mapping === mapping),
  );
  return workflows.flatMap((workflow) => {
    const { flow, loads } = planFor({ kind: 'workflow', name: workflow }, new Scopes(files));
    const steps = flow.steps
      .filter(isMappingStep)
      .filter(({ task, area }) => task.mapping === mapping && !area);
    return steps.map((step) => {
      const { load, owner } = loads.get(step) ?? {};
      const { full, parameters, copyIn, treatRowsAs, targets, filters } = step.task;
      return {
        workflow,
        task: step.path,
        tasks: flow.steps.length,
        isPlain:
          owner === (load?.mapping.savedAs ?? mapping) &&
          !(full ?? parameters ?? copyIn ?? treatRowsAs ?? targets),
        filters,
        layers: load?.layers,
        swaps: load && surroundingsOf(load, files.scope).swaps,
      };
    });
  });
}

/** What a task, or its full variant, sets for a node of a mapping. */
export interface NodeSetting extends TaskAddress {
  readonly node: string;
  readonly setting: 'filters' | 'targets';
}

function settingsOf(task: MappingTask, mapping: string): Omit<NodeSetting, keyof TaskAddress>[] {
  const variants = [task, fullVariantOf(task)].filter((one) => one?.mapping === mapping);
  return (['filters', 'targets'] as const).flatMap((setting) => {
    const nodes = new Set(variants.flatMap((one) => Object.keys(one?.[setting] ?? {})));
    return [...nodes].map((node) => ({ node, setting }));
  });
}

export function nodeSettingsOf(files: ProjectFiles, mapping: string): NodeSetting[] {
  return readableNames(files, 'workflow').flatMap((workflow) =>
    files
      .workflow(workflow)
      .tasks.filter((task) => task.kind === 'mapping')
      .flatMap((task) =>
        settingsOf(task, mapping).map((one) => ({ workflow, task: task.name, ...one })),
      ),
  );
}

/** Where a mapplet has rows. */
export interface MappletHost {
  readonly mapping: string;
  readonly node: string;
  /** Set if the mapping leaves values to its tasks. */
  readonly as?: TaskAddress;
}

export function hostOf(files: ProjectFiles, mapplet: string): MappletHost | undefined {
  const nodeIn = (mapping: string): string | undefined =>
    files.mapping(mapping).nodes.find((node) => node.kind === 'mapplet' && node.mapplet === mapplet)
      ?.name;
  const [mapping] = namesWhere(files.names('mapping'), (name) => nodeIn(name) !== undefined);
  const node = mapping && nodeIn(mapping);
  if (!mapping || !node) return undefined;
  const [alone] = planFor({ kind: 'mapping', name: mapping }, new Scopes(files)).loads.values();
  const lacksValues = alone?.analysis.diagnostics.some(({ code }) => code === NO_VALUE);
  return { mapping, node, as: lacksValues ? usesOf(files, mapping)[0] : undefined };
}
