import { Graph, layout as layOut } from '@dagrejs/dagre';
import { CARD } from '@rowloom/mapping';
import type { Layout } from '../board/places.ts';
import type { LinkEnds } from './editor.ts';

/** With room for the line that shows a run's status. */
const SIZE = { width: CARD.width, height: CARD.height + 26 };
const GAP = { across: 110, down: 22 };

/** Places for all tasks. Those that have none are set out by their links, below the others. */
export function arranged(
  names: readonly string[],
  links: readonly LinkEnds[],
  saved: Layout,
): Layout {
  const placed = names.filter((name) => Object.hasOwn(saved, name));
  if (placed.length === names.length) return saved;
  const loose = new Set(names.filter((name) => !Object.hasOwn(saved, name)));
  const among = links.filter(({ from, to }) => loose.has(from) && loose.has(to));
  const linked = new Set(among.flatMap(({ from, to }) => [from, to]));
  const graph = new Graph().setGraph({ rankdir: 'LR', ranksep: GAP.across, nodesep: GAP.down });
  for (const name of linked) graph.setNode(name, { ...SIZE });
  for (const { from, to } of among) graph.setEdge(from, to, {});
  layOut(graph);

  const step = { x: SIZE.width + GAP.across, y: SIZE.height + GAP.down };
  const below = (layout: Layout): number =>
    Math.max(
      -step.y,
      ...names.map((name) => (Object.hasOwn(layout, name) ? (layout[name]?.y ?? 0) : -step.y)),
    ) + step.y;
  const top = below(saved);
  const layout = { ...saved };
  for (const name of linked) {
    const { x = 0, y = 0 } = graph.node(name);
    layout[name] = { x: Math.round(x - SIZE.width / 2), y: Math.round(top + y - SIZE.height / 2) };
  }
  const [rest, restTop] = [[...loose].filter((name) => !linked.has(name)), below(layout)];
  const columns = rest.length > 3 ? Math.ceil(Math.sqrt(rest.length)) : 1;
  for (const [index, name] of rest.entries())
    layout[name] = {
      x: (index % columns) * step.x,
      y: restTop + Math.floor(index / columns) * step.y,
    };
  return layout;
}
