import { type BadRows, decodeError, FIELD, type Stage, type Tap } from '@rowloom/compiler';
import {
  type Analysis,
  DEFAULT_SAMPLE,
  downstreamOf,
  type FlagTotals,
  type GroupRef,
  groupKey,
  isTableNode,
  kindOf,
  liveNodes,
  type NodePreview,
  type Preview,
  type PreviewRow,
  type ResolvedNode,
  stateItemsOf,
  upstreamOf,
} from '@rowloom/mapping';
import { fields } from '@rowloom/sql';
import {
  type Diagnostic,
  flagOfCode,
  formatType,
  isError,
  present,
  type RowFlag,
  RowloomError,
  toDiagnostic,
} from '@rowloom/values';
import { explain, firstBadRow } from './bad-rows.ts';
import { bindingsOf } from './bindings.ts';
import { describeTables } from './catalogue.ts';
import { caveatsOf } from './caveats.ts';
import { Clock } from './clock.ts';
import { Computation } from './computation.ts';
import { Executor } from './executor.ts';
import { Outcomes } from './outcomes.ts';
import { analyseIn, type LoadRequest, shownParameters } from './prepared-load.ts';
import { type Readers, withReaders } from './readers.ts';
import { Sequences } from './sequences.ts';
import { SavedState } from './state/load-state.ts';

export interface PreviewRequest extends LoadRequest {
  /** The output groups and targets to show. */
  readonly groups: readonly GroupRef[];
  readonly sample?: number;
}

/** Computes a mapping on a sample of its sources, as a run would. Takes no lock, and writes nothing. */
export function previewMapping(request: PreviewRequest): Promise<Preview> {
  return withReaders(request, (readers) => preview(request, readers));
}

/** A node that is not finished must not keep the others from being shown. */
async function withState(
  request: PreviewRequest,
  readers: Readers,
): Promise<{ analysis: Analysis; saved?: SavedState }> {
  const bare = analyseIn(request, request);
  if (stateItemsOf(bare, '', request).length === 0) return { analysis: bare };
  const isSound = ({ node, runnable, connection }: ResolvedNode): boolean =>
    !isTableNode(node) || (connection !== undefined && (runnable || node.kind === 'target'));
  const sound = { ...bare, nodes: new Map([...bare.nodes].filter(([, one]) => isSound(one))) };
  const saved = await SavedState.read(request, [sound], { readers });
  const isFull = request.isFull === true || saved.refreshDate === undefined;
  const load = isFull && request.full?.name === request.name ? request.full : request;
  return { analysis: analyseIn(request, load, await saved.open(sound, sound, readers)), saved };
}

async function preview(request: PreviewRequest, readers: Readers): Promise<Preview> {
  const { name, groups, sample = DEFAULT_SAMPLE } = request;
  const { analysis, saved } = await withState(request, readers);
  const shown = upstreamOf(
    analysis.nodes,
    groups.map(({ node }) => node),
  );
  const runnable = without(
    analysis,
    new Set(analysis.nodes.keys()),
    analysis.diagnostics.filter(isError),
    shown,
  );
  const { catalogue, problems, notes } = await describeTables(analysis, runnable, request, readers);
  const nodes = without(analysis, runnable, blamingSearchers(analysis, problems), shown);

  const executor = await Executor.open(request.scratch, request.threads);
  try {
    const options = { nodes, sample, taps: new Set(groups.map(groupKey)) };
    const computation = await Computation.start(analysis, catalogue, options, executor, readers);
    const starts = await new Sequences(request.mapping.savedAs ?? name, request, readers).start(
      computation,
    );
    const clock = new Clock(computation.plan.clockPrecision);
    await computation.transform(bindingsOf(request, clock.instant, starts));
    const unreadable = await firstBadRow(computation, unreadableRows(computation.stage, shown));
    if (unreadable) throw unreadable;
    const previews: NodePreview[] = [];
    for (const group of groups) {
      const tap = computation.stage.taps.find(({ key }) => key === groupKey(group));
      if (tap)
        previews.push(
          await previewOf(tap, decidersOf(analysis, group, nodes), sample, computation),
        );
    }
    const counts = await computation.counts();
    const isCut = computation.extracted.some(
      ({ node, cut }) => cut && (shown.has(node) || liveNodes(analysis).has(node)),
    );
    const failure = await firstBadRow(computation);
    return {
      nodes: previews,
      emptied: computation.stage.changeSets
        .filter(({ truncate }) => truncate)
        .map(({ table }) => table.name),
      failure: failure && toDiagnostic(failure),
      counts,
      sample: isCut ? sample : undefined,
      caveats: caveatsOf(analysis, computation, previews, counts),
      problems: [...problems, ...notes],
      queries: computation.queries,
      parameters: shownParameters(analysis, request),
      state: saved?.shown(analysis) ?? [],
    };
  } finally {
    await executor.close();
  }
}

/** The nodes that the problems leave runnable. A problem in or before a node to show ends the preview. */
function without(
  analysis: Analysis,
  nodes: ReadonlySet<string>,
  problems: readonly Diagnostic[],
  shown: ReadonlySet<string>,
): Set<string> {
  const blocking = problems.find(({ node, code }) =>
    node === undefined ? code === 'duplicate-name' : shown.has(node),
  );
  if (blocking) throw RowloomError.from(blocking);
  const broken = new Set(problems.map(({ node }) => node));
  const isSound = (name: string): boolean =>
    analysis.nodes.get(name)?.runnable === true &&
    ![...upstreamOf(analysis.nodes, [name])].some((one) => broken.has(one));
  return new Set([...nodes].filter(isSound));
}

/** A table that cannot be described is also a problem of the nodes that search it with LOOKUP. */
function blamingSearchers({ nodes }: Analysis, problems: readonly Diagnostic[]): Diagnostic[] {
  return problems.flatMap((problem) => {
    const searchers = [...nodes.values()].filter(({ searches }) =>
      searches.includes(problem.node ?? ''),
    );
    return [
      problem,
      ...searchers.map(({ node }) => ({ ...problem, node: node.name, field: undefined })),
    ];
  });
}

/** The nodes that decide what becomes of a group's rows, unless the way to the targets is unfinished. */
function decidersOf(
  analysis: Analysis,
  group: GroupRef,
  compiled: ReadonlySet<string>,
): Set<string> | undefined {
  const deciders = downstreamOf(analysis, group).add(group.node);
  const isTarget = (name: string): boolean =>
    kindOf(present(analysis.nodes.get(name)).node).role === 'target';
  const isRouted =
    group.group !== '' && [...downstreamOf(analysis, { node: group.node })].some(isTarget);
  const names = [...deciders];
  return (isRouted || names.some(isTarget)) && names.every((name) => compiled.has(name))
    ? deciders
    : undefined;
}

/** The bad rows that are in no preview: those of a lookup's table, and those that a shown source's filter fails on. */
function unreadableRows({ badRows }: Stage, shown: ReadonlySet<string>): BadRows[] {
  return badRows.filter(
    ({ ofRead, nodes }) => ofRead === 'lookup' || (ofRead && nodes.some((node) => shown.has(node))),
  );
}

async function previewOf(
  tap: Tap,
  deciders: ReadonlySet<string> | undefined,
  limit: number,
  computation: Computation,
): Promise<NodePreview> {
  const found = await computation.rows(tap.rows, {
    columns: fields(FIELD.row, FIELD.operation, FIELD.error, ...tap.ports.map(({ name }) => name)),
    orderBy: fields(FIELD.row),
    limit,
  });
  const outcomes = deciders && (await Outcomes.of(computation, tap, limit, deciders));
  const isOfRead = computation.stage.origins[tap.origin]?.parents.length === 0;
  const rows = found.map(([ordinal, code, encoded, ...values], index): PreviewRow => {
    const row = isOfRead ? Number(ordinal) : index + 1;
    const error = encoded
      ? decodeError(computation.plan.errorSites, encoded)
      : outcomes?.errorOf(Number(ordinal));
    if (error) return { row, flags: [], values, error: explain(error) };
    return { row, flags: outcomes?.flagsOf(Number(ordinal)) ?? [flagOfCode(Number(code))], values };
  });
  return {
    node: tap.key,
    flagsFrom: deciders ? 'targets' : 'node',
    columns: tap.ports.map(({ port, type }) => ({ name: port, type: formatType(type) })),
    rows,
    totals: totalsOf(rows),
  };
}

function totalsOf(rows: readonly PreviewRow[]): FlagTotals {
  const count = (test: (row: PreviewRow) => boolean): number => rows.filter(test).length;
  const flagged = (flag: RowFlag): number => count(({ flags }) => flags.includes(flag));
  return {
    insert: flagged('insert'),
    update: flagged('update'),
    delete: flagged('delete'),
    reject: flagged('reject'),
    unwritten: count(({ flags, error }) => flags.length === 0 && error === undefined),
    bad: count(({ error }) => error !== undefined),
  };
}
