import { makersOf } from '../analysis/lineage.ts';
import type { Analysis } from '../analysis/resolved.ts';
import { targetsOf } from '../analysis/stages.ts';
import { formatEnd, type GroupRef, groupKey, type PortRef } from '../links.ts';
import { columnName, isSameTable } from '../nodes/table-settings.ts';
import type { TargetNode } from '../nodes/target.ts';
import { type Affix, commonAffix, matchNames, NO_AFFIX } from './match-names.ts';
import { isRefetch } from './refetch.ts';

type Wiring = Pick<Analysis, 'nodes' | 'linksFrom'>;

interface Hop {
  readonly from: GroupRef;
  readonly to: GroupRef;
}

/** The way by which a group's values come to a target. */
export interface Route {
  readonly target: TargetNode;
  readonly hops: readonly Hop[];
  /** What the target's columns have around the names of those values. */
  readonly affix: Affix;
}

/** The shortest way from a group to each node that new ports can be added on. */
function waysFrom({ nodes }: Wiring, start: GroupRef): Map<string, Hop[]> {
  const ways = new Map<string, Hop[]>();
  for (const [name, { node, inputs }] of nodes) {
    if (node.kind === 'sql' || node.kind === 'mapplet') continue;
    for (const { name: group, ports } of inputs)
      for (const { from } of ports) {
        const before = from && (groupKey(from) === groupKey(start) ? [] : ways.get(from.node));
        if (from && before && before.length + 1 < (ways.get(name)?.length ?? Infinity))
          ways.set(name, [...before, { from, to: { node: name, group } }]);
      }
  }
  return ways;
}

function keepsVersions(wiring: Wiring, table: TargetNode): boolean {
  return targetsOf(wiring).some((one) => {
    const { validTo, currentFlag, version } = one.history ?? {};
    return isSameTable(one, table) && (validTo ?? currentFlag ?? version) !== undefined;
  });
}

/**
 * An instance that only finds a row by its key, to close or delete it, has no route: a value of the
 * incoming row does not belong in it. Nor does one in the stored versions of a dimension.
 */
export function routesFrom(wiring: Wiring, start: GroupRef): Route[] {
  const { nodes } = wiring;
  const own = nodes.get(start.node)?.outputs.find(({ name }) => name === start.group)?.ports ?? [];
  const makers = (port: PortRef): string[] => makersOf(wiring, port).map(formatEnd);
  const values = new Set(
    own.filter(({ isClock }) => !isClock).flatMap(({ name: port }) => makers({ ...start, port })),
  );
  const reads = (name: string): boolean => {
    const node = nodes.get(name)?.node;
    return node?.kind === 'source' || (node?.kind === 'lookup' && isRefetch(wiring, node));
  };
  const isRead = (port: PortRef): boolean =>
    makersOf(wiring, port).some(
      (one) => reads(one.node) && (!reads(start.node) || values.has(formatEnd(one))),
    );
  return [...waysFrom(wiring, start)].flatMap(([name, hops]): Route[] => {
    const { node: target, inputs = [], flags } = nodes.get(name) ?? {};
    if (target?.kind !== 'target') return [];
    const takesValues = target.columns.some(({ key }, at) => {
      const from = inputs[0]?.ports[at]?.from;
      return from && !key && isRead(from);
    });
    const inserts = target.updateElseInsert || (flags?.has('insert') ?? true);
    if (!inserts && (!takesValues || keepsVersions(wiring, target))) return [];
    const names = own.map((port) => port.name);
    return [{ target, hops, affix: affixOf(names, target.columns.map(columnName)) }];
  });
}

/** Columns that stand beside their namesakes, as the `previous_` ones of a type 3 dimension do, set no pattern. */
function affixOf(ports: readonly string[], columns: readonly string[]): Affix {
  const affix = commonAffix(ports, columns);
  const isUsual = affix.count * 2 > Math.min(ports.length, columns.length);
  return isUsual && affix.count > matchNames(ports, columns).length ? affix : NO_AFFIX;
}
