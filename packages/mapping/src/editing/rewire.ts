import { present } from '@rowloom/values';
import { analyse } from '../analysis/analyse.ts';
import type { ProjectScope } from '../analysis/project-scope.ts';
import { type Analysis, findPort } from '../analysis/resolved.ts';
import type { Graph, Link, Mapping } from '../files/mapping.ts';
import {
  type Edge,
  edgeId,
  formatEnd,
  type GroupRef,
  groupKey,
  type PortRef,
  parseEnd,
} from '../links.ts';
import { type KindName, kindOf } from '../nodes/index.ts';
import { connect, inputPorts, landingGroup, outputPorts } from './connect.ts';
import { removeNodes } from './edit-nodes.ts';

/** The output further up whose values an output port passes on unchanged. Of several, the first. */
function passedOn({ nodes }: Analysis, output: PortRef): PortRef | undefined {
  const { node, inputs = [], outputs } = nodes.get(output.node) ?? {};
  const port = findPort(outputs, output)?.carries;
  if (port === undefined) return undefined;
  const groups = inputs.filter(({ name }) => node?.kind !== 'mapplet' || name === output.group);
  // The inputs of a Union are different streams, so only one of them can take its place.
  return (node?.kind === 'union' ? groups.filter(isLinked).slice(0, 1) : groups)
    .map(({ name: group }) => findPort(inputs, { group, port })?.from)
    .find((feeder) => feeder !== undefined);
}

function isLinked({ ports }: { ports: readonly { from?: PortRef }[] }): boolean {
  return ports.some(({ from }) => from);
}

/** The groups of a Router have different rows, so only the first that leads on can take its place. */
function isHealed({ nodes }: Analysis, output: PortRef, wired: ReadonlySet<string>): boolean {
  const { node, outputs = [] } = nodes.get(output.node) ?? {};
  const first = outputs.find(({ name: group }) => wired.has(groupKey({ ...output, group })));
  return node?.kind !== 'router' || first?.name === output.group;
}

const LOSSES: Partial<Record<KindName, string>> = {
  router: 'Its first group now takes all rows, and its other groups take none',
  updateStrategy: 'Its rows go on without its flags',
};

/**
 * Removes nodes, and links the ports that passed through them to where they came from.
 * Returns a note on each change of meaning that is easy to miss.
 */
export function removeAndHeal(
  mapping: Mapping,
  names: readonly string[],
  project?: ProjectScope,
): string[] {
  const analysis = analyse(mapping, project);
  const leaving = new Set(names);
  const wired = new Set(mapping.links.map(({ from }) => groupKey(parseEnd(from))));
  const bridged = new Set<string>();
  const survivorOf = (output: PortRef, steps: number): PortRef | undefined => {
    if (!leaving.has(output.node)) return output;
    const feeder = steps > 0 && isHealed(analysis, output, wired) && passedOn(analysis, output);
    const survivor = feeder ? survivorOf(feeder, steps - 1) : undefined;
    if (survivor) bridged.add(output.node);
    return survivor;
  };
  const streams = new Map<string, string>();
  mapping.links = mapping.links.flatMap((link) => {
    const [start, end] = [parseEnd(link.from), parseEnd(link.to)];
    if (!leaving.has(start.node) || leaving.has(end.node)) return [link];
    const from = survivorOf(start, leaving.size);
    if (!from) return [];
    // Without their Joiner, the rows of its two sides do not pair up.
    const groups = analysis.nodes.get(from.node)?.outputs;
    const origin = groups?.find(({ name }) => name === from.group)?.origin;
    if (origin && !streams.has(groupKey(end))) streams.set(groupKey(end), origin);
    const fits = !origin || streams.get(groupKey(end)) === origin;
    return fits ? [{ from: formatEnd(from), to: link.to }] : [];
  });
  removeNodes(mapping, names);
  return [...bridged].flatMap((name) => {
    const loss = LOSSES[present(analysis.nodes.get(name)).node.kind];
    return loss ? `Deleted ${name}. ${loss}.` : [];
  });
}

/**
 * Puts a node between the ends of an edge. Returns why it cannot, if so, and the graph is then
 * fit only to be thrown away.
 */
export function insertOnEdge(
  graph: Graph,
  name: string,
  { from, to }: Pick<Edge, 'from' | 'to'>,
  project?: ProjectScope,
): string | undefined {
  const before = analyse(graph, project);
  const landing = { node: name, group: landingGroup(before, from, name) };
  if (!before.nodes.get(name)?.inputs.length) return `${name} takes no input.`;
  const [feeder, node] = [from.node, name].map((one) => present(before.nodes.get(one)).node);
  if (feeder && kindOf(feeder).role === 'generator' && node?.kind !== 'expression')
    return `${from.node} gives values, and no rows for ${name} to work on.`;
  connect(graph, from, groupKey(landing), project);
  const after = analyse(graph, project);
  const [exit] = after.nodes.get(name)?.outputs ?? [];
  if (!exit) return `${name} has no output.`;
  const carriers = new Map(
    exit.ports.flatMap(({ name: port, carries = port }) => {
      const input = findPort(after.nodes.get(name)?.inputs, { ...landing, port: carries });
      const output = formatEnd({ node: name, group: exit.name, port });
      return input?.from ? [[formatEnd(input.from), output] as const] : [];
    }),
  );
  const isOnEdge = (link: Link): boolean =>
    edgeId(parseEnd(link.from), parseEnd(link.to)) === edgeId(from, to);
  const lost = graph.links.find((link) => isOnEdge(link) && !carriers.has(link.from));
  if (lost) return `${name} does not pass on ${lost.from}.`;
  for (const link of graph.links.filter(isOnEdge)) link.from = carriers.get(link.from) ?? link.from;
  return undefined;
}

/** Links outputs, in their order, to an input port and those below it. Returns how many links it made. */
export function linkInOrder(
  graph: Graph,
  analysis: Analysis,
  from: GroupRef,
  ports: ReadonlySet<string>,
  first: PortRef,
): number {
  const inputs = inputPorts(analysis, groupKey(first));
  const start = inputs.findIndex(({ name }) => name === first.port);
  const links = outputPorts(analysis, from)
    .filter(({ name }) => ports.has(name))
    .flatMap(({ name }, index): Link[] => {
      const port = start < 0 ? undefined : inputs[start + index]?.name;
      if (port === undefined) return [];
      return [{ from: formatEnd({ ...from, port: name }), to: formatEnd({ ...first, port }) }];
    });
  const taken = new Set(links.map(({ to }) => to));
  graph.links = [...graph.links.filter(({ to }) => !taken.has(to)), ...links];
  return links.length;
}
