import type { Diagnostic, Fix } from '@rowloom/values';
import { isLinkedOutput, upstreamOf } from '../analysis/lineage.ts';
import type { Analysis } from '../analysis/resolved.ts';
import { targetsOf } from '../analysis/stages.ts';
import { MAIN_GROUP } from '../links.ts';
import { columnName, isSameTable } from '../nodes/table-settings.ts';
import { matchNames } from '../ports/match-names.ts';
import { routesFrom } from '../ports/routes.ts';

/** A column that was added to both ends of a load stays empty until it is linked. */
export function unloadedColumns(wiring: Pick<Analysis, 'nodes' | 'linksFrom'>): Diagnostic[] {
  const { nodes } = wiring;
  const targets = targetsOf(wiring);
  return targets.flatMap((target): Diagnostic[] => {
    const alike = targets.filter((one) => isSameTable(one, target));
    if (alike[0] !== target) return [];
    const filled = new Set(
      alike.flatMap(({ name, columns }) =>
        columns.filter((_, at) => nodes.get(name)?.inputs[0]?.ports[at]?.from).map(columnName),
      ),
    );
    return [...upstreamOf(nodes, [target.name])].flatMap((node): Diagnostic[] => {
      const source = nodes.get(node)?.node;
      const from = { node, group: MAIN_GROUP };
      const idle = (source?.kind === 'source' && !source.auxiliary ? source.columns : []).filter(
        ({ name: port }) => !isLinkedOutput(wiring, { ...from, port }),
      );
      const empty = target.columns.map(columnName).filter((name) => !filled.has(name));
      if (idle.length === 0 || empty.length === 0) return [];
      const route = routesFrom(wiring, from).find((one) => isSameTable(one.target, target));
      const pairs = matchNames(idle.map(columnName), empty, route?.affix);
      if (pairs.length === 0) return [];
      const ports = idle
        .filter((one) => pairs.some(({ output }) => output === columnName(one)))
        .map(({ name }) => name);
      const message = `The source and ${target.table} both have ${pairs.map(({ input }) => input).join(', ')}, which nothing loads.`;
      const fix: Fix = {
        kind: 'carry',
        title: 'Carry to the target',
        source: node,
        ports,
        targets: alike.map(({ name }) => name),
      };
      return [
        {
          code: 'unloaded-column',
          severity: 'note',
          message,
          node: target.name,
          field: 'columns',
          fixes: route && [fix],
        },
      ];
    });
  });
}
