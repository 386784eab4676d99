import type { Position } from '@rowloom/mapping';
import {
  type Dimensions,
  type Node,
  type NodeChangeset,
  useReactFlowStoreApi,
} from '@xyflow/react';
import { useMemo, useState } from 'react';
import type { Layout } from './places.ts';
import { useKept } from './use-kept.ts';

export interface CardHandlers {
  /** Called when a drag ends, with the cards that it moved. */
  onMove(moved: Layout, isTidied?: boolean): void;
  onPick(change: (selected: readonly string[]) => string[]): void;
}

function placed<Card extends Node>(
  cards: readonly Card[],
  places: ReadonlyMap<string, Position>,
): Card[] {
  return cards.map((card) => {
    const position = places.get(card.id);
    return position ? { ...card, position } : card;
  });
}

/** Adds to a file's cards what only React Flow knows: their sizes, and their places during a drag. */
export function useCards<Card extends Node>(
  cards: readonly Card[],
  { onMove, onPick }: CardHandlers,
): { nodes: Card[]; onNodesChange(changes: NodeChangeset<Card>): void } {
  const [sizes, setSizes] = useState<ReadonlyMap<string, Dimensions | undefined>>(new Map());
  const { optionsStore } = useReactFlowStoreApi();
  // A drag changes this in place and tells React Flow itself, so that the board is not rendered in every frame.
  const [dragged, setDragged] = useState(new Map<string, Position>());
  const resting = useKept(
    useMemo(() => cards.map((card) => ({ ...card, measured: sizes.get(card.id) })), [cards, sizes]),
  );
  const nodes = useMemo(() => placed(resting, dragged), [resting, dragged]);

  const onNodesChange = (changes: NodeChangeset<Card>): void => {
    const measured = changes
      .getByType('dimensions')
      .map(({ id, dimensions }) => [id, dimensions] as const);
    if (measured.length > 0) setSizes((before) => new Map([...before, ...measured]));

    // A note that is resized saves its own place.
    const isResizing = changes.getByType('dimensions').some(({ resizing }) => resizing);
    const moves = isResizing ? [] : changes.getByType('position');
    if (moves.some((move) => move.dragging)) {
      for (const { id, position } of moves) if (position) dragged.set(id, position);
      optionsStore.getState().setNodes(placed(resting, dragged));
    } else if (moves.length > 0) {
      const places = moves.flatMap(({ id, position }) =>
        position ? [[id, { x: Math.round(position.x), y: Math.round(position.y) }]] : [],
      );
      onMove(Object.fromEntries(places));
      setDragged(new Map());
    }

    const picks = changes.getByType('select');
    if (picks.length === 0) return;
    onPick((before) => [
      ...before.filter((name) => !picks.some(({ id }) => id === name)),
      ...picks.filter(({ selected }) => selected).map(({ id }) => id),
    ]);
  };
  return { nodes, onNodesChange };
}
