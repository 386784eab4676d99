import { sameName } from '@rowloom/expression';
import { downstreamOf, makersAt } from '../analysis/lineage.ts';
import type { Analysis } from '../analysis/resolved.ts';
import { type GroupRef, MAIN_GROUP } from '../links.ts';
import type { LookupCondition, LookupNode } from '../nodes/lookup.ts';
import { columnName, isSameTable } from '../nodes/table-settings.ts';

type Nodes = Pick<Analysis, 'nodes'>;

/** Whether a lookup gets only keys from a source, and finds the rows of those keys in the source's own table. */
export function isRefetch(wiring: Nodes, lookup: LookupNode): boolean {
  const { name, conditions, inputs, columns, sql } = lookup;
  const isOwnKey = ({ column, operator, input }: LookupCondition): boolean => {
    const wanted = columns.find((one) => one.name === column);
    const makers = makersAt(wiring, { node: name, group: MAIN_GROUP, port: input });
    return makers.some(({ node, port }) => {
      const source = wiring.nodes.get(node)?.node;
      if (operator !== '=' || source?.kind !== 'source' || !isSameTable(source, lookup))
        return false;
      const given = source.columns.find((one) => one.name === port);
      return given && wanted && sameName(columnName(given), columnName(wanted));
    });
  };
  const hasOnlyKeys = inputs.every((one) => conditions.some(({ input }) => input === one.name));
  return sql === undefined && conditions.length > 0 && hasOnlyKeys && conditions.every(isOwnKey);
}

/** The lookup whose rows take the place of a source's, which then only says which keys to load. */
export function refetchOf(wiring: Nodes, from: GroupRef): LookupNode | undefined {
  const source = wiring.nodes.get(from.node)?.node;
  if (source?.kind !== 'source') return undefined;
  return [...downstreamOf(wiring, from)]
    .map((name) => wiring.nodes.get(name)?.node)
    .find(
      (node): node is LookupNode =>
        node?.kind === 'lookup' && isSameTable(node, source) && isRefetch(wiring, node),
    );
}
