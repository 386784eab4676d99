import { foldName, portNamesIn, type Typed } from '@rowloom/expression';
import { upstreamOf } from './analysis/lineage.ts';
import type { Analysis } from './analysis/resolved.ts';
import type { Graph, Link } from './files/mapping.ts';
import { freeName } from './files/names.ts';
import { type GroupRef, MAIN_GROUP, parseEnd } from './links.ts';
import { innerAggregates } from './nodes/aggregator.ts';
import type { ExpressionNode, OutputSetting, VariableSetting } from './nodes/expression.ts';
import {
  formulasOf,
  isTableNode,
  type MappingNode,
  portLists,
  type TableNode,
} from './nodes/index.ts';
import type { TableColumn } from './nodes/table-settings.ts';
import { withFragments } from './parameters/resolve.ts';
import { variableField } from './variables/variable.ts';

/** A mapping that computes one expression and no more. Its preview shows the expression's values. */
export interface Probe {
  readonly mapping: Graph;
  readonly group: GroupRef;
  /** The inputs that the expression reads, or those that it is grouped by. */
  readonly reads: readonly string[];
  /** The port of the group that has its value. */
  readonly result: string;
}

/** The variables that some names mean, and all that those read. Adds what they read to the names. */
function neededVariables(node: MappingNode, names: Set<string>): VariableSetting[] {
  const variables = 'outputs' in node ? (node.variables ?? []) : [];
  const texts = new Map(variables.map(({ name, expression }) => [foldName(name), expression]));
  for (const name of names) for (const read of portNamesIn(texts.get(name) ?? '')) names.add(read);
  return variables.filter(({ name }) => names.has(foldName(name)));
}

/** It does without the node's other expressions, so that a mistake in one of those does not hide the values. */
export function probeOf(
  graph: Graph,
  { nodes, parameters }: Analysis,
  name: string,
  field: string,
): Probe | undefined {
  const resolved = nodes.get(name);
  const formula = resolved && formulasOf(resolved.node).find((one) => one.field === field);
  if (
    !formula ||
    formula.hasNoSamples ||
    !resolved.expressions.has(field) ||
    field.startsWith('defaults.')
  )
    return undefined;
  const { node } = resolved;
  const ports = portLists(node).flat();
  const own = 'outputs' in node ? [...(node.variables ?? []), ...node.outputs] : [];
  const subject = own.find((port) => field.endsWith(`.${port.name}`));
  const isVariable = subject !== undefined && field === variableField(subject.name);
  const result = freeName(
    'value',
    ports.map((port) => port.name),
  );
  const output: OutputSetting = {
    ...subject,
    name: result,
    expression: isVariable ? subject.name : formula.text,
  };

  const direct = portNamesIn(withFragments(formula.text, parameters));
  const needed = portNamesIn(withFragments(output.expression, parameters));
  const variables = neededVariables(node, needed);
  const groupBy = 'groupBy' in node && !isVariable ? node.groupBy : undefined;
  // Beside an aggregate of aggregates, an output without one has other rows than it would have alone.
  const isNested = (typed: Typed): boolean => innerAggregates([typed]).length > 0;
  const alone = resolved.expressions.get(field);
  if (groupBy && alone && !isNested(alone) && [...resolved.expressions.values()].some(isNested))
    return undefined;
  for (const port of groupBy ?? []) needed.add(foldName(port));
  const readsTable = isTableNode(node);
  // These mean something else, or nothing, outside the node that reads.
  if (readsTable && /[$&]|\w\.\p{L}/u.test(formula.text)) return undefined;
  const arriving = readsTable
    ? node.columns.map((one) => ({ name: one.name }))
    : (portLists(node)[0] ?? []);
  const isLinked = new Set(
    resolved.inputs[0]?.ports.flatMap((port) => (port.from ? port.name : [])),
  );
  // One input stays in any case, to bring the rows.
  const carrier = arriving.find((port) => readsTable || isLinked.has(port.name));
  const inputs = arriving.filter((port) => port === carrier || needed.has(foldName(port.name)));
  const probe: ExpressionNode = {
    kind: 'expression',
    name: readsTable ? freeName('filter', nodes.keys()) : name,
    inputs,
    variables,
    outputs: [output],
  };
  const reads =
    groupBy ?? inputs.map((port) => port.name).filter((port) => direct.has(foldName(port)));
  const last: MappingNode = groupBy ? { ...probe, kind: 'aggregator', groupBy } : probe;
  const { nodes: before, links } = readsTable
    ? tableBefore(graph, node, probe)
    : streamBefore(graph, nodes, probe);
  return {
    mapping: {
      conversions: graph.conversions,
      parameters: graph.parameters,
      nodes: [...before, last],
      links,
    },
    group: { node: probe.name, group: MAIN_GROUP },
    reads,
    result,
  };
}

function isCreator(node: MappingNode): boolean {
  return node.kind === 'target' && node.createTable === true;
}

function tableBefore(graph: Graph, node: TableNode, probe: ExpressionNode): Graph {
  const { name, connection, schema, table } = node;
  const columns = node.columns.map(({ name: port, column, type, of }: TableColumn) => ({
    name: port,
    column,
    type,
    of,
  }));
  const sql = 'sql' in node ? node.sql : undefined;
  const joins = 'joins' in node ? node.joins : undefined;
  return {
    nodes: [
      { kind: 'source', name, connection, schema, table, sql, joins, columns },
      ...graph.nodes.filter(isCreator),
    ],
    links: probe.inputs.map(
      (port): Link => ({ from: `${name}.${port.name}`, to: `${probe.name}.${port.name}` }),
    ),
  };
}

/** Targets that create a table and nodes that LOOKUP names stay, without their links. */
function streamBefore(graph: Graph, nodes: Analysis['nodes'], probe: ExpressionNode): Graph {
  const before = upstreamOf(nodes, [probe.name]);
  const searched = [...before].flatMap((name) => nodes.get(name)?.searches ?? []);
  const inputs = new Set(probe.inputs.map(({ name }) => name));
  return {
    nodes: graph.nodes.filter(
      (node) =>
        node.name !== probe.name &&
        (before.has(node.name) || searched.includes(node.name) || isCreator(node)),
    ),
    links: graph.links.filter((link) => {
      const { node, port } = parseEnd(link.to);
      return node === probe.name ? inputs.has(port) : before.has(node);
    }),
  };
}
