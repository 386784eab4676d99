import {
  analyse,
  columnName,
  creatorOf,
  eachTableOf,
  isTableNode,
  type Mapping,
  questionOf,
  refreshColumns,
  type TableNode,
  type TableShape,
} from '@rowloom/mapping';
import { codeOf, messageOf, RowloomError } from '@rowloom/values';
import type { Workspace } from './workspace.ts';

/** A column of a node before and after a refresh. A type is absent where the node did not have the column. */
export interface ColumnChange {
  readonly node: string;
  readonly column: string;
  readonly before?: string;
  readonly after?: string;
}

/** Takes the columns of every source, lookup and target from their databases, and saves what has changed. */
export async function refreshGraph(workspace: Workspace, name: string): Promise<ColumnChange[]> {
  const { project } = workspace;
  const isMapplet =
    !project.list('mapping').includes(name) && project.list('mapplet').includes(name);
  const kind = isMapplet ? 'mapplet' : 'mapping';
  const { content, revision } = project.read(kind, name);
  const scope = { ...workspace.scope(), isMapplet };
  const shapes = new Map<string, TableShape[]>();
  const asked = new Map<string, Promise<TableShape>>();
  const describe = (node: TableNode): Promise<TableShape> => {
    const { connection, schema, table } = node;
    const address = { connection, schema, table, ...questionOf(node) };
    const answer = asked.get(JSON.stringify(address)) ?? workspace.describeTable(address);
    asked.set(JSON.stringify(address), answer);
    return answer;
  };
  for (const { node, bound, connection } of analyse(content, scope).nodes.values()) {
    if (!isTableNode(node) || !isTableNode(bound)) continue;
    if (node.kind === 'target' && connection?.kind === 'file') continue;
    const found = await Promise.all(eachTableOf(bound).map(describe)).catch((error) => {
      const isMissing = codeOf(error) === 'unknown-table' || codeOf(error) === 'database-missing';
      if (isMissing && creatorOf(content.nodes, node)) return [];
      throw new RowloomError(codeOf(error) ?? 'unexpected', messageOf(error), { node: node.name });
    });
    shapes.set(node.name, found);
  }
  const before = typesIn(content);
  refreshColumns(content, shapes, scope);
  project.save(kind, name, content, { revision });
  return differences(before, typesIn(content));
}

type Types = Map<string, { node: string; column: string; type: string }>;

function typesIn({ nodes }: Mapping): Types {
  return new Map(
    nodes
      .filter(isTableNode)
      .flatMap(({ name: node, columns }) =>
        columns.map((one) => [
          `${node}.${one.name}`,
          { node, column: columnName(one), type: one.stored ?? one.type },
        ]),
      ),
  );
}

function differences(before: Types, after: Types): ColumnChange[] {
  return [...new Map([...before, ...after])]
    .map(([id, { node, column }]) => ({
      node,
      column,
      before: before.get(id)?.type,
      after: after.get(id)?.type,
    }))
    .filter((change) => change.before !== change.after);
}
