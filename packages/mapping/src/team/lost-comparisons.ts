import { foldName } from '@rowloom/expression';
import type { Graph } from '../files/mapping.ts';
import { parseEnd } from '../links.ts';
import { inputsIn, type MappingNode } from '../nodes/index.ts';
import { columnName } from '../nodes/table-settings.ts';
import { differenceListIn } from '../ports/difference-list.ts';
import type { Side, Versions } from './merge.ts';

function storedPortsOf(node: MappingNode): readonly string[] {
  if (node.kind === 'lookup') return node.dynamic?.associations.map(({ column }) => column) ?? [];
  if (node.kind !== 'expression') return [];
  return node.outputs.flatMap(({ expression }) => differenceListIn(expression)?.stored ?? []);
}

/** The columns that tests for changes compare. Carry gives a stored value one name all the way from its lookup. */
function comparedIn({ nodes }: Graph): Set<string> {
  const ports = new Set(nodes.flatMap(storedPortsOf).map(foldName));
  const columns = nodes.flatMap((node) => (node.kind === 'lookup' ? node.columns : []));
  return new Set(
    columns.filter(({ name }) => ports.has(foldName(name))).map((one) => foldName(columnName(one))),
  );
}

/**
 * Takes out the links by which the loser of a clash has begun to load a column whose comparison was lost in it.
 * The load would miss that column's changes.
 */
export function unlinkUncompared<Content extends Graph>(
  merged: Content,
  versions: Versions<Graph>,
  winner: Side,
): { readonly content: Content; readonly columns: readonly string[] } {
  const lost = comparedIn(versions[winner === 'mine' ? 'theirs' : 'mine']);
  for (const column of comparedIn(merged)) lost.delete(column);
  if (lost.size === 0) return { content: merged, columns: [] };
  const agreed = new Set([...versions.base.links, ...versions[winner].links].map(({ to }) => to));
  const nodes = new Map(merged.nodes.map((node) => [node.name, node]));
  const columns: string[] = [];
  const links = merged.links.filter(({ to }) => {
    const end = parseEnd(to);
    const node = nodes.get(end.node);
    if (agreed.has(to) || !node) return true;
    // Of a node that both have added, only the winner's ports are left.
    if (node.kind !== 'target')
      return inputsIn(node, end.group)?.some(({ name }) => name === end.port) ?? true;
    const column = node.columns.find(({ name }) => name === end.port);
    if (!column || !lost.has(foldName(columnName(column)))) return true;
    columns.push(column.name);
    return false;
  });
  return { content: { ...merged, links }, columns };
}
