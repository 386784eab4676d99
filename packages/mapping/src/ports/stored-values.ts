import { foldName, isCall, operandsOf, type Typed, typedParts } from '@rowloom/expression';
import { makersAt, upstreamOf } from '../analysis/lineage.ts';
import type { Analysis, ResolvedNode } from '../analysis/resolved.ts';
import { targetsOf } from '../analysis/stages.ts';
import { wordsOf } from '../lineage/native-sql.ts';
import type { PortRef } from '../links.ts';
import { HISTORY_PORTS, historyByColumns } from '../nodes/history.ts';
import type { LookupNode } from '../nodes/lookup.ts';
import type { SourceNode } from '../nodes/source.ts';
import { columnName, isSameTable } from '../nodes/table-settings.ts';
import type { TargetNode } from '../nodes/target.ts';
import { portAt } from './change-test.ts';
import { isRefetch } from './refetch.ts';

export function readsTable(node: LookupNode | SourceNode, target: TargetNode): boolean {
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

function valuesCompared(expression: Typed): Typed[] {
  return [...typedParts(expression)]
    .filter((part) => part.kind === 'comparison' || isCall(part, 'IS_DISTINCT', 'DECODE'))
    .flatMap((part) => [...typedParts(part)]);
}

/** The columns of sources and lookups that a part of a node's expression is, unchanged. */
function columnsBehind(analysis: Analysis, node: string, value: Typed): Omit<PortRef, 'group'>[] {
  if (value.kind === 'lookup') return [{ node: value.node, port: value.returns }];
  return value.kind === 'port' ? makersAt(analysis, portAt(node, value.name)) : [];
}

export function updatesCache({ nodes }: Analysis, { name, dynamic }: LookupNode): boolean {
  return (
    Boolean(dynamic?.insertElseUpdate) || [...(nodes.get(name)?.flags ?? [])].includes('update')
  );
}

/** Whether the rows of a target may depend on how they compare with those that its table has. */
export function comparesStored(analysis: Analysis, target: TargetNode): boolean {
  const bookkeeping = bookkeepingOf(analysis, target);
  const written = new Set(target.columns.map((one) => foldName(columnName(one))));
  /** @param isCompared a lookup may name the table otherwise, by a view, a schema or another connection */
  const isStored = ({ node: name, port }: Omit<PortRef, 'group'>, isCompared: boolean): boolean => {
    const node = analysis.nodes.get(name)?.node;
    if (node?.kind !== 'lookup' && node?.kind !== 'source') return false;
    const column = node.columns.find((one) => one.name === port);
    const own = column && foldName(columnName(column));
    if (own === undefined || bookkeeping.has(own)) return false;
    if (node.kind === 'source') return readsTable(node, target);
    if (node.conditions.some((one) => one.column === port)) return false;
    const isAlike =
      isCompared && !target.truncate && written.has(own) && !isRefetch(analysis, node);
    return isAlike || readsTable(node, target);
  };
  const compares = ({ node, expressions }: ResolvedNode): boolean => {
    if (node.kind === 'lookup' && node.dynamic)
      return (
        updatesCache(analysis, node) &&
        node.dynamic.associations.some(({ column }) =>
          isStored({ node: node.name, port: column }, true),
        )
      );
    const hasStored = (values: readonly Typed[], isCompared: boolean): boolean =>
      values
        .flatMap((value) => columnsBehind(analysis, node.name, value))
        .some((one) => isStored(one, isCompared));
    return [...expressions.values()].some(
      (typed) => hasStored(valuesUsed(typed), false) || hasStored(valuesCompared(typed), true),
    );
  };
  return [...upstreamOf(analysis.nodes, [target.name])].some((name) => {
    const resolved = analysis.nodes.get(name);
    return resolved !== undefined && compares(resolved);
  });
}
