import { sameName } from '@rowloom/expression';
import { analyse } from '../analysis/analyse.ts';
import type { Surroundings } from '../analysis/project-scope.ts';
import { type Analysis, findPort } from '../analysis/resolved.ts';
import type { Graph } from '../files/mapping.ts';
import { typeOf } from '../files/names.ts';
import { formatEnd, MAIN_GROUP, type PortRef, parseEnd } from '../links.ts';
import { fittingType } from '../nodes/fitting.ts';
import { inputsIn, isTableNode, type TableNode } from '../nodes/index.ts';
import { columnsOfTable, joinName } from '../nodes/joins.ts';
import type { InputSetting } from '../nodes/node-kind.ts';
import {
  columnName,
  isSameTable,
  type ReadSettings,
  type TableColumn,
} from '../nodes/table-settings.ts';
import type { TableShape } from '../table-shape.ts';
import { adoptColumns, nodeNamed } from './edit-nodes.ts';
import { removePorts } from './edit-ports.ts';

/** The codes of the problems that a refresh of the columns answers. */
export const DRIFT_CODES = ['unknown-column', 'type-changed', 'required-column', 'new-column'];

/** For each node by its name, its own table and then those that it joins. */
export type Shapes = ReadonlyMap<string, readonly TableShape[]>;

type Nodes = Analysis['nodes'];

export function isQuery(node: TableNode): boolean {
  return 'sql' in node && node.sql !== undefined;
}

/** What it takes, beside its address, to describe a node's table again. A file has no types, so the node's stay. */
export function questionOf(
  node: TableNode,
): Partial<Pick<ReadSettings, 'sql' | 'format' | 'columns'>> {
  if (node.kind === 'target') return {};
  const { sql, format, columns } = node;
  const isTyped = !format || format.kind === 'parquet';
  const kept = isTyped ? columns.filter(({ fileName }) => fileName) : columns;
  return { sql, format, columns: kept.length > 0 ? kept : undefined };
}

/** The node, and all that read or write its table. */
export function nodesOfTable(nodes: readonly TableNode[], node: TableNode): TableNode[] {
  return nodes.filter(
    (one) => one === node || (!isQuery(one) && !isQuery(node) && isSameTable(one, node)),
  );
}

/** Targets and the first source of a table list all its columns. Other nodes have those that they need. */
export function listsAllColumns(nodes: readonly TableNode[], node: TableNode): boolean {
  const alike = nodesOfTable(nodes, node);
  if (alike.some(({ kind }) => kind === 'target')) return node.kind === 'target';
  return alike.find(({ kind }) => kind === 'source') === node;
}

/**
 * Brings the columns of some nodes up to date with their tables. An input that fits a value to a
 * column, so that the two can be compared, follows the types of both.
 */
export function refreshColumns(graph: Graph, shapes: Shapes, around?: Surroundings): void {
  const before = fittedInputs(graph, around);
  const links = graph.links;
  const tables = graph.nodes.filter(isTableNode);
  for (const node of tables) {
    // The names that its query gives say nothing of its ports.
    if (node.kind === 'source' && node.byPosition && isQuery(node)) continue;
    const joins = node.kind === 'source' ? (node.joins ?? []).map(joinName) : [];
    for (const [at, shape] of (shapes.get(node.name) ?? []).entries())
      refreshNode(graph, node, shape, joins[at - 1], listsAllColumns(tables, node));
  }
  // With a type, an input that has lost its link would pass NULL on, and the mapping would still run.
  const linked = new Set(graph.links.map(({ to }) => to));
  for (const { to } of links.filter((link) => !linked.has(link.to))) {
    const input = inputAt(graph, parseEnd(to));
    if (input) input.type = undefined;
  }
  for (const [end, type] of fittedInputs(graph, around)) {
    const input = inputAt(graph, parseEnd(end));
    if (input && before.has(end) && input.type === before.get(end)) input.type = type;
  }
}

function refreshNode(
  graph: Graph,
  node: TableNode,
  shape: TableShape,
  of: string | undefined,
  takesNew: boolean,
): void {
  const known = columnsOfTable(node.columns, of).map(columnName);
  adoptColumns(graph, node, shape, of);
  const added = columnsOfTable(node.columns, of).filter(
    (column) => !known.some((name) => sameName(name, columnName(column))),
  );
  const names = added.map(({ name }) => name);
  if (!takesNew) removePorts(graph, node, names);
}

function inputAt(graph: Graph, { node, group, port }: PortRef): InputSetting | undefined {
  return inputsIn(nodeNamed(graph, node), group)?.find(({ name }) => name === port);
}

/** The inputs that a value passes on its way to an input, the nearest first. */
function wayTo(nodes: Nodes, end: PortRef): { ends: PortRef[]; first?: PortRef } {
  const from = findPort(nodes.get(end.node)?.inputs, end)?.from;
  const feeder = from && nodes.get(from.node);
  const port = from && findPort(feeder?.outputs, from)?.carries;
  if (!from || port === undefined) return { ends: [], first: from };
  const input = { node: from.node, group: feeder?.inputs[0]?.name ?? '', port };
  const earlier = wayTo(nodes, input);
  return { ends: [input, ...earlier.ends], first: earlier.first };
}

/** For each input that fits, or might have to fit, a value to a column: the type that this takes now. */
function fittedInputs(graph: Graph, around?: Surroundings): Map<string, string | undefined> {
  const { nodes } = analyse(graph, around);
  const fitted = new Map<string, string | undefined>();
  const fit = (end: PortRef, column: TableColumn, isFitter: (end: PortRef) => boolean): void => {
    const { ends, first } = wayTo(nodes, end);
    const given = first && findPort(nodes.get(first.node)?.outputs, first)?.type;
    if (!given) return;
    for (const one of [end, ...ends].filter((at) => isFitter(at) || inputAt(graph, at)?.type))
      fitted.set(formatEnd(one), fittingType(given, typeOf(column.type)));
  };
  for (const node of graph.nodes.filter(isTableNode)) {
    const looksUp = (end: PortRef): boolean => {
      const owner = nodes.get(end.node)?.node;
      return owner?.kind === 'lookup' && !owner.fitColumns && isSameTable(owner, node);
    };
    for (const [port, column] of comparedPorts(node))
      fit({ node: node.name, group: MAIN_GROUP, port }, column, looksUp);
  }
  return fitted;
}

/** The input ports of a node whose values go into a column, or must equal one. */
function comparedPorts(node: TableNode): (readonly [string, TableColumn])[] {
  if (node.kind === 'target') return node.columns.map((column) => [column.name, column]);
  if (node.kind !== 'lookup' || node.fitColumns) return [];
  return node.conditions.flatMap(({ column: name, operator, input }) => {
    const column = operator === '=' && node.columns.find((one) => one.name === name);
    return column ? [[input, column] as const] : [];
  });
}
