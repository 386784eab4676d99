import {
  type Analysis,
  columnName,
  creatorOf,
  findByName,
  isSameTable,
  type TargetNode,
  targetsOf,
  typeOf,
} from '@rowloom/mapping';
import type { TableDefinition } from '@rowloom/sql';
import { groupBy } from '@rowloom/values';
import type { InstanceDraft } from './instance.ts';

function keyOf({ columns }: TargetNode): string[] {
  return columns.filter((column) => column.key).map(columnName);
}

/** For each lookup on a target's table, the columns that it finds rows by. */
function searchesOf(target: TargetNode, { nodes }: Analysis): string[][] {
  return [...nodes.values()].flatMap(({ bound }) => {
    if (bound.kind !== 'lookup' || bound.sql !== undefined || !isSameTable(bound, target))
      return [];
    const searched = bound.columns.filter(({ name }) =>
      bound.conditions.some(({ column, operator }) => column === name && operator === '='),
    );
    return searched.length > 0 ? [searched.map(columnName)] : [];
  });
}

/** @param instances further ones of its table, as a stage has them */
export function keysOf(
  creator: TargetNode,
  instances: readonly TargetNode[],
  analysis: Analysis,
): Pick<TableDefinition, 'primaryKey' | 'indexes'> {
  const targets = targetsOf(analysis).filter((one) => isSameTable(one, creator));
  const keys = new Set([...targets, ...instances].map((one) => keyOf(one).join('\0')));
  // Instances that disagree on the key give no ground for making any of them unique.
  const primaryKey = keys.size === 1 ? keyOf(creator) : [];
  const unserved = searchesOf(creator, analysis).filter(
    (columns) => primaryKey.length === 0 || !primaryKey.every((name) => columns.includes(name)),
  );
  const indexes = [...groupBy(unserved, (columns) => columns.join('\0')).values()].map(
    ([one]) => one,
  );
  return { primaryKey, indexes };
}

/** The table to create for some instances of one target, and for those of later stages. */
export function definitionOf(
  drafts: readonly [InstanceDraft, ...InstanceDraft[]],
  analysis: Analysis,
): TableDefinition {
  const [{ table, shape, node: first }] = drafts;
  const node = creatorOf(targetsOf(analysis), first) ?? first;
  const named = (name: string): string => findByName(shape.columns, name)?.name ?? name;
  const instances = drafts.map((one) => one.node);
  const { primaryKey, indexes = [] } = keysOf(node, instances, analysis);
  return {
    table,
    columns: node.columns.map((column) => ({
      name: named(columnName(column)),
      type: typeOf(column.type),
      nullable: !column.notNull,
    })),
    primaryKey: primaryKey.map(named),
    indexes: indexes.map((columns) => columns.map(named)),
  };
}
