import { aggregatesIn, type Typed, type TypedAggregate } from '@rowloom/expression';
import { z } from 'zod';
import { computedFormulas, computedSettings, outputField, resolveComputed } from './expression.ts';
import { checkKeyPorts, refuseFlags, renamedIn } from './named-ports.ts';
import {
  declaredInputs,
  type NodeKind,
  type NodeScope,
  nodeHeader,
  portList,
} from './node-kind.ts';
import { acceptAllPorts } from './wire.ts';

/** Over the rows that have changed, these still give what they would give over all. */
const PICKING: readonly TypedAggregate['name'][] = ['LAST', 'ANY'];

export const aggregatorSchema = z.strictObject({
  kind: z.literal('aggregator'),
  ...nodeHeader,
  /** Input ports. Without any, all rows are one group. */
  groupBy: portList(z.string()),
  /** Groups come in the order of their first rows, and not in that of their keys. */
  keepOrder: z.boolean().optional(),
  ...computedSettings,
});

export type AggregatorNode = z.infer<typeof aggregatorSchema>;

export const aggregator: NodeKind<AggregatorNode> = {
  label: 'Aggregator',
  summary: 'Gives one row for each group, with totals',
  prefix: 'agg',
  role: 'active',
  seesAllRows: true,
  create: (name) => ({ kind: 'aggregator', name, groupBy: [], inputs: [], outputs: [] }),
  inputGroups: declaredInputs,
  accept: acceptAllPorts,
  resolve(node, scope) {
    checkKeyPorts(node.groupBy, 'groupBy', scope);
    refuseFlags(scope);
    const resolution = resolveComputed(node, scope, { aggregates: true });
    checkAggregates(node, scope);
    return resolution;
  },
  formulas: computedFormulas,
  portsUsed: ({ groupBy }) => groupBy,
  renamePort(node, from, to) {
    node.groupBy = renamedIn(node.groupBy, from, to);
  },
};

/** The aggregates directly within those of some expressions. */
export function innerAggregates(expressions: readonly Typed[]): TypedAggregate[] {
  return aggregatesIn(aggregatesIn(expressions).flatMap(({ args }) => args));
}

function checkAggregates({ outputs }: AggregatorNode, scope: NodeScope): void {
  const calls = outputs.flatMap(({ name: port }) => {
    const typed = scope.expressions.get(outputField(port));
    return aggregatesIn(typed ? [typed] : []).map((call) => ({
      call,
      place: { port, field: outputField(port), span: call.span },
      isNested: aggregatesIn(call.args).length > 0,
    }));
  });
  const increment = scope.streams[0]?.increment;
  for (const { call, place, isNested } of calls) {
    if (innerAggregates(call.args).length > 0) {
      scope.error('too-deep', 'An aggregate may hold another, but no third.', place);
    } else if (!isNested && calls.some((other) => other.isNested)) {
      const message =
        'An aggregate of aggregates gives one row in all, so this one needs an Aggregator of its own.';
      scope.error('mixed-aggregates', message, place);
    } else if (increment && !PICKING.includes(call.name)) {
      const message = `${increment} reads only its latest rows, so this ${call.name} would leave the others out. Load them into a table, and aggregate that.`;
      scope.error('incomplete-rows', message, place);
    }
  }
}
