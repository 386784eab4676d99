import { CARD, type Position } from '@rowloom/mapping';
import type { Layout } from '../../board/places.ts';

/** An expanded card is wider, and the wires of its ports want room beside it. */
const ACROSS = 130;
const EXPANDED_HEIGHT = 430;

/** How far each card steps aside for the expanded ones. The file keeps their places as they were. */
export function shiftsFor(layout: Layout, expanded: ReadonlySet<string>): Map<string, Position> {
  const cards = Object.entries(layout)
    .map(([name, place]) => ({ name, ...place, shift: { x: 0, y: 0 } }))
    .toSorted((a, b) => a.y - b.y);
  const open = cards.filter(({ name }) => expanded.has(name));
  let edge = Number.NEGATIVE_INFINITY;
  for (const { x } of open.toSorted((a, b) => a.x - b.x)) {
    if (x < edge) continue;
    edge = x + CARD.width;
    for (const card of cards) if (card.x >= edge) card.shift.x += ACROSS;
  }
  for (const { x, y, shift } of open) {
    const below = cards.filter((card) => card.y > y && Math.abs(card.x - x) < CARD.width);
    const top = Math.min(...below.map((card) => card.y + card.shift.y));
    const down = Math.max(0, y + shift.y + EXPANDED_HEIGHT - top);
    for (const card of below) card.shift.y += down;
  }
  return new Map(cards.map(({ name, shift }) => [name, shift]));
}

export function shifted(place: Position, shift: Position | undefined, sign = 1): Position {
  return shift ? { x: place.x + sign * shift.x, y: place.y + sign * shift.y } : place;
}
