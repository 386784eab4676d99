import { CARD, type Position } from '@rowloom/mapping';
import { useReactFlow, useReactFlowStoreApi } from '@xyflow/react';

/** Below this zoom, cards give their room to their names. */
export const FAR = 0.7;
export const FIT = { padding: 20, maxZoom: 1 };
/** Time for React Flow to measure a card. It is hidden until then. */
export const MEASURING_MS = 100;
export const NOTE_TYPE = 'note';
export const ON_CANVAS = '.canvas';
export const STEP = { x: 210, y: 100 };

export type Layout = Readonly<Record<string, Position>>;

/** A free place to the right of the selected card, or of all cards. */
export function freePlace(layout: Layout, selected: string | undefined): Position {
  const taken = Object.values(layout);
  const anchor = layout[selected ?? ''] ?? taken.toSorted((a, b) => b.x - a.x)[0];
  const place = anchor ? { x: anchor.x + STEP.x, y: anchor.y } : { x: 40, y: 80 };
  while (
    taken.some(({ x, y }) => Math.abs(x - place.x) < CARD.width && Math.abs(y - place.y) < STEP.y)
  )
    place.y += STEP.y;
  return place;
}

/** For after a card is added: gives the canvas the keyboard and, unless the user placed the card, shows it. */
export function useReveal(): (wasPlaced: boolean) => void {
  const { fitView, getZoom } = useReactFlow();
  const store = useReactFlowStoreApi();
  return (wasPlaced) => {
    const { domNode } = store.optionsStore.getState();
    domNode?.focus();
    setTimeout(() => {
      const card = domNode?.querySelector<HTMLElement>('.react-flow__node.selected');
      if (document.activeElement === domNode) card?.focus({ preventScroll: true });
    }, MEASURING_MS);
    if (!wasPlaced) void fitView({ maxZoom: getZoom(), duration: 200 });
  };
}
