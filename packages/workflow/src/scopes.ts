import { foldName, sameName } from '@rowloom/expression';
import {
  keyOfParameter,
  type Layer,
  layerOf,
  layersOfFile,
  type ParameterFile,
  projectLayers,
  type ResolvedParameters,
  resolveParameters,
  savedEntrySchema,
  stateName,
  type Values,
  type Whereabouts,
} from '@rowloom/mapping';
import { type Cell, present, RowloomError } from '@rowloom/values';
import { enclosing, type Flow, type NamedWorkflow, type Step } from './flow.ts';
import type { ProjectFiles } from './project-files.ts';

/** What a run brings beside the project's files. */
export interface Given {
  readonly parameters?: Values;
  readonly parameterFile?: ParameterFile;
  /** The project's own state, which has the persistent variables of workflows. */
  readonly saved?: Readonly<Record<string, string>>;
}

/** The name that a workflow's saved state goes by. A rename leaves it as it was. */
export function savedNameOfWorkflow({ name, workflow }: NamedWorkflow): string {
  return workflow.savedAs ?? name;
}

export function persistentName(home: NamedWorkflow, parameter: string): string {
  return stateName('variable', `workflow ${savedNameOfWorkflow(home)}`, foldName(parameter));
}

/** A task of a flow, or without the task the subject area around it. */
export type Spot = Partial<Pick<Step, 'task' | 'area'>>;

type Entry = Layer['parameters'][number];

function declaredBy({ name, workflow }: NamedWorkflow): Layer {
  const what = workflow.role === 'subjectArea' ? 'subject area' : 'workflow';
  return { origin: `the ${what} ${name}`, parameters: workflow.parameters ?? [], from: 'project' };
}

function givenBy(task: Step['task'] | undefined): Layer[] {
  return task && 'parameters' in task && task.parameters
    ? [layerOf(`the task ${task.name}`, task.parameters)]
    : [];
}

/** The workflows whose parameters count at a spot, the narrowest first, each with the task that runs it. */
function homesOf(flow: Flow, { area }: Spot): { home: NamedWorkflow; by?: Step['task'] }[] {
  const areaOf = (one: Step['area']): ReturnType<typeof homesOf> =>
    one ? [{ home: one, by: one.by }] : [];
  const flows = enclosing(flow).flatMap((home) => [
    { home, by: home.caller?.task },
    ...areaOf(home.caller?.area),
  ]);
  return [...areaOf(area), ...flows];
}

/** The parameters at each place of a run. It keeps what tasks assign to the variables of their workflows. */
export class Scopes {
  readonly files: ProjectFiles;
  readonly #given: Given;
  readonly #assigned = new Map<NamedWorkflow, Map<string, Entry>>();
  readonly #savedSince = new Map<string, Cell>();

  constructor(files: ProjectFiles, given: Given = {}) {
    this.files = files;
    this.#given = given;
  }

  assign({ flow, area }: Pick<Step, 'flow' | 'area'>, values: Values): void {
    for (const [name, value] of Object.entries(values)) {
      const home = area?.workflow.parameters?.some((one) => sameName(one.name, name)) ? area : flow;
      const assigned = this.#assigned.get(home) ?? new Map<string, Entry>();
      this.#assigned.set(home, assigned.set(foldName(name), { name, value }));
    }
  }

  /** For a workflow that is run again later in this run. */
  noteSaved(values: Readonly<Record<string, Cell>>): void {
    for (const [name, value] of Object.entries(values)) this.#savedSince.set(name, value);
  }

  /** The narrowest first. The run's own come before all, unless a task has assigned to them since. */
  layersAt(flow: Flow, spot: Spot = {}, own: readonly Layer[] = []): Layer[] {
    const homes = homesOf(flow, spot);
    const isAssigned = (name: string): boolean =>
      homes.some(({ home }) => this.#assigned.get(home)?.has(foldName(name)));
    const { parameters = {}, parameterFile } = this.#given;
    const outside = [
      { ...layerOf('this run', parameters, 'caller'), beatsSaved: true },
      ...(parameterFile ? layersOfFile(parameterFile, whereabouts(flow, spot)) : []),
      ...this.#fileLayers(flow, spot),
    ].map((layer) => ({
      ...layer,
      parameters: layer.parameters.filter(({ name }) => !isAssigned(name)),
    }));
    const workflows = homes.flatMap(({ home, by }) => this.#layersOf(home, by));
    return [...outside, ...own, ...givenBy(spot.task), ...workflows];
  }

  /** What a workflow's own expressions and texts can mention. */
  parametersAt(flow: Flow, spot?: Spot): ResolvedParameters {
    const layers = [...this.layersAt(flow, spot), ...projectLayers(this.files.scope)];
    return resolveParameters({ declared: [], layers });
  }

  /** The names that project files give values at a step, other than those of the project and its source systems. */
  namesSetAt(step: Step): Set<string> {
    const layers = [
      ...this.#fileLayers(step.flow, step),
      ...givenBy(step.task),
      ...homesOf(step.flow, step).flatMap(({ home, by }) => [...givenBy(by), declaredBy(home)]),
    ];
    return new Set(
      layers.flatMap(({ parameters }) => parameters.map(({ name }) => foldName(name))),
    );
  }

  /** The way to a step's workflow, such as `europe.sales`, from the outermost caller that gives one of some values. */
  routeOf(step: Step, names: readonly string[]): string | undefined {
    const place = whereabouts(step.flow, step);
    const lacks = (layers: readonly Layer[]) => (name: string) =>
      !layers.some(({ parameters }) =>
        parameters.some((one) => one.value !== undefined && sameName(one.name, name)),
      );
    let open = names.filter(lacks(givenBy(step.task)));
    let [calls, route]: [string[], string | undefined] = [[], undefined];
    for (const { home, by } of homesOf(step.flow, step)) {
      const path = home.workflow.parameterFile;
      const filed = path ? layersOfFile(this.files.parameterFile(path), place) : [];
      const rest = open.filter(lacks([...givenBy(by), declaredBy(home)]));
      const gives = rest.length < open.length || !names.every(lacks(filed));
      if (gives && calls.length > 0) route = [savedNameOfWorkflow(home), ...calls].join('.');
      [open, calls] = [rest, [by?.name ?? '', ...calls]];
    }
    return route;
  }

  /** What the persistent variables of a flow and its subject areas hold, by their names in the state. */
  persistentIn(flow: Flow): Record<string, Cell> {
    const areas = new Set([undefined, ...flow.steps.map(({ area }) => area)]);
    const entries = [...areas].flatMap((area) => {
      const owner = area ?? flow;
      const kept = (owner.workflow.parameters ?? []).filter(({ persistent }) => persistent);
      return kept.map(({ name }) => {
        const { value, problem } = present(
          this.parametersAt(flow, { area }).get(keyOfParameter(name)),
        );
        if (problem) throw new RowloomError('bad-parameter', problem);
        return [persistentName(owner, name), value];
      });
    });
    return Object.fromEntries(entries);
  }

  #fileLayers(flow: Flow, spot: Spot): Layer[] {
    const own = spot.task?.kind === 'mapping' ? spot.task.parameterFile : undefined;
    const files = [
      ...homesOf(flow, spot)
        .map(({ home }) => home.workflow.parameterFile)
        .map((path) => path && this.files.parameterFile(path))
        .reverse(),
      own && this.files.taskFile(own),
    ];
    return files.flatMap((file) => (file ? layersOfFile(file, whereabouts(flow, spot)) : []));
  }

  #savedValue(name: string): Cell {
    const [since, text] = [this.#savedSince.get(name), this.#given.saved?.[name]];
    if (since !== undefined) return since;
    return text === undefined ? null : savedEntrySchema.parse(JSON.parse(text)).value;
  }

  #layersOf(home: NamedWorkflow, by: Step['task'] | undefined): Layer[] {
    const saved = (home.workflow.parameters ?? []).flatMap(({ name, persistent }) => {
      const value = persistent ? this.#savedValue(persistentName(home, name)) : null;
      return value === null ? [] : { name, value };
    });
    const assigned = [...(this.#assigned.get(home)?.values() ?? [])];
    return [
      { origin: `a task of ${home.name}`, parameters: assigned, from: 'data' },
      ...givenBy(by),
      { origin: 'the saved value', parameters: saved, from: 'data' },
      declaredBy(home),
    ];
  }
}

function whereabouts(flow: Flow, spot: Spot = {}): Whereabouts {
  const { task } = spot;
  const names = task ? [task.name, ...(task.kind === 'mapping' ? [task.mapping] : [])] : [];
  let place: Whereabouts | undefined;
  let worklets: string[] = [];
  for (const { home, by } of homesOf(flow, spot)) {
    place = { workflow: home.name, worklets, names, inner: place };
    worklets = by ? [by.name, ...worklets] : worklets;
  }
  return present(place);
}

export function appliesTo(file: ParameterFile, steps: readonly Step[]): boolean {
  return steps.some((step) => layersOfFile(file, whereabouts(step.flow, step)).length > 0);
}
