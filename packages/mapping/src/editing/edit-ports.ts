import { analyse } from '../analysis/analyse.ts';
import { findPort } from '../analysis/resolved.ts';
import type { Graph, Link } from '../files/mapping.ts';
import { edgeId, formatEnd, type GroupRef, type PortRef, parseEnd } from '../links.ts';
import { isTableNode, kindOf, type MappingNode } from '../nodes/index.ts';
import { columnName } from '../nodes/table-settings.ts';
import { rewriteEnds } from './edit-nodes.ts';

/** The lists in which a node's settings name its ports. */
function portLists(node: MappingNode): { name: string }[][] {
  return [
    'inputs' in node ? node.inputs : [],
    'columns' in node ? node.columns : [],
    'outputs' in node ? node.outputs : [],
  ];
}

export function portNames(node: MappingNode): string[] {
  return portLists(node).flatMap((ports) => ports.map((port) => port.name));
}

export function renamePort(graph: Graph, node: MappingNode, from: string, to: string): void {
  const column = isTableNode(node) ? node.columns.find((one) => one.name === from) : undefined;
  if (column) column.column = columnName(column) === to ? undefined : columnName(column);
  for (const port of portLists(node).flat()) if (port.name === from) port.name = to;
  kindOf(node).renamePort?.(node, from, to);
  rewriteEnds(graph, (end) =>
    end.node === node.name && end.port === from ? { ...end, port: to } : end,
  );
}

export function removePort(graph: Graph, node: MappingNode, name: string): void {
  for (const ports of portLists(node)) {
    const index = ports.findIndex((port) => port.name === name);
    if (index >= 0) ports.splice(index, 1);
  }
  rewriteEnds(graph, (end) => (end.node === node.name && end.port === name ? undefined : end));
}

/** Makes `from` the one link into an input port, or leaves the port with none. */
export function setLink(graph: Graph, from: PortRef | undefined, to: PortRef): void {
  const end = formatEnd(to);
  graph.links = graph.links.filter((link) => link.to !== end);
  if (from) graph.links.push({ from: formatEnd(from), to: end });
}

/** Removes the links from one group to another. Their input ports go too, unless they have their own name or type, or a link onward. */
export function removeEdge(graph: Graph, from: GroupRef, to: GroupRef): void {
  const isOnEdge = (link: Link): boolean =>
    edgeId(parseEnd(link.from), parseEnd(link.to)) === edgeId(from, to);
  const ends = graph.links
    .filter(isOnEdge)
    .map((link) => [parseEnd(link.from).port, parseEnd(link.to).port]);
  const freed = new Set(ends.filter(([output, input]) => output === input).map(([port]) => port));
  graph.links = graph.links.filter((link) => !isOnEdge(link));
  const node = graph.nodes.find(({ name }) => name === to.node);
  if (!node || !('inputs' in node)) return;
  const passedOn = new Set(
    graph.links
      .map((link) => parseEnd(link.from))
      .filter((end) => end.node === to.node)
      .map(({ port }) => port),
  );
  node.inputs = node.inputs.filter(
    ({ name, type }) => !freed.has(name) || type !== undefined || passedOn.has(name),
  );
}

/** Removes the links that start or end at a port that does not exist. */
export function removeBrokenLinks(graph: Graph): void {
  const { nodes } = analyse(graph);
  graph.links = graph.links.filter((link) => {
    const [from, to] = [parseEnd(link.from), parseEnd(link.to)];
    return (
      findPort(nodes.get(from.node)?.outputs, from) && findPort(nodes.get(to.node)?.inputs, to)
    );
  });
}
