import { notifications } from '@mantine/notifications';
import {
  adoptColumns,
  bindNode,
  columnName,
  connectionNamed,
  creatorOf,
  eachTableOf,
  type Graph,
  isTableNode,
  joinName,
  nodesOfTable,
  parametersAt,
  placed,
  plannedShape,
  questionOf,
  refreshColumns,
  type TableAddress,
  type TableNode,
  type TableShape,
} from '@rowloom/mapping';
import { countOf, present, RowloomError } from '@rowloom/values';
import { client, problemOf } from '../../api.ts';
import { useAnalysed, useEditor } from '../editor.ts';

const NAMED = 5;

/** Describes each table of a node, its own first: from the database, or from the target that creates it. */
export function useShapes(): (node: TableNode) => Promise<TableShape[]> {
  const editor = useEditor();
  const { analysis, project } = useAnalysed();
  const describe = (bound: TableNode, written: TableNode): Promise<TableShape> => {
    const { connection, schema, table } = bound;
    return client.catalogue.describe
      .query({ connection, schema, table, ...questionOf(bound) })
      .catch((error) => {
        const creator = creatorOf(editor.document.content.nodes, written);
        if (creator && ['unknown-table', 'database-missing'].includes(problemOf(error).code))
          return plannedShape(creator);
        throw error;
      });
  };
  return async (node) => {
    const parameters = parametersAt(node, analysis.parameters, project);
    const withValues = bindNode(
      node,
      parameters,
      (problem) => {
        if (problem.field !== 'filter' && problem.field !== 'updateOverride')
          throw RowloomError.from(problem);
      },
      (name) => connectionNamed(name, project)?.kind,
    );
    const { bound } = placed(node, withValues, project);
    const tables = isTableNode(bound) ? eachTableOf(bound) : [];
    return Promise.all(
      eachTableOf(node).map((written, at) => describe(present(tables[at]), written)),
    );
  };
}

function adoptAll(graph: Graph, node: TableNode, shapes: readonly TableShape[]): void {
  const names = [undefined, ...(node.kind === 'source' ? (node.joins ?? []).map(joinName) : [])];
  for (const [at, shape] of shapes.entries()) adoptColumns(graph, node, shape, names[at]);
}

/** Points a node at a table or its query, and takes its columns from there and from the tables that it joins. */
export function useReadColumns(node: TableNode): (address: TableAddress) => Promise<void> {
  const editor = useEditor();
  const shapesOf = useShapes();
  return async (address) => {
    const shapes = await shapesOf({ ...node, ...address });
    editor.editNode(node, (draft, mapping) =>
      adoptAll(mapping, Object.assign(draft, address), shapes),
    );
  };
}

/**
 * Brings all the nodes of a node's table up to date with it, in one edit.
 * @param takesAll the node gets every column, even if it had only those that it needs
 */
export function useRefreshTable(takesAll = false): (node: TableNode) => Promise<void> {
  const editor = useEditor();
  const { graph, project } = useAnalysed();
  const shapesOf = useShapes();
  return async (node) => {
    const nodes = nodesOfTable(graph.nodes.filter(isTableNode), node);
    const shapes = await Promise.all(
      nodes.map(async (one) => [one.name, await shapesOf(one)] as const),
    );
    const [before, byNode] = [editor.document.content, new Map(shapes)];
    editor.editNode(node, (draft, mapping) => {
      refreshColumns(mapping, byNode, project);
      if (takesAll) adoptAll(mapping, draft, present(byNode.get(node.name)));
    });
    notifications.show({ message: summaryOf(node.name, before, editor.document.content) });
  };
}

function summaryOf(name: string, before: Graph, after: Graph): string {
  const [old = [], now = []] = [before, after].map(({ nodes }) =>
    nodes
      .filter(isTableNode)
      .flatMap((one) => (one.name === name ? one.columns : []))
      .map(columnName),
  );
  const listed = (verb: string, all: readonly string[], known: readonly string[]): string[] => {
    const names = all.filter((one) => !known.includes(one));
    const more = names.length > NAMED ? ` and ${names.length - NAMED} more` : '';
    return names.length > 0 ? [`${verb} ${names.slice(0, NAMED).join(', ')}${more}.`] : [];
  };
  const lost = before.links.length - after.links.length;
  const parts = [
    ...listed('Added', now, old),
    ...listed('Removed', old, now),
    ...(lost > 0 ? [`Lost ${countOf(lost, 'link')}.`] : []),
  ];
  return parts.join(' ') || `The columns of ${name} are up to date.`;
}
