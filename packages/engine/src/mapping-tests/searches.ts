import { type Typed, typedParts } from '@rowloom/expression';
import {
  type Analysis,
  callableOf,
  ignoresCaseOf,
  inputPorts,
  isUnconnected,
  type LookupNode,
  MAIN_GROUP,
  type PortRef,
  type TableColumn,
  type TableNode,
  typeOf,
} from '@rowloom/mapping';
import { familyOf } from '@rowloom/values';

/** Finds the rows of a table whose columns each have a value that some port has in the preview. With no columns, all. */
export type Search = readonly { readonly column: TableColumn; readonly among: PortRef }[];

/** Databases agree on when two texts or two exact numbers are equal. */
function isSearchable({ type: text }: TableColumn): boolean {
  const type = typeOf(text);
  return (
    type.kind === 'string' || (familyOf(type) === 'number' && !/double|boolean/.test(type.kind))
  );
}

function byOwnPorts(node: TableNode, columns: readonly TableColumn[]): Search {
  return columns.filter(isSearchable).map((column) => ({
    column,
    among: { node: node.name, group: MAIN_GROUP, port: column.name },
  }));
}

function byConditions(node: LookupNode, feederOf: (input: string) => PortRef | undefined): Search {
  return node.conditions.flatMap(({ column: name, operator, input }) => {
    const [column, among] = [node.columns.find((one) => one.name === name), feederOf(input)];
    const isExact = operator === '=' && !ignoresCaseOf(node, name);
    return isExact && column && among && isSearchable(column) ? { column, among } : [];
  });
}

function portIn(argument: Typed | undefined): string | undefined {
  if (argument?.kind === 'port') return argument.name;
  return argument?.kind === 'convert' || argument?.kind === 'shared'
    ? portIn(argument.operand)
    : undefined;
}

function feederOf(analysis: Analysis, node: string, port: string | undefined): PortRef | undefined {
  const from = inputPorts(analysis, node).find(({ name }) => name === port)?.from;
  return from && analysis.nodes.get(from.node)?.node.kind !== 'sequence' ? from : undefined;
}

/** One for each call of `:LKP` or LOOKUP. An argument that is more than a port narrows nothing. */
function byCalls(node: TableNode, analysis: Analysis): Search[] {
  return [...analysis.nodes].flatMap(([caller, { expressions }]) =>
    [...expressions.values()]
      .flatMap((expression) => [...typedParts(expression)])
      .flatMap((call): Search[] => {
        if (call.kind !== 'lookup' || call.node !== node.name) return [];
        const names = call.keys ?? callableOf(node)?.inputs.map(({ name }) => name) ?? [];
        const argumentFor = (name: string): PortRef | undefined =>
          feederOf(analysis, caller, portIn(call.args[names.indexOf(name)]));
        if (!call.keys && node.kind === 'lookup') return [byConditions(node, argumentFor)];
        const search = node.columns.filter(isSearchable).flatMap((column) => {
          const among = argumentFor(column.name);
          return among ? { column, among } : [];
        });
        return [search];
      }),
  );
}

/** The ways to find those rows of a node's table that matter to the rows of a preview. */
export function searchesOf(node: TableNode, analysis: Analysis): Search[] {
  const calls = byCalls(node, analysis);
  const key = node.columns.filter((column) => column.key);
  if (node.kind === 'source')
    return [byOwnPorts(node, key.some(isSearchable) ? key : node.columns), ...calls];
  if (node.kind === 'lookup')
    return isUnconnected(node)
      ? calls
      : [byConditions(node, (input) => feederOf(analysis, node.name, input)), ...calls];
  const linked = inputPorts(analysis, node.name).filter(({ from }) => from);
  const search = byOwnPorts(
    node,
    key.filter(({ name }) => linked.some((port) => port.name === name)),
  );
  return search.length > 0 ? [search, ...calls] : calls;
}
