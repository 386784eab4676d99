import { type LookupNode, typeOf } from '@rowloom/mapping';
import { sql } from '@rowloom/sql';
import { present } from '@rowloom/values';
import { orDefault } from '../defaults.ts';
import { type Flow, firstError } from '../flow.ts';
import type { NodeCompiler, NodeContext } from '../node-context.ts';
import { throughCache } from '../reading/dynamic-cache.ts';
import { type Looked, LookupTable } from '../reading/lookup-table.ts';

function lookUp(node: LookupNode, input: Flow, context: NodeContext): Looked {
  const table = new LookupTable(node, context, input.ports, (port) => context.isLinked(port));
  const found = {
    columns: table.flow.ports,
    isMiss: sql.isNull(table.flow.stream.identity.ordinal),
  };
  if (node.onMultiple === 'all') return { ...table.pairedWith(input), ...found };
  const error = table.join(input.ports, (port) => context.scope(input.stream, port));
  return { ...input, ...found, error: firstError([input.error, error]) };
}

export const lookup: NodeCompiler<LookupNode> = {
  compile(node, context, inputs) {
    const input = present(inputs[0]);
    const { columns, isMiss, ...flow } = node.dynamic
      ? throughCache(node, node.dynamic, input, context)
      : lookUp(node, input, context);
    const errors = [flow.error];
    const ports = new Map([...input.ports, ...columns]);
    for (const { name, type } of node.columns) {
      const scope = context.scope(flow.stream, name);
      const { error, ...value } = orDefault(
        present(columns.get(name)),
        () => isMiss,
        { name, type: typeOf(type) },
        scope,
        context,
      );
      ports.set(name, value);
      if (context.isLinked(name)) errors.push(error);
    }
    return [
      { ...flow, ports, isMiss, error: context.errorColumn(flow.stream, firstError(errors)) },
    ];
  },
};
