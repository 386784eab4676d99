import { analyse } from '../analysis/analyse.ts';
import { makersOf, upstreamOf } from '../analysis/lineage.ts';
import type { ProjectScope } from '../analysis/project-scope.ts';
import type { Analysis, InputPort } from '../analysis/resolved.ts';
import type { Graph } from '../files/mapping.ts';
import {
  formatEnd,
  type GroupRef,
  groupKey,
  MAIN_GROUP,
  type PortRef,
  parseGroup,
} from '../links.ts';
import { inputsIn, kindOf } from '../nodes/index.ts';
import type { Port } from '../nodes/node-kind.ts';
import type { Wire } from '../nodes/wire.ts';
import { associateInputs } from './edit-dynamic.ts';
import { nodeNamed } from './edit-nodes.ts';
import { takenPortNames } from './edit-ports.ts';
import { addInputGroup, isGathering, newGroupName } from './input-groups.ts';

export function outputPorts({ nodes }: Analysis, from: GroupRef): readonly Port[] {
  return nodes.get(from.node)?.outputs.find((group) => group.name === from.group)?.ports ?? [];
}

/** @param to `node`, or `node.group` */
export function inputPorts({ nodes }: Analysis, to: string): readonly InputPort[] {
  const { node, group } = parseGroup(to);
  return nodes.get(node)?.inputs.find(({ name }) => name === group)?.ports ?? [];
}

/** The output groups that are wired to `node` or `node.group`. */
export function feedersOf(analysis: Analysis, to: string): GroupRef[] {
  const keys = inputPorts(analysis, to).flatMap(({ from }) => (from ? groupKey(from) : []));
  return [...new Set(keys)].map(parseGroup);
}

/**
 * The input group that a wire to a node as a whole means: the first without links, a new one if the node
 * can have more, or else one whose rows pair up with those of the wire. A generator has no rows for a
 * group of its own.
 */
export function landingGroup(analysis: Analysis, from: GroupRef, name: string): string {
  const { node, inputs = [] } = analysis.nodes.get(name) ?? {};
  const feeder = analysis.nodes.get(from.node)?.node;
  if (feeder && kindOf(feeder).role !== 'generator') {
    const free = inputs.find(({ ports }) => !ports.some((port) => port.from));
    if (free) return free.name;
    if (node && isGathering(node)) return newGroupName(node);
  }
  const fitting = inputs.find(
    ({ name: group }) => !wiringProblem(analysis, from, groupKey({ node: name, group })),
  );
  return (fitting ?? inputs[0])?.name ?? MAIN_GROUP;
}

/** Why a wire from a group to `node` or `node.group` makes no sense, if it does not. */
export function wiringProblem(analysis: Analysis, from: GroupRef, to: string): string | undefined {
  const { nodes } = analysis;
  const { node, group } = parseGroup(to);
  const originOf = (ref: GroupRef | undefined): string | undefined =>
    ref && nodes.get(ref.node)?.outputs.find(({ name }) => name === ref.group)?.origin;
  if (group === MAIN_GROUP && !nodes.get(node)?.inputs.length) return `${node} takes no input.`;
  if (upstreamOf(nodes, [from.node]).has(node)) return 'That wire would make a cycle.';
  if (outputPorts(analysis, from).length === 0) return `${from.node} has no ports yet.`;
  const origin = originOf(from);
  const rival = inputPorts(analysis, to).find(
    (port) => (originOf(port.from) ?? origin) !== origin,
  )?.from;
  if (!origin || !rival) return undefined;
  const remedy = group === MAIN_GROUP ? 'Use a Joiner or a Union.' : 'Each input takes one stream.';
  return `${to} already takes the rows of ${groupKey(rival)}, which do not pair up with those of ${groupKey(from)}. ${remedy}`;
}

/**
 * Links the ports that a wire from a group to `node` or `node.group` most likely means.
 * A Union or a SQL node gets the group if it lacks it. Returns how many links it made.
 * @param only the output ports to choose from, if not all
 */
export function connect(
  graph: Graph,
  from: GroupRef,
  to: string,
  project?: ProjectScope,
  only?: ReadonlySet<string>,
): number {
  const end = parseGroup(to);
  const node = nodeNamed(graph, end.node);
  if (isGathering(node) && end.group !== MAIN_GROUP && !inputsIn(node, end.group))
    addInputGroup(node, end.group);
  const analysis = analyse(graph, project);
  const all = (analysis.nodes.get(end.node)?.inputs ?? []).flatMap(({ name: group, ports }) =>
    ports.flatMap(({ name: input, from: feeder }) => (feeder ? [{ group, input, feeder }] : [])),
  );
  const feeds = all.filter(({ group }) => group === end.group);
  const wire: Wire = {
    group: end.group,
    outputs: outputPorts(analysis, from).filter(({ name }) => only?.has(name) ?? true),
    inputs: inputPorts(analysis, to),
    linkedOutputs: new Set(
      feeds.flatMap(({ feeder }) => (groupKey(feeder) === groupKey(from) ? feeder.port : [])),
    ),
    linkedInputs: new Set(feeds.map(({ input }) => input)),
    elsewhere: all
      .filter(({ group }) => group !== end.group)
      .map(({ input, feeder }) => ({
        input,
        output: feeder.port,
        isKey: keySourceOf(analysis, feeder) !== undefined,
      })),
    takenNames: takenPortNames(node, end.group),
    flags: analysis.nodes.get(from.node)?.flags,
    isFromGenerator: kindOf(nodeNamed(graph, from.node)).role === 'generator',
    keySourceOf: (port) => keySourceOf(analysis, { ...from, port }),
  };
  const pairs = kindOf(node).accept?.(node, wire) ?? [];
  if (node.kind === 'lookup' && wire.inputs.length === 0 && !node.dynamic?.associations.length)
    associateInputs(node);
  for (const { output, input } of pairs)
    graph.links.push({
      from: formatEnd({ ...from, port: output }),
      to: formatEnd({ ...end, port: input }),
    });
  return pairs.length;
}

function keySourceOf(analysis: Analysis, output: PortRef): string | undefined {
  return makersOf(analysis, output).find(({ node, port }) => {
    const source = analysis.nodes.get(node)?.node;
    return (
      source?.kind === 'source' && source.columns.some(({ key, name }) => key && name === port)
    );
  })?.node;
}
