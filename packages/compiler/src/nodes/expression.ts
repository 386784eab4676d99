import type { Typed } from '@rowloom/expression';
import {
  type ComputedSettings,
  type ExpressionNode,
  MAIN_GROUP,
  outputField,
  outputPorts,
} from '@rowloom/mapping';
import { present } from '@rowloom/values';
import { withErrorDefault } from '../defaults.ts';
import { errorOf, type Flow, firstError, type Value } from '../flow.ts';
import { assign } from '../lowering/assign.ts';
import type { NodeCompiler, NodeContext } from '../node-context.ts';
import { computeVariables } from '../variables/compute.ts';

/** The arriving rows with the node's variables among their ports. */
export function withVariables(input: Flow, context: NodeContext): Flow {
  const variables = computeVariables(input, context);
  return {
    ...input,
    ports: new Map([...input.ports, ...variables.ports]),
    error: firstError([input.error, variables.error]),
  };
}

/**
 * The inputs and the outputs of a node, from a flow that has all that the outputs read.
 * @param known parts of the expressions that are computed already
 */
export function computeOutputs(
  node: ComputedSettings,
  flow: Flow,
  context: NodeContext,
  known: ReadonlyMap<Typed, Value> = new Map(),
): Flow {
  const { stream } = flow;
  const ports = new Map(node.inputs.map(({ name }) => [name, present(flow.ports.get(name))]));
  const resolved = outputPorts(context.draft.analysis, { node: context.name, group: MAIN_GROUP });
  const computed = node.outputs.map(({ name, type: declared }, index) => {
    const type = present(resolved[node.inputs.length + index]?.type);
    const scope = context.scope(stream, name);
    const typed = present(context.resolved.expressions.get(outputField(name)));
    const given = context.lower(
      typed,
      flow.ports,
      context.scope(stream, name, flow.error),
      new Map(known),
    );
    const isOfType = declared === undefined && given.type.kind === type.kind;
    const assigned = isOfType ? given : assign(given, type, scope);
    const value = context.counted(
      context.isLinked(name) ? assigned : { ...assigned, isCut: undefined },
      name,
      stream,
    );
    const bound = scope.bind(withErrorDefault(value, { name, type }, scope, context));
    ports.set(name, { ...bound, error: undefined });
    return { ...bound, name };
  });

  // As in PowerCenter, an output that is linked to nothing cannot fail a row.
  const linked = computed.filter(({ name }) => context.isLinked(name));
  const isLinked = [...ports.keys()].some((name) => context.isLinked(name));
  const error = context.errorColumn(stream, firstError([flow.error, errorOf(linked)]));
  const unlinkedError = isLinked ? undefined : firstError([flow.error, errorOf(computed)]);
  return { stream, flag: flow.flag, ports, error, unlinkedError };
}

export const expression: NodeCompiler<ExpressionNode> = {
  compile(node, context, inputs) {
    const input = present(inputs[0]);
    return [computeOutputs(node, withVariables(input, context), context)];
  },
};
