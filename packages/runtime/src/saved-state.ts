import { didYouMean } from '@rowloom/expression';
import {
  type Counter,
  countersOf,
  cursorOf,
  databaseTargetsOf,
  keyOfParameter,
  type SavedEntry,
  type StateItem,
  savedEntrySchema,
  sourcesOf,
  stateItemsOf,
  stateName,
  type TargetNode,
} from '@rowloom/mapping';
import {
  BIGINT,
  type Cell,
  type DataType,
  formatType,
  present,
  RowloomError,
  TIMESTAMP,
  typedText,
} from '@rowloom/values';
import {
  allFlows,
  keepersIn,
  persistentName,
  projectPlans,
  Scopes,
  sharedIn,
  type TaskLoad,
  variantsOf,
  type WorkflowPlan,
} from '@rowloom/workflow';
import { filesOf } from './project-files.ts';
import { type Agreement, editCounter } from './saved-counters.ts';
import { SHARED_STATE, withOwnState } from './state-claims.ts';
import { planFor, type Runnable } from './validate.ts';
import type { Workspace } from './workspace.ts';

/** A watermark, variable, refresh date or sequence that some load of the project has. */
interface Kept extends Pick<StateItem, 'name' | 'label'> {
  readonly kind: StateItem['kind'] | 'sequence';
  readonly counter?: Counter;
  readonly owner: string;
  readonly type: DataType;
  /** What to run in order to load under it. */
  readonly runs: Runnable;
  /** The sources that read under it, as `mapping/node`. */
  readonly sources: string[];
  readonly targets: readonly TargetNode[];
}

export interface SavedValue extends Omit<Kept, 'targets' | 'type' | 'counter'> {
  readonly type: string;
  /** NULL if nothing is saved. Absent if its database cannot be asked, which `problem` then explains. */
  readonly value?: Cell;
  readonly problem?: string;
}

type ProjectValues = Readonly<Record<string, string>>;

function ofLoad(
  task: TaskLoad,
  runs: Runnable,
  keepers: ReadonlyMap<string, TargetNode[]>,
): Kept[] {
  const { owner, full } = task;
  const own = variantsOf(task).flatMap(({ analysis }) => databaseTargetsOf(analysis));
  return variantsOf(task).flatMap(({ load, analysis }) =>
    stateItemsOf(analysis, owner, { full }).map(({ sources = [], ...item }) => {
      const source = analysis.nodes.get(sources[0] ?? '')?.node;
      const read = source?.kind === 'source' ? source : undefined;
      const shared = read?.load?.watermark;
      const type =
        (read && cursorOf(read)?.type) ??
        analysis.parameters.get(item.label.toUpperCase())?.type ??
        TIMESTAMP;
      const targets = shared === undefined ? own : (keepers.get(shared) ?? []);
      return {
        ...item,
        owner: shared === undefined ? owner : 'shared',
        type,
        runs,
        targets,
        sources: (read ? sources : sourcesOf(analysis).map(({ name }) => name)).map(
          (node) => `${load.name}/${node}`,
        ),
      };
    }),
  );
}

/** The project also keeps the sequence of a database that lets Rowloom have no table of its own. */
function ofSequences(task: TaskLoad, runs: Runnable, saved: ProjectValues): Kept[] {
  return variantsOf(task)
    .flatMap(({ load, analysis }) => countersOf(load, analysis))
    .filter(({ name, isInProject }) => isInProject || name in saved)
    .map((counter) => {
      const { name, label, mapping: owner = 'shared' } = counter;
      return {
        kind: 'sequence',
        name,
        label,
        owner,
        type: BIGINT,
        runs,
        sources: [],
        targets: [],
        counter,
      };
    });
}

function ofWorkflows({ flow, scopes }: WorkflowPlan, runs: Runnable): Kept[] {
  return allFlows(flow).flatMap((one) =>
    (one.workflow.parameters ?? [])
      .filter(({ persistent }) => persistent)
      .map(({ name }): Kept => {
        const { type } = present(scopes.parametersAt(one).get(keyOfParameter(name)));
        return {
          kind: 'variable',
          name: persistentName(one, name),
          label: `$$${name}`,
          owner: one.name,
          type,
          runs,
          sources: [],
          targets: [],
        };
      }),
  );
}

function allKept({ project }: Workspace, saved: ProjectValues): Kept[] {
  const plans = projectPlans(filesOf(project));
  const keepers = keepersIn(plans.map(({ plan }) => plan));
  const found = new Map<string, Kept>();
  // What loads under a value is the smallest run that can advance it.
  for (const { kind, plan } of plans.toSorted((a, b) => b.plan.loads.size - a.plan.loads.size)) {
    const runs = { kind, name: plan.flow.name };
    const held = sharedIn(plan).flatMap(({ name, absent }) =>
      absent.length > 0 ? stateName('watermark', name) : [],
    );
    const loads = [...plan.loads.values()].filter(({ analysis }) => analysis.valid);
    for (const one of [
      ...loads.flatMap((task) => ofLoad(task, runs, keepers)),
      ...loads.flatMap((task) => ofSequences(task, runs, saved)),
      ...ofWorkflows(plan, runs),
    ]) {
      const known = found.get(one.name);
      const sources = [...new Set([...(known?.sources ?? []), ...one.sources])];
      found.set(one.name, { ...(known && held.includes(one.name) ? known : one), sources });
    }
  }
  return [...found.values()].sort((a, b) => a.name.localeCompare(b.name, 'en'));
}

export async function listSaved(workspace: Workspace): Promise<SavedValue[]> {
  const savedState = await (await workspace.store()).state.all();
  const kept = allKept(workspace, savedState);
  const questions = kept
    .filter(({ counter }) => !counter)
    .map(({ name, targets }) => ({
      name,
      homes: targets.map(({ connection, schema }) => ({ connection, schema })),
    }));
  const connections = workspace.settingsOf(
    questions.flatMap(({ homes }) => homes.map(({ connection }) => connection)),
  );
  const answers =
    questions.length > 0
      ? await workspace.workers.call('readValues', { questions, connections, savedState })
      : [];
  const answerTo = new Map(questions.map(({ name }, index) => [name, answers[index]]));
  return kept.map(({ targets: _, counter, type, ...one }) => ({
    ...one,
    type: formatType(type),
    ...(counter ? { value: savedState[one.name] ?? null } : answerTo.get(one.name)),
  }));
}

/** By its whole name, or by any part of it that no other has. */
function keptCalled(all: readonly Kept[], given: string): Kept {
  const wanted = given.replace(/^\$\$/, '').toUpperCase();
  const exact = all.filter(({ name }) => name === given);
  const [found, ...others] =
    exact.length > 0
      ? exact
      : all.filter(({ name }) => `/${name}/`.toUpperCase().includes(`/${wanted}/`));
  if (found && others.length === 0) return found;
  const names = (found ? [found, ...others] : all).map(({ name }) => name);
  throw new RowloomError(
    'not-found',
    found
      ? `${given} may be ${names.join(' or ')}.`
      : `Nothing is saved under the name ${given}.${didYouMean(given, names)}`,
  );
}

function requireOwnState({ project }: Workspace, runs: Runnable): void {
  const { failures, flow } = planFor(runs, new Scopes(withOwnState(filesOf(project), project)));
  const problems = [...failures.values(), ...allFlows(flow).flatMap((one) => one.problems)];
  const shared = problems.find(({ code }) => code === SHARED_STATE);
  if (shared) throw RowloomError.from(shared);
}

/** Returns what it was. */
async function editEntry(
  workspace: Workspace,
  { name, targets }: Kept,
  value: Cell,
): Promise<Cell> {
  const { state } = await workspace.store();
  const connections = workspace.settingsOf(targets.map(({ connection }) => connection));
  const { before, unsaved } = await workspace.workers.call('editValue', {
    name,
    value,
    targets,
    connections,
    savedState: await state.all(),
  });
  await state.save(unsaved);
  return before;
}

/** Sets a value, or with NULL clears it. It waits for a run that is using it. Returns its whole name. */
export async function editSaved(
  workspace: Workspace,
  given: string,
  text: Cell,
  agreement: Agreement = {},
): Promise<string> {
  const { state } = await workspace.store();
  const kept = keptCalled(allKept(workspace, await state.all()), given);
  const { name, type, runs, counter } = kept;
  requireOwnState(workspace, runs);
  const exact = text === null ? null : typedText(text, type);
  if (exact === undefined)
    throw new RowloomError('bad-value', `${text} is not a value of ${formatType(type)}.`);
  const value = type.kind === 'timestamp' && exact?.length === 10 ? `${exact} 00:00:00` : exact;
  const before = await (counter
    ? editCounter(workspace, counter, value, agreement)
    : editEntry(workspace, kept, value));
  await state.log(name, { at: new Date().toISOString(), before, after: value });
  return name;
}

/** For the variables of workflows, which have no target to be kept beside. */
export async function saveInProject(
  workspace: Workspace,
  values: Readonly<Record<string, Cell>>,
  runId: string | undefined,
): Promise<void> {
  const { state } = await workspace.store();
  const saved = await state.all();
  for (const [name, after] of Object.entries(values)) {
    const { value: before, serial }: SavedEntry = savedEntrySchema.parse(
      JSON.parse(saved[name] ?? '{"value": null, "serial": 0}'),
    );
    if (before === after) continue;
    await state.save({
      [name]: JSON.stringify({ value: after, serial: serial + 1 } satisfies SavedEntry),
    });
    await state.log(name, { at: new Date().toISOString(), before, after, runId });
  }
}
