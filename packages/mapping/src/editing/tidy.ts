import { Graph, layout as layOut } from '@dagrejs/dagre';
import type { Position } from '../files/mapping.ts';

export const CARD = { width: 148, height: 76 };

export interface Box extends Position {
  readonly id: string;
  readonly width: number;
  readonly height: number;
}

/** From left to right along their edges, starting at the corner that they have now. */
export function tidied(
  boxes: readonly Box[],
  edges: readonly { source: string; target: string }[],
): Record<string, Position> {
  const graph = new Graph().setGraph({ rankdir: 'LR', ranksep: 62, nodesep: 28 });
  // Dagre keeps nodes in plain objects, where a name such as `constructor` is taken.
  const keyOf = (id: string): string => `card ${id}`;
  for (const { id, width, height } of boxes) graph.setNode(keyOf(id), { width, height });
  for (const { source, target } of edges)
    if (graph.hasNode(keyOf(source)) && graph.hasNode(keyOf(target)))
      graph.setEdge(keyOf(source), keyOf(target), {});
  layOut(graph);
  const [left, top] = [Math.min(...boxes.map(({ x }) => x)), Math.min(...boxes.map(({ y }) => y))];
  return Object.fromEntries(
    boxes.map(({ id, width, height }) => {
      const { x = 0, y = 0 } = graph.node(keyOf(id));
      return [id, { x: Math.round(left + x - width / 2), y: Math.round(top + y - height / 2) }];
    }),
  );
}
