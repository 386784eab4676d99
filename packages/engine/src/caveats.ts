import type { TargetNode } from '@rowloom/mapping';
import {
  type Analysis,
  downstreamOf,
  isTableNode,
  kindOf,
  mayUseTable,
  type NodePreview,
  nodeScriptsOf,
  ordersOf,
  parseGroup,
  procedureLabel,
  proceduresOf,
  type RowCounts,
  targetsBefore,
  upstreamOf,
} from '@rowloom/mapping';
import { formatCount, present } from '@rowloom/values';
import type { Computation } from './computation.ts';

/** A target of an earlier load order whose table a node reads. */
export function writerSeenBy(
  analysis: Analysis,
  name: string,
  withTargets = false,
): TargetNode | undefined {
  const node = analysis.nodes.get(name)?.bound;
  if (!node || !isTableNode(node) || ordersOf(analysis, name).length === 0) return undefined;
  if (node.kind === 'target' && !node.updateElseInsert && !withTargets) return undefined;
  return targetsBefore(analysis, name).find((one) => mayUseTable(analysis, node, one));
}

/**
 * Neither a preview nor a plan writes, so every stage sees the tables as they are now.
 * @param withTargets a plan also looks for the rows that a target updates or deletes
 */
export function unseenWrites(
  analysis: Analysis,
  shown: ReadonlySet<string>,
  withTargets = false,
): string[] {
  const searched = [...shown].flatMap((name) => analysis.nodes.get(name)?.searches ?? []);
  return [...new Set([...shown, ...searched])].flatMap((name) => {
    const writer = writerSeenBy(analysis, name, withTargets);
    return writer
      ? `In a run, ${name} will also see what ${writer.name} has written to ${writer.table}.`
      : [];
  });
}

/** How a run may differ from what a preview shows, other than by having more rows. */
export function caveatsOf(
  analysis: Analysis,
  { stage, extracted }: Computation,
  previews: readonly NodePreview[],
  counts: RowCounts,
): string[] {
  const shown = previews.map(({ node }) => parseGroup(node));
  const before = upstreamOf(
    analysis.nodes,
    shown.map(({ node }) => node),
  );
  const cut = stage.reads.filter((read, at) => extracted[at]?.cut && before.has(read.node));
  const reached = new Set(cut.flatMap(({ node }) => [...downstreamOf(analysis, { node })]));
  const partial = [...analysis.nodes.values()].flatMap(({ node }) =>
    reached.has(node.name) && before.has(node.name) && kindOf(node).seesAllRows ? node.name : [],
  );
  return [
    ...proceduresOf(analysis).flatMap((node) =>
      node.procedure
        ? `A run calls ${procedureLabel(node)} ${node.when} the load. A preview does not.`
        : [],
    ),
    ...nodeScriptsOf(analysis, 'preSql').map(
      ({ node }) => `A run begins with the pre-SQL of ${node}. A preview does not.`,
    ),
    ...unseenWrites(analysis, before),
    ...cut
      .filter(({ isReference }) => isReference)
      .map((read) => {
        const { rows } = present(extracted[stage.reads.indexOf(read)]);
        return `Only the first ${formatCount(rows)} rows of ${read.node} were joined.`;
      }),
    ...(partial.length > 0
      ? [`In a run, ${partial.join(' and ')} will see every row, and may give other results.`]
      : []),
    ...previews
      .filter(({ node, rows }) => (counts[node] ?? 0) > rows.length)
      .map(
        ({ node, rows }) =>
          `These are the first ${formatCount(rows.length)} of the ${formatCount(counts[node] ?? 0)} rows of ${node}.`,
      ),
  ];
}
