import type { Position } from '@rowloom/mapping';
import type { Dimensions, Node, NodeChangeset } from '@xyflow/react';
import { useMemo, useState } from 'react';
import type { Layout } from './places.ts';
import { useKept } from './use-kept.ts';

export interface CardHandlers {
  /** Called when a drag ends, with the cards that it moved. */
  onMove(moved: Layout, isTidied?: boolean): void;
  onPick(change: (selected: readonly string[]) => string[]): void;
}

/** Adds to a file's cards what only React Flow knows: their sizes, and their places during a drag. */
export function useCards<Card extends Node>(
  cards: readonly Card[],
  { onMove, onPick }: CardHandlers,
): { nodes: Card[]; onNodesChange(changes: NodeChangeset<Card>): void } {
  const [sizes, setSizes] = useState<ReadonlyMap<string, Dimensions | undefined>>(new Map());
  const [dragged, setDragged] = useState<ReadonlyMap<string, Position | undefined>>(new Map());
  const resting = useKept(
    useMemo(() => cards.map((card) => ({ ...card, measured: sizes.get(card.id) })), [cards, sizes]),
  );
  const nodes = useMemo(
    () =>
      resting.map((node) =>
        dragged.has(node.id) ? { ...node, position: dragged.get(node.id) ?? node.position } : node,
      ),
    [resting, dragged],
  );

  const onNodesChange = (changes: NodeChangeset<Card>): void => {
    const measured = changes
      .getByType('dimensions')
      .map(({ id, dimensions }) => [id, dimensions] as const);
    if (measured.length > 0) setSizes((before) => new Map([...before, ...measured]));

    // A note that is resized saves its own place.
    const isResizing = changes.getByType('dimensions').some(({ resizing }) => resizing);
    const moves = isResizing ? [] : changes.getByType('position');
    if (moves.some((move) => move.dragging))
      setDragged(new Map(moves.map(({ id, position }) => [id, position])));
    else if (moves.length > 0) {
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
