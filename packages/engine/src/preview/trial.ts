import type { Catalogue } from '@rowloom/compiler';
import {
  type Analysis,
  isTableNode,
  type ResolvedNode,
  savedNameOf,
  stateItemsOf,
  upstreamOf,
} from '@rowloom/mapping';
import { type Diagnostic, isError, RowloomError } from '@rowloom/values';
import { bindingsOf } from '../bindings.ts';
import { describeTables } from '../catalogue.ts';
import { Clock } from '../clock.ts';
import { Computation, type ComputeOptions } from '../computation.ts';
import { Executor } from '../executor.ts';
import { foldersOf } from '../files/open-table.ts';
import { analyseIn, type LoadRequest } from '../prepared-load.ts';
import type { Readers } from '../readers.ts';
import { Sequences } from '../sequences.ts';
import { SavedState } from '../state/load-state.ts';

/** As much of a mapping as can be computed, with no lock and no write. */
export interface Trial {
  readonly request: LoadRequest;
  readonly readers: Readers;
  readonly analysis: Analysis;
  readonly saved?: SavedState;
  readonly catalogue: Catalogue;
  /** Those that were asked for, and all that feed them. */
  readonly shown: ReadonlySet<string>;
  /** Those that have no problem in or before them. */
  readonly nodes: ReadonlySet<string>;
  readonly problems: readonly Diagnostic[];
}

/** Fails if one of the nodes that are asked for cannot be computed. */
export async function openTrial(
  request: LoadRequest,
  asked: readonly string[],
  readers: Readers,
): Promise<Trial> {
  const { analysis, saved } = await withState(request, readers);
  const shown = upstreamOf(analysis.nodes, asked);
  const all = new Set(analysis.nodes.keys());
  const runnable = without(analysis, all, analysis.diagnostics.filter(isError), shown);
  const { catalogue, problems, notes } = await describeTables(analysis, runnable, request, readers);
  const nodes = without(analysis, runnable, blamingSearchers(analysis, problems), shown);
  return {
    request,
    readers,
    analysis,
    saved,
    catalogue,
    shown,
    nodes,
    problems: [...problems, ...notes],
  };
}

export async function withComputation<T>(
  { request, readers, analysis, catalogue }: Trial,
  options: ComputeOptions,
  work: (computation: Computation) => Promise<T>,
): Promise<T> {
  const executor = await Executor.open(request.scratch, request.threads, foldersOf(request));
  try {
    const computation = await Computation.start(analysis, catalogue, options, executor, readers);
    const starts = await new Sequences(savedNameOf(request), request, readers).start(computation);
    const clock = new Clock(computation.plan.clockPrecision);
    await computation.transform(bindingsOf(request, clock.instant, starts));
    return await work(computation);
  } finally {
    await executor.close();
  }
}

/** A node that is not finished must not keep the others from being shown. */
async function withState(
  request: LoadRequest,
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
