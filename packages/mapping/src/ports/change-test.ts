import { sameName } from '@rowloom/expression';
import { present } from '@rowloom/values';
import { type Analysis, findPort } from '../analysis/resolved.ts';
import { nodeNamed } from '../editing/edit-nodes.ts';
import type { Graph } from '../files/mapping.ts';
import { MAIN_GROUP, type PortRef } from '../links.ts';
import { type ExpressionNode, outputField } from '../nodes/expression.ts';
import type { MappingNode } from '../nodes/index.ts';
import type { LookupNode } from '../nodes/lookup.ts';
import { isSameTable } from '../nodes/table-settings.ts';
import type { TargetNode } from '../nodes/target.ts';
import { anyOf, differenceListIn } from './difference-list.ts';

/** The test of a dimension that has had no column to compare. */
export const NEVER = 'FALSE';
export const NEW_ROWS = 'NEW';

interface Flag {
  readonly node: ExpressionNode;
  readonly output: ExpressionNode['outputs'][number];
}

/** The flag by which a Router tells the rows that differ from those that a lookup found in the target. */
export interface ChangeTest extends Flag {
  readonly lookup: LookupNode;
  /** The nodes after the lookup, up to that of the flag. */
  readonly way: readonly string[];
  /** Gives the flag's expression with more comparisons. */
  extended(comparisons: readonly string[]): string;
}

export function portAt(node: string, port: string): PortRef {
  return { node, group: MAIN_GROUP, port };
}

/** The outputs by which a value came to an input unchanged, nearest first. */
export function trailOf(analysis: Analysis, input: PortRef): PortRef[] {
  const from = findPort(analysis.nodes.get(input.node)?.inputs, input)?.from;
  if (!from) return [];
  const port = findPort(analysis.nodes.get(from.node)?.outputs, from)?.carries;
  return port === undefined ? [from] : [from, ...trailOf(analysis, portAt(from.node, port))];
}

export function flagOf(
  graph: Graph,
  analysis: Analysis,
  router: string,
  test = '',
): Flag | undefined {
  const maker = trailOf(analysis, portAt(router, test.trim())).at(-1);
  const node = maker && nodeNamed(graph, maker.node);
  if (node?.kind !== 'expression') return undefined;
  const output = node.outputs.find(({ name }) => name === maker?.port);
  return output && { node, output };
}

/** Undefined unless an input is a column that a lookup reads from the target's table. */
function lookupBehind(
  graph: Graph,
  analysis: Analysis,
  input: PortRef,
  target: TargetNode,
): Pick<ChangeTest, 'lookup' | 'way'> | undefined {
  const [first, ...way] = [input, ...trailOf(analysis, input)].map(({ node }) => node).reverse();
  const lookup = nodeNamed(graph, present(first));
  return looksUp(lookup, target) && !lookup.dynamic ? { lookup, way } : undefined;
}

/** A query cannot be given one more column. */
export function looksUp(node: MappingNode, target: TargetNode): node is LookupNode {
  return node.kind === 'lookup' && node.sql === undefined && isSameTable(node, target);
}

/** @param exit the output of a node on the way to the target, which may be a Router's */
export function changeTestAt(
  graph: Graph,
  analysis: Analysis,
  exit: PortRef,
  target: TargetNode,
): ChangeTest | undefined {
  const router = nodeNamed(graph, exit.node);
  if (router.kind !== 'router') return undefined;
  const [flag, isNew] = [exit.group, NEW_ROWS].map((group) => {
    const { condition } = router.groups.find(({ name }) => name === group) ?? {};
    return flagOf(graph, analysis, router.name, condition);
  });
  if (!flag || flag.output === isNew?.output) return undefined;
  const behind = (port: string): ReturnType<typeof lookupBehind> => {
    const input = flag.node.inputs.find(({ name }) => sameName(name, port));
    return input && lookupBehind(graph, analysis, portAt(flag.node.name, input.name), target);
  };
  const text = flag.output.expression;
  if (text === NEVER && isNew?.node === flag.node) {
    const found = flag.node.inputs.map(({ name }) => behind(name)).find(Boolean);
    const extended = (more: readonly string[]): string =>
      `NOT (${isNew.output.expression}) AND (\n  ${anyOf(more)}\n)`;
    return found && { ...flag, ...found, extended };
  }
  const isValid = analysis.nodes
    .get(flag.node.name)
    ?.expressions.has(outputField(flag.output.name));
  const list = isValid ? differenceListIn(text) : undefined;
  const found = list?.stored.map(behind).find(Boolean);
  return list && found && { ...flag, ...found, extended: list.extended };
}
