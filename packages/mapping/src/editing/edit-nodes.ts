import { renameNodeIn, sameName } from '@rowloom/expression';
import { groupBy, present } from '@rowloom/values';
import type { Graph, Mapping, Position } from '../files/mapping.ts';
import { freeName } from '../files/names.ts';
import { settleFile } from '../formats/file-layout.ts';
import { formatEnd, type PortRef, parseEnd } from '../links.ts';
import { historyByColumns, withPortNames } from '../nodes/history.ts';
import {
  formulasOf,
  isTableNode,
  type KindName,
  kindOf,
  type MappingNode,
  NODE_KINDS,
  type NodeOf,
  shortLabelOf,
  type TableNode,
} from '../nodes/index.ts';
import { columnsOfTable, joinName } from '../nodes/joins.ts';
import { LOOKUP_PREFIX } from '../nodes/lookup.ts';
import { columnName, isSameTable, type TableColumn } from '../nodes/table-settings.ts';
import { columnsFromShape, findByName, type TableShape } from '../table-shape.ts';

// The functions in this folder change the mapping that they are given.

export function nodeNamed(graph: Graph, name: string): MappingNode {
  return present(
    graph.nodes.find((node) => node.name === name),
    `the node ${name}`,
  );
}

/** Adds a node with default settings, named after its kind and `subject`. */
export function addNode<Kind extends KindName>(
  mapping: Mapping,
  kind: Kind,
  position: Position,
  subject?: string,
): NodeOf<Kind> {
  const { prefix } = NODE_KINDS[kind];
  const wanted =
    subject === undefined ? shortLabelOf(kind).replaceAll(' ', '') : `${prefix}_${subject}`;
  const node = NODE_KINDS[kind].create(
    freeName(
      wanted,
      mapping.nodes.map((one) => one.name),
    ),
  );
  mapping.nodes.push(node);
  mapping.layout[node.name] = position;
  return node;
}

/** Rewrites both ends of every link. A link is removed if either end becomes undefined. */
export function rewriteEnds(graph: Graph, rewrite: (end: PortRef) => PortRef | undefined): void {
  graph.links = graph.links.flatMap((link) => {
    const [from, to] = [rewrite(parseEnd(link.from)), rewrite(parseEnd(link.to))];
    return from && to ? [{ from: formatEnd(from), to: formatEnd(to) }] : [];
  });
}

export function rewriteExpressions(
  nodes: readonly MappingNode[],
  rewrite: (text: string) => string,
): void {
  for (const { text, isSql, write } of nodes.flatMap(formulasOf)) if (!isSql) write(rewrite(text));
}

type Drawn = Graph & Pick<Mapping, 'layout'>;

/** @param names the new name of each node, which none has now */
export function renameNodes(mapping: Drawn, names: ReadonlyMap<string, string>): void {
  for (const [from, to] of names) {
    if (isTableNode(nodeNamed(mapping, from)))
      rewriteExpressions(mapping.nodes, (text) => renameNodeIn(text, from, to));
    nodeNamed(mapping, from).name = to;
    const position = mapping.layout[from];
    delete mapping.layout[from];
    if (position) mapping.layout[to] = position;
  }
  rewriteEnds(mapping, (end) => ({ ...end, node: names.get(end.node) ?? end.node }));
}

export function renameNode(mapping: Drawn, from: string, to: string): void {
  renameNodes(mapping, new Map([[from, to]]));
}

/** The history of a table is set on one of its targets, and must not go with that while others stay. */
function handOnHistory(graph: Graph, leaving: MappingNode | undefined): void {
  const history = leaving?.kind === 'target' && historyByColumns(leaving);
  if (!history) return;
  const heirs = graph.nodes
    .filter((node) => node.kind === 'target')
    .filter((node) => isSameTable(node, leaving));
  const [heir] = heirs;
  if (!heir || heirs.some((node) => node.history)) return;
  const ports = new Map(heir.columns.map((column) => [columnName(column), column.name]));
  heir.history = withPortNames(history, (column) => ports.get(column) ?? column);
}

export function removeNodes(mapping: Mapping, names: readonly string[]): void {
  for (const name of names) {
    const leaving = mapping.nodes.find((node) => node.name === name);
    mapping.nodes = mapping.nodes.filter((node) => node !== leaving);
    handOnHistory(mapping, leaving);
    delete mapping.layout[name];
  }
  const gone = new Set(names);
  rewriteEnds(mapping, (end) => (gone.has(end.node) ? undefined : end));
}

/** A node whose input or output groups the user names. */
export type GroupedNode = Extract<MappingNode, { groups: unknown }>;

export function renameGroup(graph: Graph, node: GroupedNode, from: string, to: string): void {
  for (const group of node.groups) if (group.name === from) group.name = to;
  if (node.kind === 'sql' && node.query === `SELECT * FROM ${from}`)
    node.query = `SELECT * FROM ${to}`;
  rewriteEnds(graph, (end) =>
    end.node === node.name && end.group === from ? { ...end, group: to } : end,
  );
}

export function removeGroup(graph: Graph, node: GroupedNode, name: string): void {
  const position = node.groups.findIndex((group) => group.name === name);
  if (position >= 0) node.groups.splice(position, 1);
  rewriteEnds(graph, (end) => (end.node === node.name && end.group === name ? undefined : end));
}

/**
 * Takes the columns of a node's table from its database. Columns that stay keep their port names, keys and links.
 * @param of the name of a join, to take those of its table instead
 */
export function adoptColumns(graph: Graph, node: TableNode, shape: TableShape, of?: string): void {
  const writable = { ...shape, columns: shape.columns.filter((column) => !column.generated) };
  const all: readonly TableColumn[] = node.columns;
  const ports = columnsOfTable(all, of);
  const before = groupBy(ports, (port) => findByName(shape.columns, columnName(port))?.name);
  const others = all.filter((column) => column.of !== of);
  const kept = shape.columns.flatMap((column) => before.get(column.name) ?? []);
  const inputs = node.kind === 'lookup' ? node.inputs : [];
  const taken = [...inputs, ...others, ...kept].map((port) => port.name);
  const clashes = (name: string): boolean => others.some((other) => sameName(other.name, name));
  const prefixOf = (name: string): string => {
    if (node.kind === 'lookup') return LOOKUP_PREFIX;
    return clashes(name) ? `${of ?? shape.name}_` : '';
  };
  const hasKey = of !== undefined || kept.some((column) => column.key);
  const own = columnsFromShape(
    kindOf(node).role === 'target' ? writable : shape,
    prefixOf,
    taken,
  ).flatMap((fresh) =>
    (before.get(columnName(fresh)) ?? [undefined]).map((old) => ({
      ...fresh,
      ...(old && keptOf(old, fresh, shape)),
      ...(of !== undefined && { of }),
      key: hasKey ? old?.key : fresh.key,
    })),
  );
  const tables = [undefined, ...(node.kind === 'source' ? (node.joins ?? []).map(joinName) : [])];
  const columns: TableColumn[] = [...others, ...own];
  node.columns = columns.sort((a, b) => tables.indexOf(a.of) - tables.indexOf(b.of));
  if (node.kind !== 'target') settleFile(node, shape.file);
  const gone = new Set(ports.map((port) => port.name));
  for (const { name } of node.columns) gone.delete(name);
  rewriteEnds(graph, (end) => (end.node === node.name && gone.has(end.port) ? undefined : end));
}

/** What a port keeps when its column is read again. A type that it has on purpose lasts as long as the column's. */
function keptOf(old: TableColumn, fresh: TableColumn, shape: TableShape): Partial<TableColumn> {
  const { name, column, type, stored } = old;
  const keepsType = stored === fresh.type || findByName(shape.columns, columnName(fresh))?.untyped;
  return {
    name,
    column,
    ...('default' in old && { default: old.default }),
    ...(keepsType && { type, stored }),
  };
}

/** Gives a lookup an argument and a condition for each column of its table's key. */
function matchOnKey(node: NodeOf<'lookup'>): void {
  for (const column of node.columns.filter(({ key }) => key)) {
    const taken = [...node.inputs, ...node.columns].map(({ name }) => name);
    const input = freeName(`in_${column.name.replace(LOOKUP_PREFIX, '')}`, taken);
    node.inputs.push({ name: input });
    node.conditions.push({ column: column.name, operator: '=', input });
  }
}

/** Makes a lookup one that expressions call, which has no links, or makes it connected again. */
export function setUnconnected(graph: Graph, node: NodeOf<'lookup'>, unconnected: boolean): void {
  if (unconnected && node.conditions.length === 0) matchOnKey(node);
  const isCompared = (name: string): boolean =>
    node.conditions.some(({ column }) => column === name);
  node.returns = unconnected
    ? (node.columns.find(({ name }) => !isCompared(name))?.name ?? '')
    : undefined;
  if (!unconnected) return;
  node.dynamic = undefined;
  if (node.onMultiple === 'all') node.onMultiple = 'error';
  node.inputs = node.inputs.filter(({ name }) =>
    node.conditions.some(({ input }) => input === name),
  );
  rewriteEnds(graph, (end) => (end.node === node.name ? undefined : end));
}
