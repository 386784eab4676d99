import { type SourceNode, typeOf } from '@rowloom/mapping';
import { sql } from '@rowloom/sql';
import { present } from '@rowloom/values';
import { type Flow, firstError } from '../flow.ts';
import { assign } from '../lowering/assign.ts';
import type { NodeCompiler, NodeContext } from '../node-context.ts';
import { duplicateKeys } from '../reading/duplicate-keys.ts';
import { isUniqueBy, readTable } from '../reading/read-table.ts';

function aborting(flow: Flow, context: NodeContext): Flow {
  const { stream } = flow;
  const error = context.errorColumn(stream, flow.error);
  if (!error) return flow;
  const fatal = context.scope(stream).errorAt({ aborts: true, wraps: true }, error);
  return { ...flow, error: context.errorColumn(stream, sql.when(sql.notNull(error), fatal)) };
}

function withTextCut({ columns }: SourceNode, flow: Flow, context: NodeContext): Flow {
  const { stream } = flow;
  const ports = new Map(flow.ports);
  for (const { name, type } of columns.filter(
    (one) => typeOf(one.type).kind === 'string' && context.isLinked(one.name),
  )) {
    const scope = context.scope(stream, name);
    ports.set(
      name,
      scope.bind(
        context.counted(assign(present(ports.get(name)), typeOf(type), scope), name, stream),
      ),
    );
  }
  return { ...flow, ports };
}

export const source: NodeCompiler<SourceNode> = {
  compile(node, context) {
    const keyColumns = node.uniqueKey ? node.columns.filter((column) => column.key) : [];
    const names = keyColumns.map(({ name }) => name);
    const isUsed = (port: string): boolean => context.isLinked(port) || names.includes(port);
    const { errorsIn, ...read } = readTable(node, context, { role: 'source', isUsed });
    const fitted = context.draft.conversions ? withTextCut(node, read, context) : read;
    const flow = node.strict ? aborting(fitted, context) : fitted;
    if (keyColumns.length === 0 || isUniqueBy(context.shape, keyColumns)) return [flow];

    const { graph } = context;
    const { stream } = flow;
    const key = names.map((name) => present(flow.ports.get(name)));
    // A key that cannot be read has no value, and so is like no other.
    const unreadable = errorsIn(names);
    const isRead = unreadable ? [sql.isNull(unreadable)] : [];
    const all = stream.relation();
    const duplicates = duplicateKeys(
      graph,
      unreadable ? graph.filter(all, sql.and(isRead)) : all,
      key,
    );
    stream.extend((rows) => graph.join('left', rows, duplicates.rows, duplicates.matches(key)));
    // No error limit lets these pass: whichever row were skipped, chance would pick the one to load.
    const twice = sql.when(
      sql.and([sql.notNull(duplicates.count), ...isRead]),
      context.scope(stream, names.join(', ')).errorAt({ aborts: true }, duplicates.message),
    );
    return [{ ...flow, error: context.errorColumn(stream, firstError([twice, flow.error])) }];
  },
};
