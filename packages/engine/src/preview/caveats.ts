import {
  type Analysis,
  downstreamOf,
  kindOf,
  type NodePreview,
  nodeScriptsOf,
  parseGroup,
  procedureLabel,
  proceduresOf,
  type RowCounts,
  upstreamOf,
} from '@rowloom/mapping';
import { formatCount, present } from '@rowloom/values';
import type { Computation } from '../computation.ts';
import { unseenWrites } from '../unseen-writes.ts';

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
