import { foldName, sameName } from '@rowloom/expression';
import { canConvert, familyOf, formatType, present, STRING } from '@rowloom/values';
import { analyse } from '../analysis/analyse.ts';
import { makerOf, upstreamOf } from '../analysis/lineage.ts';
import type { Analysis, InputPort } from '../analysis/resolved.ts';
import type { Graph } from '../files/mapping.ts';
import { freeName } from '../files/names.ts';
import { formatEnd, type GroupRef, groupKey, MAIN_GROUP } from '../links.ts';
import { kindOf, type MappingNode } from '../nodes/index.ts';
import { LOOKUP_PREFIX, type LookupNode } from '../nodes/lookup.ts';
import type { InputSetting, Port } from '../nodes/node-kind.ts';
import { columnName } from '../nodes/table-settings.ts';
import type { TargetNode } from '../nodes/target.ts';
import { nodeNamed } from './edit-nodes.ts';
import { portNames } from './edit-ports.ts';

export function outputPorts({ nodes }: Analysis, from: GroupRef): readonly Port[] {
  return nodes.get(from.node)?.outputs.find((group) => group.name === from.group)?.ports ?? [];
}

export function inputPorts({ nodes }: Analysis, node: string): readonly InputPort[] {
  return nodes.get(node)?.inputs[0]?.ports ?? [];
}

/** Why a wire from a group to a node makes no sense, if it does not. */
export function wiringProblem(analysis: Analysis, from: GroupRef, to: string): string | undefined {
  const { nodes } = analysis;
  const originOf = (ref: GroupRef | undefined): string | undefined =>
    ref && nodes.get(ref.node)?.outputs.find((group) => group.name === ref.group)?.origin;
  if (!nodes.get(to)?.inputs.length) return `${to} takes no input.`;
  if (upstreamOf(nodes, [from.node]).has(to)) return 'That wire would make a cycle.';
  if (outputPorts(analysis, from).length === 0) return `${from.node} has no ports yet.`;
  const origin = originOf(from);
  const rival = inputPorts(analysis, to).find(
    (port) => (originOf(port.from) ?? origin) !== origin,
  )?.from;
  if (!origin || !rival) return undefined;
  return `${to} already takes the rows of ${groupKey(rival)}, which do not pair up with those of ${groupKey(from)}.`;
}

/** Links the ports that a wire from a group to a node most likely means. Returns how many. */
export function connect(graph: Graph, from: GroupRef, to: string): number {
  const node = nodeNamed(graph, to);
  if (node.kind === 'target' && node.columns.length === 0)
    adoptPorts(node, outputPorts(analyse(graph), from));
  const analysis = analyse(graph);
  const inputs = inputPorts(analysis, to);
  const outputs = outputPorts(analysis, from);
  let pairs: [string, string][] = [];
  if ('inputs' in node) pairs = pairWithOpenInputs(node, outputs, inputs, from);
  if (node.kind === 'target') {
    const isGenerator = kindOf(nodeNamed(graph, from.node)).role === 'generator';
    pairs = isGenerator
      ? pairWithKey(node, outputs, inputs)
      : pairWithColumns(node, outputs, inputs, analysis, from);
  }
  for (const [output, input] of pairs) {
    graph.links.push({
      from: formatEnd({ ...from, port: output }),
      to: formatEnd({ node: to, group: MAIN_GROUP, port: input }),
    });
  }
  if (node.kind === 'lookup' && node.conditions.length === 0)
    proposeConditions(node, analyse(graph));
  return pairs.length;
}

/** A target that has no columns yet takes those of the first wire, and is to be created. */
function adoptPorts(node: TargetNode, outputs: readonly Port[]): void {
  node.columns = outputs.map(({ name, type }) => ({ name, type: formatType(type ?? STRING) }));
  node.createTable = true;
}

/** Every output that the node does not have yet goes to the free input of its name, or a new one. */
function pairWithOpenInputs(
  node: MappingNode & { inputs: InputSetting[] },
  outputs: readonly Port[],
  inputs: readonly InputPort[],
  from: GroupRef,
): [string, string][] {
  const linked = new Set(inputs.flatMap((port) => (port.from ? formatEnd(port.from) : [])));
  const free = new Map(
    inputs.filter((port) => !port.from).map(({ name }) => [foldName(name), name]),
  );
  const taken = portNames(node);
  return outputs
    .filter((output) => !linked.has(formatEnd({ ...from, port: output.name })))
    .map((output) => {
      const existing = free.get(foldName(output.name));
      if (existing !== undefined) return [output.name, existing];
      const name = freeName(output.name, taken);
      taken.push(name);
      node.inputs.push({ name });
      return [output.name, name];
    });
}

/** By name. The key of a target that is to be updated may also come from a lookup. */
function pairWithColumns(
  node: TargetNode,
  outputs: readonly Port[],
  inputs: readonly InputPort[],
  analysis: Analysis,
  from: GroupRef,
): [string, string][] {
  const flags = analysis.nodes.get(from.node)?.flags;
  const findsRows = flags?.has('update') || flags?.has('delete');
  const byName = new Map(outputs.map((port) => [foldName(port.name), port]));
  return inputs.flatMap((input, index) => {
    const looked =
      findsRows && node.columns[index]?.key
        ? byName.get(foldName(LOOKUP_PREFIX + input.name))
        : undefined;
    const output = byName.get(foldName(input.name)) ?? looked;
    if (input.from || !output || (output.type && !canConvert(output.type, present(input.type))))
      return [];
    return [[output.name, input.name]];
  });
}

function pairWithKey(
  node: TargetNode,
  [output]: readonly Port[],
  inputs: readonly InputPort[],
): [string, string][] {
  const free = inputs.filter((port) => !port.from && port.type && familyOf(port.type) === 'number');
  const keys = new Set(node.columns.filter((column) => column.key).map((column) => column.name));
  const input = free.find((port) => keys.has(port.name)) ?? free[0];
  return output && input ? [[output.name, input.name]] : [];
}

/** Matches on the table's key if the inputs have it, or else on the key of their source. */
function proposeConditions(node: LookupNode, analysis: Analysis): void {
  const namesakes = node.columns.flatMap((column) => {
    const input = node.inputs.find((port) => sameName(port.name, columnName(column)));
    return input ? [{ column, input: input.name }] : [];
  });
  const isSourceKey = (port: string): boolean => {
    const maker = makerOf(analysis, { node: node.name, group: MAIN_GROUP, port });
    const source = maker && analysis.nodes.get(maker.node)?.node;
    return (
      source?.kind === 'source' && source.columns.some((one) => one.key && one.name === maker?.port)
    );
  };
  const byTableKey = namesakes.filter(({ column }) => column.key);
  const chosen =
    byTableKey.length > 0 ? byTableKey : namesakes.filter(({ input }) => isSourceKey(input));
  node.conditions = chosen.map(({ column, input }) => ({
    column: column.name,
    operator: '=',
    input,
  }));
}
