import { foldName, portNamesIn, sameName } from '@rowloom/expression';
import type { Graph } from '../files/mapping.ts';
import { type PortRef, parseEnd } from '../links.ts';
import { formulasOf, inputsIn, type MappingNode } from '../nodes/index.ts';
import type { LookupNode } from '../nodes/lookup.ts';
import { columnName } from '../nodes/table-settings.ts';
import { readsTable } from '../ports/stored-values.ts';
import { otherSide, type Side, type Versions } from './merge.ts';

interface StoredColumn {
  readonly lookup: LookupNode;
  readonly column: string;
}

type End = Omit<PortRef, 'group'>;

function keyOf({ node, port }: End): string {
  return `${node}.${foldName(port)}`;
}

/** The ports that each setting of a node may compare. */
function portsByField(node: MappingNode): (readonly [field: string, port: string])[] {
  const associations = node.kind === 'lookup' ? (node.dynamic?.associations ?? []) : [];
  return [
    ...associations.map(({ column }) => ['associations', column] as const),
    ...formulasOf(node).flatMap(({ field, text, isSql }) =>
      isSql ? [] : [...portNamesIn(text)].map((port) => [field, port] as const),
    ),
  ];
}

/** The columns of lookups that settings use, by setting and column. It needs no valid graph, as an analysis would. */
function storedUsesIn(graph: Graph): Map<string, StoredColumn> {
  const nodes = new Map(graph.nodes.map((node) => [node.name, node]));
  const givers = new Map(graph.links.map(({ from, to }) => [keyOf(parseEnd(to)), parseEnd(from)]));
  const storedAt = (start: End): StoredColumn | undefined => {
    // A set takes no end twice, so a circle of links ends the loop.
    const trail = new Set([start]);
    for (const end of trail) {
      const lookup = nodes.get(end.node);
      if (lookup?.kind === 'lookup') {
        const column = lookup.columns.find(({ name }) => sameName(name, end.port));
        if (column) return { lookup, column: foldName(columnName(column)) };
      }
      trail.add(givers.get(keyOf(end)) ?? end);
    }
    return undefined;
  };
  return new Map(
    graph.nodes.flatMap((node) =>
      portsByField(node).flatMap(([field, port]) => {
        const stored = storedAt({ node: node.name, port });
        return stored ? [[`${node.name}.${field}.${stored.column}`, stored] as const] : [];
      }),
    ),
  );
}

/**
 * Takes out the links by which the loser of a clash has begun to load a column, if the comparison that they added for
 * it was lost in the clash. The load would miss that column's changes.
 */
export function unlinkUncompared<Content extends Graph>(
  merged: Content,
  versions: Versions<Graph>,
  winner: Side,
): { readonly content: Content; readonly columns: readonly string[] } {
  const { base, [winner]: won } = versions;
  const added = storedUsesIn(versions[otherSide(winner)]);
  for (const graph of [base, merged])
    for (const use of storedUsesIn(graph).keys()) added.delete(use);
  const lost = [...added.values()];
  if (lost.length === 0) return { content: merged, columns: [] };
  const agreed = new Set([...base.links, ...won.links].map(({ to }) => to));
  const old = new Set(base.nodes.map(({ name }) => name));
  const nodes = new Map(merged.nodes.map((node) => [node.name, node]));
  const columns: string[] = [];
  const links = merged.links.filter(({ to }) => {
    const end = parseEnd(to);
    const node = nodes.get(end.node);
    if (agreed.has(to) || !node) return true;
    if (node.kind !== 'target') {
      // Of a node that both have added, only the winner's ports are left.
      const inputs = old.has(node.name) ? undefined : inputsIn(node, end.group);
      return inputs?.some(({ name }) => name === end.port) ?? true;
    }
    const loaded = node.columns.find(({ name }) => name === end.port);
    const isLost = ({ lookup, column }: StoredColumn): boolean =>
      loaded !== undefined && sameName(column, columnName(loaded)) && readsTable(lookup, node);
    if (!lost.some(isLost)) return true;
    columns.push(end.port);
    return false;
  });
  return { content: { ...merged, links }, columns };
}
