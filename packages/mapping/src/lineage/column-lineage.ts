import { foldName } from '@rowloom/expression';
import { groupBy, present } from '@rowloom/values';
import { formatEnd, MAIN_GROUP, type PortRef } from '../links.ts';
import { isTableNode } from '../nodes/index.ts';
import { eachTableOf } from '../nodes/joins.ts';
import { columnName, tableLabel } from '../nodes/table-settings.ts';
import { type Point, pointKey } from './node-flows.ts';
import type { Direction, PortLineage } from './port-lineage.ts';

/** A node that reads or writes a column, which is named `connection:table.column`. */
export interface ColumnUse {
  readonly column: string;
  readonly type: string;
  readonly mapping: string;
  readonly node: string;
  readonly writes: boolean;
}

export interface ColumnStep extends ColumnUse {
  /** The column, one mapping nearer, from which it is reached. */
  readonly via: string;
  readonly distance: number;
  readonly decides: boolean;
}

export interface ColumnLineage extends Record<Direction, readonly ColumnStep[]> {
  readonly column: string;
  /** Each with the further nodes that take its port, and would lose that. */
  readonly uses: readonly (ColumnUse & { readonly takers: readonly string[] })[];
}

/** The ports of a mapping that stand for columns, by `pointKey`. */
export function columnPortsOf(
  mapping: string,
  lineage: PortLineage,
): Map<string, { use: ColumnUse; point: Point; table: string }> {
  const tables = [...lineage.analysis.nodes.values()].flatMap(({ node }) =>
    isTableNode(node) ? eachTableOf(node) : [],
  );
  return new Map(
    tables.flatMap((table) =>
      table.columns.map((one) => {
        const writes = table.kind === 'target';
        const point: Point = {
          side: writes ? 'in' : 'out',
          node: table.name,
          group: MAIN_GROUP,
          port: one.name,
        };
        const isQuery = 'sql' in table && table.sql !== undefined;
        const label = `${table.connection}:${isQuery ? `(query of ${mapping}/${table.name})` : tableLabel(table)}`;
        const column = `${label}.${columnName(one)}`;
        const use = { column, type: one.type, mapping, node: lineage.ownerOf(table.name), writes };
        return [pointKey(point), { use, point, table: label }] as const;
      }),
    ),
  );
}

function takersOf(lineage: PortLineage, start: PortRef): string[] {
  const { nodes, linksFrom } = lineage.analysis;
  const [ends, takers] = [new Set([formatEnd(start)]), new Set<string>()];
  for (const end of ends)
    for (const { node, port } of linksFrom.get(end) ?? []) {
      takers.add(lineage.ownerOf(node));
      for (const { name: group, ports } of nodes.get(node)?.outputs ?? [])
        for (const { name } of ports.filter(({ carries }) => carries === port))
          ends.add(formatEnd({ node, group, port: name }));
    }
  return [...takers];
}

/** Follows columns from mapping to mapping, through the tables that one writes and another reads. */
export class ProjectLineage {
  readonly #mappings;
  readonly #uses;

  constructor(mappings: ReadonlyMap<string, PortLineage>) {
    this.#mappings = new Map(
      [...mappings].map(([name, lineage]) => [
        name,
        { lineage, ports: columnPortsOf(name, lineage) },
      ]),
    );
    const all = [...this.#mappings.values()].flatMap(({ ports }) => [...ports.values()]);
    this.#uses = groupBy(all, ({ use }) => foldName(use.column));
  }

  get columns(): string[] {
    return [...this.#uses.values()].map(([{ use }]) => use.column).sort();
  }

  of(column: string): ColumnLineage | undefined {
    const uses = this.#uses.get(foldName(column));
    return (
      uses && {
        column: uses[0].use.column,
        uses: uses.map(({ use, point }) => ({
          ...use,
          takers: use.writes
            ? []
            : takersOf(present(this.#mappings.get(use.mapping)).lineage, point),
        })),
        upstream: this.#chain(uses[0].use.column, 'upstream'),
        downstream: this.#chain(uses[0].use.column, 'downstream'),
      }
    );
  }

  #chain(start: string, direction: Direction): ColumnStep[] {
    const steps = new Map<string, ColumnStep>();
    const columns = new Map([[foldName(start), { via: start, distance: 1, isIndirect: false }]]);
    for (const allowsDeciding of [false, true])
      for (const [key, { via, distance, isIndirect }] of columns)
        for (const { use: own, point } of this.#uses.get(key) ?? []) {
          const mapping = this.#mappings.get(own.mapping);
          if (!mapping || own.writes !== (direction === 'upstream')) continue;
          for (const reached of mapping.lineage.follow(point, direction)) {
            const use = mapping.ports.get(pointKey(reached.point))?.use;
            const decides = isIndirect || reached.decides;
            if (!use || use.writes === own.writes || (decides && !allowsDeciding)) continue;
            const id = `${use.mapping} ${use.node} ${use.column}`;
            if (!steps.has(id)) steps.set(id, { ...use, via, distance, decides });
            if (!columns.has(foldName(use.column)))
              columns.set(foldName(use.column), {
                via: use.column,
                distance: distance + 1,
                isIndirect: decides,
              });
          }
        }
    return [...steps.values()];
  }
}
