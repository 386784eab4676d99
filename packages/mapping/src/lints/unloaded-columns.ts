import { foldName } from '@rowloom/expression';
import type { Diagnostic } from '@rowloom/values';
import { isLinkedOutput, upstreamOf } from '../analysis/lineage.ts';
import type { Analysis } from '../analysis/resolved.ts';
import { targetsOf } from '../analysis/stages.ts';
import { MAIN_GROUP } from '../links.ts';
import { columnName, isSameTable } from '../nodes/table-settings.ts';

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
    const idle = new Set(
      [...upstreamOf(nodes, [target.name])].flatMap((node) => {
        const source = nodes.get(node)?.node;
        return (source?.kind === 'source' && !source.auxiliary ? source.columns : [])
          .filter(({ name: port }) => !isLinkedOutput(wiring, { node, group: MAIN_GROUP, port }))
          .map((column) => foldName(columnName(column)));
      }),
    );
    const names = target.columns
      .map(columnName)
      .filter((name) => !filled.has(name) && idle.has(foldName(name)));
    if (names.length === 0) return [];
    const message = `The source and ${target.table} both have ${names.join(', ')}, which nothing loads.`;
    return [
      { code: 'unloaded-column', severity: 'note', message, node: target.name, field: 'columns' },
    ];
  });
}
