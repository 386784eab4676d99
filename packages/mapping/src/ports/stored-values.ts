import { foldName, isCall, operandsOf, type Typed, typedParts } from '@rowloom/expression';
import { makersAt, upstreamOf } from '../analysis/lineage.ts';
import type { Analysis, ResolvedNode } from '../analysis/resolved.ts';
import { targetsOf } from '../analysis/stages.ts';
import { wordsOf } from '../lineage/native-sql.ts';
import { MAIN_GROUP } from '../links.ts';
import { HISTORY_PORTS, historyByColumns } from '../nodes/history.ts';
import type { MappingNode } from '../nodes/index.ts';
import type { LookupNode } from '../nodes/lookup.ts';
import type { SourceNode } from '../nodes/source.ts';
import { columnName, isSameTable } from '../nodes/table-settings.ts';
import type { TargetNode } from '../nodes/target.ts';

function readsTable(node: MappingNode, target: TargetNode): node is LookupNode | SourceNode {
  if (node.kind !== 'lookup' && node.kind !== 'source') return false;
  if (node.sql === undefined) return isSameTable(node, target);
  const words = wordsOf(node.sql);
  return [...wordsOf(target.table)].every((word) => words.has(word));
}

/** The columns that tell which row of the table it is, and not what the row says. */
function bookkeepingOf(analysis: Analysis, target: TargetNode): Set<string> {
  const names = targetsOf(analysis)
    .filter((one) => isSameTable(one, target))
    .flatMap((one) => {
      const history = historyByColumns(one);
      const keys = one.columns.filter(({ key }) => key).map(columnName);
      return [
        ...keys,
        ...(history?.key ?? []),
        ...HISTORY_PORTS.flatMap((role) => history?.[role] ?? []),
      ];
    });
  return new Set(names.map(foldName));
}

/** The ports and lookups whose values it computes with. To ask whether one is NULL only tells a match. */
function valuesUsed(expression: Typed): Typed[] {
  return [...typedParts(expression)]
    .filter((part) => !isCall(part, 'ISNULL'))
    .flatMap((part) => operandsOf(part));
}

/** Whether the rows of a target may depend on how they compare with those that its table has. */
export function comparesStored(analysis: Analysis, target: TargetNode): boolean {
  const bookkeeping = bookkeepingOf(analysis, target);
  const isStored = (name: string, port: string): boolean => {
    const node = analysis.nodes.get(name)?.node;
    if (!node || !readsTable(node, target)) return false;
    const column = node.columns.find((one) => one.name === port);
    const isMatched = node.kind === 'lookup' && node.conditions.some((one) => one.column === port);
    return column !== undefined && !isMatched && !bookkeeping.has(foldName(columnName(column)));
  };
  const compares = ({ node, expressions }: ResolvedNode): boolean => {
    if (node.kind === 'lookup' && readsTable(node, target))
      return node.dynamic?.associations.some((one) => isStored(node.name, one.column)) === true;
    return [...expressions.values()].flatMap(valuesUsed).some((value) => {
      if (value.kind === 'lookup') return isStored(value.node, value.returns);
      if (value.kind !== 'port') return false;
      const input = { node: node.name, group: MAIN_GROUP, port: value.name };
      return makersAt(analysis, input).some((maker) => isStored(maker.node, maker.port));
    });
  };
  return [...upstreamOf(analysis.nodes, [target.name])].some((name) => {
    const resolved = analysis.nodes.get(name);
    return resolved !== undefined && compares(resolved);
  });
}
