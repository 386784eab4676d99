import type { SourceNode } from '@rowloom/mapping';
import { sql } from '@rowloom/sql';
import { present } from '@rowloom/values';
import { firstError } from '../flow.ts';
import type { NodeCompiler } from '../node-context.ts';
import { isUniqueBy, readTable } from '../reading/read-table.ts';
import { keyText, repeatedKeys } from '../reading/repeated-keys.ts';

export const source: NodeCompiler<SourceNode> = {
  compile(node, context) {
    const keyColumns = node.uniqueKey ? node.columns.filter((column) => column.key) : [];
    const isUsed = (port: string): boolean =>
      context.isLinked(port) || keyColumns.some(({ name }) => name === port);
    const flow = readTable(node, context, { role: 'source', isUsed });
    if (keyColumns.length === 0 || isUniqueBy(context.shape, keyColumns)) return [flow];

    const { stream } = flow;
    const key = keyColumns.map(({ name }) => present(flow.ports.get(name)));
    const repeated = repeatedKeys(context.graph, stream.relation(), key);
    stream.extend((rows) => context.graph.join('left', rows, repeated.rows, repeated.matches(key)));
    const scope = context.scope(stream, keyColumns.map(({ name }) => name).join(', '));
    const twice = sql.when(
      sql.notNull(repeated.count),
      scope.error('is the key of more than one row', keyText(key)),
    );
    return [{ ...flow, error: context.errorColumn(stream, firstError([flow.error, twice])) }];
  },
};
