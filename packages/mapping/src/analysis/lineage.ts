import { formatEnd, type PortRef } from '../links.ts';
import { kindOf } from '../nodes/index.ts';
import { type Analysis, findPort, type ResolvedNode } from './resolved.ts';

function feedsOf(resolved: ResolvedNode | undefined): PortRef[] {
  return (resolved?.inputs ?? []).flatMap((group) =>
    group.ports.flatMap((port) => port.from ?? []),
  );
}

/** The named nodes, and all that feed them or that they call. */
export function upstreamOf(nodes: Analysis['nodes'], names: readonly string[]): Set<string> {
  const found = new Set(names);
  for (const name of found) {
    const resolved = nodes.get(name);
    for (const { node } of feedsOf(resolved)) found.add(node);
    for (const called of resolved?.calls ?? []) found.add(called);
  }
  return found;
}

/** The nodes that a run carries out: the targets, and all that lead to them. */
export function liveNodes({ nodes }: Pick<Analysis, 'nodes'>): Set<string> {
  const targets = [...nodes.values()].filter(({ node }) => kindOf(node).role === 'target');
  return upstreamOf(
    nodes,
    targets.map(({ node }) => node.name),
  );
}

/** The nodes that the rows of a group reach, or those of any group if none is named. */
export function downstreamOf(
  { nodes }: Pick<Analysis, 'nodes'>,
  start: { node: string; group?: string },
): Set<string> {
  const found = new Set<string>();
  for (const [name, resolved] of nodes) {
    const isFed = feedsOf(resolved).some(
      ({ node, group }) =>
        found.has(node) || (node === start.node && group === (start.group ?? group)),
    );
    if (isFed) found.add(name);
  }
  return found;
}

export function isLinkedOutput({ linksFrom }: Pick<Analysis, 'linksFrom'>, port: PortRef): boolean {
  return linksFrom.has(formatEnd(port));
}

/** The output ports at which the values of an output port were made, having passed on unchanged since. */
export function makersOf({ nodes }: Pick<Analysis, 'nodes'>, output: PortRef): PortRef[] {
  const reached = new Map([[formatEnd(output), output]]);
  const makers: PortRef[] = [];
  for (const from of reached.values()) {
    const { node, inputs = [], outputs } = nodes.get(from.node) ?? {};
    const port = findPort(outputs, from)?.carries;
    if (port === undefined) makers.push(from);
    const groups = inputs.filter(({ name }) => node?.kind !== 'mapplet' || name === from.group);
    for (const { name: group } of groups) {
      const feeder = findPort(inputs, { group, port: port ?? '' })?.from;
      if (feeder) reached.set(formatEnd(feeder), feeder);
    }
  }
  return makers;
}

/** The same for an input port. */
export function makersAt(analysis: Pick<Analysis, 'nodes'>, input: PortRef): PortRef[] {
  const from = findPort(analysis.nodes.get(input.node)?.inputs, input)?.from;
  return from ? makersOf(analysis, from) : [];
}
