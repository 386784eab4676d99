import type { BadRows, Stage } from '@rowloom/compiler';
import {
  DEFAULT_SAMPLE,
  type GroupRef,
  groupKey,
  liveNodes,
  type NodePreview,
  type Preview,
  type Sought,
} from '@rowloom/mapping';
import { toDiagnostic } from '@rowloom/values';
import { firstBadRow } from '../bad-rows.ts';
import type { Computation } from '../computation.ts';
import { type LoadRequest, shownParameters } from '../prepared-load.ts';
import { withReaders } from '../readers.ts';
import { caveatsOf } from './caveats.ts';
import { changedCells } from './changed-cells.ts';
import { decidersOf, shownRows } from './shown-rows.ts';
import { openTrial, type Trial, withComputation } from './trial.ts';

export interface PreviewRequest extends LoadRequest {
  /** The output groups and targets to show. */
  readonly groups: readonly GroupRef[];
  readonly sample?: number;
  /** Reads all rows, and shows as many as the sample has of those with this mark. */
  readonly seek?: Sought;
  readonly withSql?: boolean;
}

/** Computes a mapping on a sample of its sources, as a run would. Takes no lock, and writes nothing. */
export function previewMapping(request: PreviewRequest): Promise<Preview> {
  const { groups, sample = DEFAULT_SAMPLE, seek } = request;
  return withReaders(request, async (readers) => {
    const trial = await openTrial(
      request,
      groups.map(({ node }) => node),
      readers,
    );
    const options = {
      nodes: trial.nodes,
      sample: seek ? undefined : sample,
      taps: new Set(groups.map(groupKey)),
      countsMisses: true,
    };
    return withComputation(trial, options, (computation) => preview(request, trial, computation));
  });
}

async function nodePreviews(
  request: PreviewRequest,
  trial: Trial,
  computation: Computation,
): Promise<NodePreview[]> {
  const { groups, sample: limit = DEFAULT_SAMPLE, seek, withSql } = request;
  const reached = groups.flatMap((group) => [
    ...(decidersOf(trial.analysis, group, trial.nodes) ?? []),
  ]);
  const cells = await changedCells(trial, computation, new Set(reached), { isSample: !seek });
  const previews: NodePreview[] = [];
  for (const group of groups) {
    const tap = computation.stage.taps.find(({ key }) => key === groupKey(group));
    if (!tap) continue;
    const shown = await shownRows({ trial, computation, limit, seek, cells }, tap);
    previews.push(withSql ? { ...shown, sql: computation.sqlOf(group.node) } : shown);
  }
  return previews;
}

async function preview(
  request: PreviewRequest,
  trial: Trial,
  computation: Computation,
): Promise<Preview> {
  const { analysis, shown, saved, problems } = trial;
  const unreadable = await firstBadRow(computation, unreadableRows(computation.stage, shown));
  if (unreadable) throw unreadable;
  const previews = await nodePreviews(request, trial, computation);
  const counts = await computation.counts();
  const live = liveNodes(analysis);
  const isCut = computation.extracted.some(
    ({ node, cut }) => cut && (shown.has(node) || live.has(node)),
  );
  const failure = await firstBadRow(computation);
  return {
    nodes: previews,
    emptied: computation.stage.changeSets
      .filter(({ truncate }) => truncate)
      .map(({ table }) => table.name),
    failure: failure && toDiagnostic(failure),
    counts,
    sample: isCut ? (request.sample ?? DEFAULT_SAMPLE) : undefined,
    caveats: caveatsOf(analysis, computation, previews, request.seek ? {} : counts),
    problems,
    queries: computation.queries,
    parameters: shownParameters(analysis, request),
    state: saved?.shown(analysis) ?? [],
  };
}

/** The bad rows that are in no preview: those of a lookup's table, and those that a shown source's filter fails on. */
function unreadableRows({ badRows }: Stage, shown: ReadonlySet<string>): BadRows[] {
  return badRows.filter(
    ({ ofRead, nodes }) => ofRead === 'lookup' || (ofRead && nodes.some((node) => shown.has(node))),
  );
}
