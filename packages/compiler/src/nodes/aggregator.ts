import { aggregatesIn, FUNCTIONS, type Typed, type TypedAggregate } from '@rowloom/expression';
import { type AggregatorNode, innerAggregates, outputField } from '@rowloom/mapping';
import { sql } from '@rowloom/sql';
import { BIGINT, present } from '@rowloom/values';
import { AGGREGATES } from '../combining/aggregates.ts';
import { Measures } from '../combining/groups.ts';
import { errorOf, type Flow, firstError, type Value } from '../flow.ts';
import { truthOf } from '../lowering/convert.ts';
import type { NodeCompiler, NodeContext } from '../node-context.ts';
import { numbered } from '../ordinals.ts';
import { newStream } from '../origins.ts';
import { computeOutputs, withVariables } from './expression.ts';

/** A call of an aggregate, and the output that it is in. */
interface Call {
  readonly call: TypedAggregate;
  readonly port: string;
  /** A row on which it fails is bad. Otherwise the row only does not count for it. */
  readonly matters: boolean;
}

interface Grouped extends Flow {
  /** The values of the aggregates that made these rows. */
  readonly known: Map<Typed, Value>;
}

/** What a row brings to an aggregate. An error in the value counts only where the condition holds. */
function operandOf({ call, port }: Call, flow: Grouped, context: NodeContext): Value {
  const scope = context.scope(flow.stream, port, flow.error);
  const lower = (part: Typed): Value => context.lower(part, flow.ports, scope, flow.known);
  const given = scope.bind(lower(present(call.args[0])));
  const value = scope.settle(AGGREGATES[call.name].operand?.(given, scope, call) ?? given);
  const condition = call.args[FUNCTIONS[call.name].parameters.length - 1];
  const tests = condition ? [scope.settle(truthOf(lower(condition)))] : [];
  const holds = tests.map(({ scalar }) => scalar);
  const error = firstError([errorOf(tests), value.error && sql.when(sql.and(holds), value.error)]);
  const counts = [...holds, ...(error ? [sql.isNull(scope.nameError(error))] : [])];
  const scalar = counts.length > 0 ? sql.when(sql.and(counts), value.scalar) : value.scalar;
  return scope.settle({ scalar, type: value.type, error });
}

/** One row for each group. A port that is no key has its value in the last row. */
function collapse(
  flow: Grouped,
  { groupBy, keepOrder }: Pick<AggregatorNode, 'groupBy' | 'keepOrder'>,
  calls: readonly Call[],
  context: NodeContext,
): Grouped {
  const { graph, draft } = context;
  const operands = calls.map((call) => operandOf(call, flow, context));
  const error = firstError([flow.error, errorOf(operands.filter((_, at) => calls[at]?.matters))]);
  const { stream } = context.goodRows({ ...flow, error });
  const measures = new Measures(graph, stream);
  const results = calls.map(({ call }, at) =>
    AGGREGATES[call.name].result(present(operands[at]), measures, call),
  );
  const ports = new Map(
    [...flow.ports].map(([name, value]) => [
      name,
      groupBy.includes(name) ? value : measures.of('inLastRow', value),
    ]),
  );
  const key = groupBy.map((name) => present(flow.ports.get(name)));
  const first = keepOrder && measures.add(BIGINT, sql.call('min', measures.ordinal));
  const groups = measures.grouped(stream, key);
  const named = new Map(
    groupBy.map((name, at) => [name, { ...present(key[at]), ...groups.key[at] }]),
  );
  const ordered = numbered(
    graph,
    groups.rows,
    first ? [{ value: first }] : groups.key.map(({ scalar }) => ({ value: scalar })),
  );
  const pairs = graph.join('inner', stream.relation(), ordered.rows, groups.matches(key));
  const own = newStream(draft, {
    ...ordered,
    key: named,
    parents: [{ ...stream.identity, pairs }],
  });
  const known = calls.map(({ call, port }, at): [Typed, Value] => {
    const scope = context.scope(own, port);
    return [call, scope.settle(present(results[at])(scope))];
  });
  return { stream: own, ports: new Map([...ports, ...named]), known: new Map(known) };
}

export const aggregator: NodeCompiler<AggregatorNode> = {
  compile(node, context, inputs) {
    const isLinked = [...node.inputs, ...node.outputs].some(({ name }) => context.isLinked(name));
    const callsIn = (find: (expressions: Typed[]) => TypedAggregate[]): Call[] =>
      node.outputs.flatMap(({ name: port }) =>
        find([present(context.resolved.expressions.get(outputField(port)))]).map((call) => ({
          call,
          port,
          matters: !isLinked || context.isLinked(port),
        })),
      );
    const [outer, inner] = [callsIn(aggregatesIn), callsIn(innerAggregates)];
    const rows = { ...withVariables(present(inputs[0]), context), known: new Map() };
    const groups =
      inner.length > 0
        ? collapse(collapse(rows, node, inner, context), { groupBy: [] }, outer, context)
        : collapse(rows, node, outer, context);
    const { ports, ...flow } = computeOutputs(node, groups, context, groups.known);
    // A preview shows the keys and the totals before the values of the last row.
    const leading = [...node.groupBy, ...node.outputs.map(({ name }) => name)];
    return [
      {
        ...flow,
        ports: new Map([
          ...leading.map((name) => [name, present(ports.get(name))] as const),
          ...ports,
        ]),
      },
    ];
  },
};
