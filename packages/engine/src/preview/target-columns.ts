import { foldName } from '@rowloom/expression';
import {
  type Analysis,
  columnName,
  findPort,
  formatEnd,
  type GroupRef,
  HISTORY_PORTS,
  historyByColumns,
  isSameTable,
  kindOf,
  MAIN_GROUP,
  makersOf,
  type PortRef,
  type TargetNode,
  targetsOf,
} from '@rowloom/mapping';

/** Where the values of a port of a group, or of a column of a target, were made. */
export function makersAt(analysis: Analysis, { node, group }: GroupRef, port: string): PortRef[] {
  const resolved = analysis.nodes.get(node);
  if (resolved?.node.kind !== 'target') return makersOf(analysis, { node, group, port });
  const from = findPort(resolved.inputs, { group: MAIN_GROUP, port })?.from;
  return from ? makersOf(analysis, from) : [];
}

/** A sequence or the clock gives another value in each run. */
export function isFleeting({ nodes }: Analysis, maker: PortRef): boolean {
  const resolved = nodes.get(maker.node);
  if (!resolved) return false;
  return (
    kindOf(resolved.node).role === 'generator' ||
    findPort(resolved.outputs, maker)?.isClock === true
  );
}

/** The columns of a target, by their folded names, that say something of a row and not just of its version. */
export function contentOf(analysis: Analysis, target: TargetNode): Map<string, PortRef[]> {
  const bookkeeping = targetsOf(analysis)
    .flatMap((one) => (isSameTable(one, target) && historyByColumns(one)) || [])
    .flatMap((history) => HISTORY_PORTS.flatMap((role) => history[role] ?? []))
    .map(foldName);
  const group = { node: target.name, group: MAIN_GROUP };
  return new Map(
    target.columns
      .map(
        (column) => [foldName(columnName(column)), makersAt(analysis, group, column.name)] as const,
      )
      .filter(
        ([name, makers]) =>
          !bookkeeping.includes(name) && !makers.some((one) => isFleeting(analysis, one)),
      ),
  );
}

/** Gives, for a column of a target, the positions of those ports of a group that have its value. */
export function portsFeeding(
  analysis: Analysis,
  group: GroupRef,
  ports: readonly string[],
): (target: string, column: string) => readonly number[] {
  const byMaker = new Map<string, number[]>();
  for (const [at, port] of ports.entries())
    for (const maker of makersAt(analysis, group, port).map(formatEnd))
      byMaker.set(maker, [...(byMaker.get(maker) ?? []), at]);
  const ofTarget = (target: TargetNode): Map<string, number[]> =>
    new Map(
      target.name === group.node
        ? target.columns.map((column) => [
            foldName(columnName(column)),
            [ports.indexOf(column.name)],
          ])
        : [...contentOf(analysis, target)].map(([name, makers]) => [
            name,
            makers.flatMap((maker) => byMaker.get(formatEnd(maker)) ?? []),
          ]),
    );
  const all = new Map(targetsOf(analysis).map((target) => [target.name, ofTarget(target)]));
  return (target, column) => all.get(target)?.get(foldName(column)) ?? [];
}
