import { groupBy } from '@rowloom/values';
import { analyseToRun } from '../analysis/analyse.ts';
import type { Surroundings } from '../analysis/project-scope.ts';
import type { Analysis } from '../analysis/resolved.ts';
import type { Graph } from '../files/mapping.ts';
import { groupKey, MAIN_GROUP } from '../links.ts';
import { expandMapplets } from '../mapplets/expand.ts';
import { flowsOf } from './flows.ts';
import { type Flow, type Point, pointKey, rowsOf } from './node-flows.ts';

export type Direction = 'upstream' | 'downstream';

export interface Reached {
  readonly point: Point;
  /** No value passes between it and the start: it only bears on which rows pass or match. */
  readonly decides: boolean;
}

/** Follows the ports of one mapping, also through its mapplets. */
export class PortLineage {
  readonly analysis: Analysis;
  readonly #owners: ReadonlyMap<string, string>;
  readonly #entries: ReadonlyMap<string, string>;
  readonly #flows: Record<Direction, ReadonlyMap<string, readonly Flow[]>>;

  constructor(graph: Graph, around: Surroundings = {}) {
    const { owners, entries } = expandMapplets(graph, around.mapplets);
    this.#owners = owners;
    this.#entries = entries;
    this.analysis = analyseToRun(graph, around);
    const flows = flowsOf(this.analysis);
    this.#flows = {
      upstream: groupBy(flows, ({ to }) => pointKey(to)),
      downstream: groupBy(flows, ({ from }) => pointKey(from)),
    };
  }

  /** The node on the canvas that a node is, or is within. */
  ownerOf(node: string): string {
    return this.#owners.get(node) ?? node;
  }

  /** The nearest come first, and all that share a value before those that only decide. */
  follow(port: Point, direction: Direction): Reached[] {
    const entry = port.side === 'in' ? this.#entries.get(groupKey(port)) : undefined;
    const start = entry ? { ...port, node: entry, group: MAIN_GROUP } : port;
    const found = new Map([[pointKey(start), { point: start, decides: false }]]);
    for (const decides of [false, true]) {
      const rows = rowsOf(start.node, start.group);
      if (decides && direction === 'upstream' && start.side === 'out')
        found.set(pointKey(rows), { point: rows, decides });
      for (const key of found.keys())
        for (const flow of this.#flows[direction].get(key) ?? []) {
          const point = direction === 'upstream' ? flow.from : flow.to;
          if ((decides || !flow.decides) && !found.has(pointKey(point)))
            found.set(pointKey(point), { point, decides });
        }
    }
    return [...found.values()].slice(1);
  }
}
