import {
  type Analysis,
  isTableNode,
  mayUseTable,
  ordersOf,
  type TargetNode,
  targetsBefore,
} from '@rowloom/mapping';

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
