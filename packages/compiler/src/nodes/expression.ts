import { type ExpressionNode, outputField, typeOf } from '@rowloom/mapping';
import { INTEGER, present } from '@rowloom/values';
import { errorOf, firstError } from '../flow.ts';
import { convert } from '../lowering/convert.ts';
import type { NodeCompiler } from '../node-context.ts';

export const expression: NodeCompiler<ExpressionNode> = {
  compile(node, context, inputs) {
    const input = present(inputs[0]);
    const ports = new Map(input.ports);
    const computed = node.outputs.map(({ name, type }) => {
      const field = outputField(name);
      const scope = context.scope(input.stream, name);
      let value = context.expression(field, input, name);
      if (type !== undefined) value = convert(value, typeOf(type), scope);
      else if (
        value.type.kind === 'boolean' &&
        context.resolved.expressions.get(field)?.kind !== 'port'
      ) {
        value = convert(value, INTEGER, scope);
      }
      const bound = scope.bind(value);
      ports.set(name, { ...bound, error: undefined });
      return { ...bound, name };
    });

    // As in PowerCenter, an output that is linked to nothing cannot fail a row.
    const linked = computed.filter(({ name }) => context.isLinked(name));
    const isLinked = [...ports.keys()].some((name) => context.isLinked(name));
    const error = context.errorColumn(input.stream, firstError([input.error, errorOf(linked)]));
    const unlinkedError = isLinked ? undefined : firstError([input.error, errorOf(computed)]);
    return [{ ...input, ports, error, unlinkedError }];
  },
};
