import { groupBy } from '@rowloom/values';
import type { Analysis, ResolvedNode } from '../analysis/resolved.ts';
import { groupKey, type PortRef } from '../links.ts';
import { DEFAULT_GROUP } from '../nodes/router.ts';
import { type Flow, NodeFlows, ownPort, type Point, pointKey, rowsOf } from './node-flows.ts';
import { addSettingFlows } from './setting-flows.ts';

function addLinkFlows({ node, inputs }: ResolvedNode, at: NodeFlows): void {
  const feeders = new Map<string, Point>();
  for (const { name: group, ports } of inputs)
    for (const { name: port, from } of ports) {
      if (!from) continue;
      const point: Point = { side: 'in', node: node.name, group, port };
      at.feed([{ ...from, side: 'out' }], [point]);
      feeders.set(groupKey(from), rowsOf(from.node, from.group));
      if (node.kind === 'target') at.decide(at.rows, [point]);
    }
  at.decide([...feeders.values()]);
}

function addExpressionFlows({ node, expressions }: ResolvedNode, at: NodeFlows): void {
  const { name } = node;
  const filtered =
    node.kind === 'lookup' ? node.columns.map((one) => ownPort(name, one.name)) : at.rows;
  for (const [field, typed] of expressions) {
    const [list, port = ''] = field.split('.');
    if (list === 'outputs' || list === 'variables') at.read(typed, [ownPort(name, port)], false);
    else if (list === 'groups')
      at.read(typed, [rowsOf(name, port), rowsOf(name, DEFAULT_GROUP)], true);
    else if (list !== 'defaults') at.read(typed, filtered, true);
  }
}

function addCarriedFlows({ node, outputs }: ResolvedNode, at: NodeFlows): void {
  for (const { name: group, ports } of outputs)
    for (const { name: port, carries } of ports) {
      const inputs = carries === undefined ? [] : at.named(carries);
      const own = inputs.filter((one) => node.kind !== 'mapplet' || one.group === group);
      at.feed(own, [{ side: 'out', node: node.name, group, port }]);
    }
}

/** Every step by which one port bears on another. Mapplets are followed if the analysis has their nodes. */
export function flowsOf({ nodes }: Pick<Analysis, 'nodes'>): Flow[] {
  return [...nodes.values()].flatMap((resolved) => {
    const at = new NodeFlows(resolved);
    addLinkFlows(resolved, at);
    addExpressionFlows(resolved, at);
    addCarriedFlows(resolved, at);
    addSettingFlows(resolved.node, at);
    return at.flows;
  });
}

/** Gives a function that lists an input and all the ports that its value is made of, each with whether it starts there. */
export function valueSourcesIn(
  analysis: Pick<Analysis, 'nodes'>,
): (input: PortRef) => (Point & { readonly isStart: boolean })[] {
  const values = flowsOf(analysis).filter(({ decides }) => !decides);
  const into = groupBy(values, ({ to }) => pointKey(to));
  return (input) => {
    const own: Point = { ...input, side: 'in' };
    const found = new Map([[pointKey(own), own]]);
    for (const key of found.keys())
      for (const { from } of into.get(key) ?? []) found.set(pointKey(from), from);
    return [...found].map(([key, point]) => ({ ...point, isStart: !into.has(key) }));
  };
}
