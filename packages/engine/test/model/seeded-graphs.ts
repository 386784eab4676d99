import { insert } from '../support.ts';
import { RandomGraph } from './random-graph.ts';
import { MAPPLET, RANDOM_NODES } from './random-nodes.ts';

export const SMALL = { source: (graph) => graph.pick([0, 1, 5, 12, 20, 20, 20]), most: 300 };

export function graphOf(seed, sizes, kinds = undefined) {
  const graph = new RandomGraph(Math.imul(seed, 2654435761), sizes);
  const chosen =
    kinds ??
    Array.from({ length: 3 + graph.below(6) }, () => graph.pick(Object.keys(RANDOM_NODES)));
  for (const kind of ['source', ...chosen]) RANDOM_NODES[kind](graph);
  return { graph, expected: graph.finish() };
}

/** Gives a bench the mapping of a graph, and the tables that it reads. */
export async function adoptGraph(bench, graph) {
  for (const [name, { ports, rows }] of graph.tables) {
    const columns = Object.entries(ports).map(
      ([port, type]) => `${port} ${type === 'text' ? 'TEXT' : 'BIGINT'}`,
    );
    await bench.src.exec(
      `CREATE TABLE ${name} (${columns.join(', ')}); ${insert(name, rows.map(Object.values))}`,
    );
  }
  Object.assign(bench, { mapping: graph.mapping, mapplets: [MAPPLET] });
}
