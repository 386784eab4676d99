import { sameName } from '@rowloom/expression';
import { type DataType, formatType, NON_EMPTY, STRING } from '@rowloom/values';
import { makersAt } from '../analysis/lineage.ts';
import { type Analysis, findPort } from '../analysis/resolved.ts';
import { nodeNamed } from '../editing/edit-nodes.ts';
import { takenPortNames } from '../editing/edit-ports.ts';
import { traitsOf } from '../files/connection.ts';
import type { Graph } from '../files/mapping.ts';
import { freeName, typeOf } from '../files/names.ts';
import { formatEnd, MAIN_GROUP, type PortRef } from '../links.ts';
import type { ExpressionNode } from '../nodes/expression.ts';
import { fittingType, respellingOf } from '../nodes/fitting.ts';
import { inputsIn, isTableNode } from '../nodes/index.ts';
import { LOOKUP_PREFIX, type LookupNode } from '../nodes/lookup.ts';
import type { InputSetting, Port } from '../nodes/node-kind.ts';
import { columnName, type TableColumn } from '../nodes/table-settings.ts';
import type { TargetNode } from '../nodes/target.ts';
import { respellingRefusal } from '../templates/kept-values.ts';
import { type ChangeTest, changeTestAt, looksUp, portAt, trailOf } from './change-test.ts';
import { withRefusals } from './difference-list.ts';
import { updatesCache } from './stored-values.ts';

/** The type in which rounding is no change, and nor is Oracle's NULL for empty text. */
function storedType(
  type: DataType | undefined,
  column: TableColumn,
  losesEmpty: boolean,
): string | undefined {
  const stored = typeOf(column.type);
  if (losesEmpty && type?.kind === 'string' && stored.kind === 'string')
    return formatType(NON_EMPTY);
  return type && fittingType(type, stored);
}

/** Brings the stored value of a column to the test, and returns its port there. */
function bringStored(
  graph: Graph,
  { lookup, way }: Pick<ChangeTest, 'lookup' | 'way'>,
  column: TableColumn,
): string {
  const nodes = way.map((name) => nodeNamed(graph, name));
  const taken = [lookup, ...nodes].flatMap((node) => takenPortNames(node));
  const name = freeName(LOOKUP_PREFIX + column.name, taken);
  lookup.columns.push({
    name,
    column: columnName(column),
    type: column.type,
    stored: column.stored,
  });
  let from = lookup.name;
  for (const node of nodes) {
    inputsIn(node, MAIN_GROUP)?.push({ name });
    graph.links.push({
      from: formatEnd(portAt(from, name)),
      to: formatEnd(portAt(node.name, name)),
    });
    from = node.name;
  }
  return name;
}

/** The own type of a target's column, if that may respell the values that are linked to it. */
function respellingAt(analysis: Analysis, input: PortRef, column: TableColumn): string | undefined {
  const givers = makersAt(analysis, input).map(({ node, port }) => {
    const maker = analysis.nodes.get(node)?.node;
    return maker && isTableNode(maker)
      ? maker.columns.find(({ name }) => name === port)
      : undefined;
  });
  return givers.map((given) => respellingOf(given, column)).find(Boolean);
}

/** A column of a target, and the input by which its value passes the node that compares. */
interface Passing {
  readonly column: TableColumn;
  readonly input: InputSetting;
  readonly port: Port;
  readonly respelledAs?: string;
}

function associate(graph: Graph, lookup: LookupNode, passing: readonly Passing[]): TableColumn[] {
  const addable = passing.filter(({ respelledAs }) => respelledAs === undefined);
  const { conditions, columns, dynamic } = lookup;
  const filled = new Set(
    [...conditions, ...(dynamic?.associations ?? [])].map((one) => one.column),
  );
  for (const { column, input } of addable) {
    const listed = columns.find((one) => sameName(columnName(one), columnName(column)));
    const name = listed?.name ?? bringStored(graph, { lookup, way: [] }, column);
    if (!filled.has(name)) dynamic?.associations.push({ column: name, input: input.name });
  }
  return addable.map(({ column }) => column);
}

function extend(
  graph: Graph,
  test: ChangeTest,
  passing: readonly Passing[],
  losesEmpty: boolean,
): TableColumn[] {
  const compared = passing.flatMap(({ column, input, port, respelledAs }) => {
    const type = storedType(port.type, column, losesEmpty);
    const fitted = { name: input.name, type: type ?? formatType(port.type ?? STRING) };
    const refusal = respelledAs && respellingRefusal(respelledAs, fitted);
    if (respelledAs && !refusal) return [];
    input.type = type ?? input.type;
    const text = `IS_DISTINCT(${input.name}, ${bringStored(graph, test, column)})`;
    return { column, refusal, text };
  });
  if (compared.length > 0)
    test.output.expression = withRefusals(
      test.extended(compared.map(({ text }) => text)),
      compared.flatMap(({ refusal }) => refusal || []),
    );
  return compared.map(({ column }) => column);
}

/** Adds linked columns of a target to the test for changes that its rows pass, and returns those that it could add. */
export function compareColumns(
  graph: Graph,
  analysis: Analysis,
  target: TargetNode,
  columns: readonly TableColumn[],
): TableColumn[] {
  const trails = columns.map((column) => trailOf(analysis, portAt(target.name, column.name)));
  const passing = (node: ExpressionNode | LookupNode): Passing[] =>
    columns.flatMap((column, at) => {
      const output = trails[at]?.find((end) => end.node === node.name);
      const port = output && findPort(analysis.nodes.get(node.name)?.outputs, output);
      const input = node.inputs.find(({ name }) => name === port?.carries);
      const respelledAs = respellingAt(analysis, portAt(target.name, column.name), column);
      return port && input ? { column, input, port, respelledAs } : [];
    });
  const [trail = []] = trails;
  const test = trail.map((exit) => changeTestAt(graph, analysis, exit, target)).find(Boolean);
  const { textLimits = [] } = traitsOf(analysis.nodes.get(target.name)?.connection?.kind) ?? {};
  const losesEmpty = textLimits.includes('no-empty-text');
  if (test) return extend(graph, test, passing(test.node), losesEmpty);
  const cache = trail
    .map(({ node }) => nodeNamed(graph, node))
    .find(
      (node): node is LookupNode =>
        looksUp(node, target) && comparesCached(node) && updatesCache(analysis, node),
    );
  return cache ? associate(graph, cache, passing(cache)) : [];
}

/** With its old values, the comparing may be done after it. An update condition may ask for a change of other columns. */
function comparesCached({ dynamic }: LookupNode): boolean {
  if (!dynamic || dynamic.oldValues || dynamic.updateCondition?.trim()) return false;
  return dynamic.associations.length > 0;
}
