import { type DataType, formatType, NON_EMPTY, present } from '@rowloom/values';
import { type Analysis, findPort } from '../analysis/resolved.ts';
import { nodeNamed } from '../editing/edit-nodes.ts';
import { takenPortNames } from '../editing/edit-ports.ts';
import type { Graph } from '../files/mapping.ts';
import { freeName, typeOf } from '../files/names.ts';
import { formatEnd, MAIN_GROUP, type PortRef } from '../links.ts';
import type { ExpressionNode } from '../nodes/expression.ts';
import { fittingType } from '../nodes/fitting.ts';
import { inputsIn } from '../nodes/index.ts';
import { LOOKUP_PREFIX, type LookupNode } from '../nodes/lookup.ts';
import { columnName, isSameTable, type TableColumn } from '../nodes/table-settings.ts';
import type { TargetNode } from '../nodes/target.ts';

/** A comparison that stands alone or among others joined by OR, so that one more can follow it. */
const COMPARISON =
  /(?<=(?:^|\(|\bOR)\s*)IS_DISTINCT\([^(),]+,\s*([^\s(),]+)\s*\)(?=\s*(?:$|[),]|OR\b))/gi;
/** The test of a dimension that has had no column to compare. */
export const NEVER = 'FALSE';
export const NEW_ROWS = 'NEW';

interface Flag {
  readonly node: ExpressionNode;
  readonly output: ExpressionNode['outputs'][number];
}

/** The flag by which a Router tells the rows that differ from those that a lookup found in the target. */
interface ChangeTest extends Flag {
  readonly lookup: LookupNode;
  /** The nodes after the lookup, up to that of the flag. */
  readonly way: readonly string[];
  /** Gives the flag's expression with one more comparison. */
  extended(comparison: string): string;
}

function portAt(node: string, port: string): PortRef {
  return { node, group: MAIN_GROUP, port };
}

/** The outputs by which a value came to an input unchanged, nearest first. */
function trailOf(analysis: Analysis, input: PortRef): PortRef[] {
  const from = findPort(analysis.nodes.get(input.node)?.inputs, input)?.from;
  if (!from) return [];
  const port = findPort(analysis.nodes.get(from.node)?.outputs, from)?.carries;
  return port === undefined ? [from] : [from, ...trailOf(analysis, portAt(from.node, port))];
}

export function flagOf(
  graph: Graph,
  analysis: Analysis,
  router: string,
  test = '',
): Flag | undefined {
  const maker = trailOf(analysis, portAt(router, test.trim())).at(-1);
  const node = maker && nodeNamed(graph, maker.node);
  if (node?.kind !== 'expression') return undefined;
  const output = node.outputs.find(({ name }) => name === maker?.port);
  return output && { node, output };
}

/** Undefined unless an input is a column that a lookup reads from the target's table. */
function lookupBehind(
  graph: Graph,
  analysis: Analysis,
  input: PortRef,
  target: TargetNode,
): Pick<ChangeTest, 'lookup' | 'way'> | undefined {
  const [first, ...way] = [input, ...trailOf(analysis, input)].map(({ node }) => node).reverse();
  const lookup = nodeNamed(graph, present(first));
  const readsTable = lookup.kind === 'lookup' && lookup.sql === undefined;
  return readsTable && isSameTable(lookup, target) ? { lookup, way } : undefined;
}

/** @param exit the output of a node on the way to the target, which may be a Router's */
function changeTestAt(
  graph: Graph,
  analysis: Analysis,
  exit: PortRef,
  target: TargetNode,
): ChangeTest | undefined {
  const router = nodeNamed(graph, exit.node);
  if (router.kind !== 'router') return undefined;
  const [flag, isNew] = [exit.group, NEW_ROWS].map((group) => {
    const { condition } = router.groups.find(({ name }) => name === group) ?? {};
    return flagOf(graph, analysis, router.name, condition);
  });
  if (!flag || flag.output === isNew?.output) return undefined;
  const behind = (port = ''): ReturnType<typeof lookupBehind> =>
    lookupBehind(graph, analysis, portAt(flag.node.name, port), target);
  const text = flag.output.expression;
  if (text === NEVER && isNew?.node === flag.node) {
    const found = flag.node.inputs.map(({ name }) => behind(name)).find(Boolean);
    const extended = (more: string): string =>
      `NOT (${isNew.output.expression}) AND (\n  ${more}\n)`;
    return found && { ...flag, ...found, extended };
  }
  for (const match of [...text.matchAll(COMPARISON)].reverse()) {
    const [found, end] = [behind(match[1]), match.index + match[0].length];
    const extended = (more: string): string =>
      `${text.slice(0, end)}\n  OR ${more}${text.slice(end)}`;
    if (found) return { ...flag, ...found, extended };
  }
  return undefined;
}

/** The type in which rounding is no change, and nor is Oracle's NULL for empty text. */
function storedType(
  type: DataType | undefined,
  column: TableColumn,
  isOracle: boolean,
): string | undefined {
  const stored = typeOf(column.type);
  if (isOracle && type?.kind === 'string' && stored.kind === 'string') return formatType(NON_EMPTY);
  return type && fittingType(type, stored);
}

/** Brings the stored value of a column to the test, and returns its port there. */
function bringStored(graph: Graph, { lookup, way }: ChangeTest, column: TableColumn): string {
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

/**
 * Adds linked columns of a target to the test for changes that its rows pass. Returns the names of
 * those that it added, which leaves out a time of the run, since that differs in every run.
 */
export function compareColumns(
  graph: Graph,
  analysis: Analysis,
  target: TargetNode,
  columns: readonly TableColumn[],
): string[] {
  const trails = columns.map((column) => trailOf(analysis, portAt(target.name, column.name)));
  const test = trails[0]?.map((exit) => changeTestAt(graph, analysis, exit, target)).find(Boolean);
  if (!test) return [];
  const isOracle = analysis.nodes.get(target.name)?.connection?.kind === 'oracle';
  const outputs = analysis.nodes.get(test.node.name)?.outputs;
  const compared = columns.flatMap((column, at) => {
    const passing = trails[at]?.find(({ node }) => node === test.node.name);
    const port = passing && findPort(outputs, passing);
    const input = test.node.inputs.find(({ name }) => name === port?.carries);
    if (!input || port?.isClock) return [];
    input.type = storedType(port?.type, column, isOracle) ?? input.type;
    return { column, text: `IS_DISTINCT(${input.name}, ${bringStored(graph, test, column)})` };
  });
  if (compared.length > 0)
    test.output.expression = test.extended(compared.map(({ text }) => text).join('\n  OR '));
  return compared.map(({ column }) => column.name);
}
