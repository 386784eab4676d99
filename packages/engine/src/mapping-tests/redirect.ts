import { join } from 'node:path';
import { sameName } from '@rowloom/expression';
import {
  type Analysis,
  type ConnectionSettings,
  columnName,
  databaseOf,
  eachTableOf,
  expandMapplets,
  identityOf,
  isTableNode,
  joinName,
  type Load,
  type LookupNode,
  type MappingNode,
  NO_ROWS,
  type ProjectScope,
  readsQuery,
  type SourceNode,
  type TableNode,
  type TargetNode,
  type TestTable,
  tableLabel,
  testColumnName,
  untestableIn,
  withVariant,
} from '@rowloom/mapping';
import { quoteName } from '@rowloom/sql';
import { present } from '@rowloom/values';
import type { StandIn } from './stand-in.ts';

/** A table keeps its name, which expressions and overrides may mention, unless another schema has that too. */
export function standInsOf(tables: readonly TestTable[]): StandIn[] {
  return tables.map((table) => {
    const [node] = table.nodes;
    const isShared = tables.some(
      (other) =>
        other !== table &&
        other.database === table.database &&
        other.kind !== 'query' &&
        sameName(other.nodes[0].table, node.table),
    );
    const own = isShared ? tableLabel(node) : node.table;
    const name = table.kind === 'query' ? `query of ${node.name}` : own;
    return { table, connection: node.connection, name };
  });
}

/** Every connection of a mapping, pointed at a file in a folder. Those of one database share one. */
export function standInConnections(
  analysis: Analysis,
  folder: string,
): Record<string, ConnectionSettings> {
  const databases: string[] = [];
  const entries = [...analysis.nodes.values()].flatMap(({ bound, connection }) => {
    if (!isTableNode(bound)) return [];
    const database = databaseOf(analysis, bound);
    if (!databases.includes(database)) databases.push(database);
    const path = join(folder, `stand-in ${databases.indexOf(database) + 1}.db`);
    return [[bound.connection, { kind: 'sqlite', path, timeZone: connection?.timeZone }] as const];
  });
  return Object.fromEntries(entries);
}

/** A file is written as a table, so that its values can be compared. */
export function standInScope(project: ProjectScope): ProjectScope {
  const connections = project.connections?.map((one) =>
    one.kind === 'file' ? { ...one, kind: 'sqlite' as const } : one,
  );
  return { ...project, connections };
}

function readingResult<Node extends SourceNode | LookupNode>(node: Node, result: string): Node {
  const sql = `SELECT * FROM ${quoteName(result)}`;
  const columns = node.columns.map((column) => ({
    ...column,
    column: testColumnName(node, column),
    of: undefined,
  }));
  return { ...node, sql, columns, joins: undefined };
}

/** The conditions of a load are in the language of the filter, and so go with it. */
function withoutNativeFilter(node: SourceNode | LookupNode, bound: TableNode): TableNode {
  if (!node.nativeFilter) return node;
  const isBlind = bound.kind === 'lookup' && bound.filter === NO_ROWS;
  const plain = { nativeFilter: false, filter: isBlind ? NO_ROWS : undefined };
  if (node.kind === 'lookup' || !node.load) return { ...node, ...plain };
  const type = node.load.type === 'conditional' ? 'full' : node.load.type;
  return { ...node, ...plain, load: { ...node.load, type, incrementalCondition: undefined } };
}

/** The rows that are flagged to update still arrive, and change nothing. */
function withIdleOverride(node: TargetNode): TargetNode {
  const column = quoteName(columnName(present(node.columns[0])));
  const updateOverride = `UPDATE ${quoteName(node.table)} SET ${column} = ${column} WHERE ${NO_ROWS}`;
  return { ...node, updateOverride };
}

function withoutScripts(node: MappingNode): MappingNode {
  const hasScripts = node.kind === 'source' || node.kind === 'target';
  return hasScripts ? { ...node, preSql: undefined, postSql: undefined } : node;
}

/** A file has no key, and no history. */
function asFile(node: TargetNode): TargetNode {
  const columns = node.columns.map((column) => ({ ...column, key: undefined }));
  return { ...node, columns, history: undefined };
}

/** @param tables what each of its joined tables is called now */
function withJoinsTo(node: SourceNode, tables: readonly string[]): SourceNode {
  const joins = node.joins?.map((one, at) => {
    const table = present(tables[at]);
    const name = table === one.table ? one.name : joinName(one);
    return { ...one, schema: undefined, table, name };
  });
  return { ...node, joins };
}

function redirectedNode(
  written: TableNode,
  bound: TableNode,
  standInOf: (node: TableNode) => StandIn | undefined,
): TableNode {
  const nameOf = (one: TableNode): string => standInOf(one)?.name ?? one.table;
  if (written.kind !== 'target' && readsQuery(bound))
    return withoutNativeFilter(readingResult(written, nameOf(bound)), bound);
  const [own, ...joined] = eachTableOf(bound);
  const node = { ...written, schema: undefined, table: nameOf(own) };
  if (node.kind === 'source') return withJoinsTo(node, joined.map(nameOf));
  return node.kind === 'target' && standInOf(own)?.table.kind === 'file' ? asFile(node) : node;
}

/** The load as it is, but for where its rows come from and go to, and for what the test skips. */
export function redirected(
  load: Load,
  analysis: Analysis,
  project: ProjectScope,
  standIns: readonly StandIn[],
): Load {
  const skipped = untestableIn(load, analysis).map(({ name }) => name);
  const byIdentity = new Map(
    standIns.map((one) => [identityOf(analysis, one.table.nodes[0]), one]),
  );
  const redirect = (written: MappingNode): MappingNode => {
    const { bound } = present(analysis.nodes.get(written.name));
    if (!isTableNode(written) || !isTableNode(bound)) return written;
    const node = redirectedNode(written, bound, (one) => byIdentity.get(identityOf(analysis, one)));
    return node.kind === 'target' && skipped.includes(node.name) ? withIdleOverride(node) : node;
  };
  const { variant = {} } = load;
  const graph = withVariant(load.mapping, variant);
  const { nodes, links, parameters } = expandMapplets(graph, project.mapplets);
  const kept = nodes
    .filter(({ kind }) => kind !== 'procedure')
    .map(redirect)
    .map(withoutScripts);
  // The options of the targets also tell which lookups are to find nothing.
  return {
    ...load,
    mapping: { conversions: graph.conversions, parameters, nodes: kept, links },
    variant: { targets: variant.targets },
  };
}
