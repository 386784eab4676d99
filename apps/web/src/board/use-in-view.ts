import {
  type Edge,
  type Node,
  useNodesInitialized,
  useReactFlow,
  useReactFlowStoreApi,
} from '@xyflow/react';
import { useEffect, useEffectEvent, useRef } from 'react';
import { boxOf } from './arranging.ts';
import { FIT } from './places.ts';

/** Tells whether a card can be seen whole. */
export function useIsInView(): (node: Node) => boolean {
  const { flowToScreenPosition } = useReactFlow();
  const store = useReactFlowStoreApi();
  return (node) => {
    const frame = store.optionsStore.getState().domNode?.getBoundingClientRect();
    const { x, y, width, height } = boxOf(node);
    const [start, end] = [
      flowToScreenPosition({ x, y }),
      flowToScreenPosition({ x: x + width, y: y + height }),
    ];
    return (
      !frame ||
      (start.x >= frame.left &&
        start.y >= frame.top &&
        end.x <= frame.right &&
        end.y <= frame.bottom)
    );
  };
}

/**
 * Shows all cards once they and the panels have their sizes, and after that brings each new
 * selection into view, unless the pointer made it on the canvas.
 */
export function useKeepInView(
  nodes: readonly Node[],
  edges: readonly Edge[],
  isByPointer: () => boolean,
): void {
  const { fitView, getZoom } = useReactFlow();
  const isInView = useIsInView();
  const isMeasured = useNodesInitialized();
  const isOpening = useRef(nodes.length > 0);
  const edge = edges.find(({ selected }) => selected);
  const wanted = nodes.filter(({ id, selected }) => selected || id === edge?.target);
  const selection = wanted.map(({ id }) => id).join();
  const shown = useRef(selection);
  const show = useEffectEvent(() => {
    if (wanted.length > 0 && !isByPointer() && !wanted.every(isInView))
      void fitView({ nodes: wanted, maxZoom: getZoom(), duration: 200 });
  });
  useEffect(() => {
    if (!isMeasured) return;
    if (isOpening.current) requestAnimationFrame(() => fitView(FIT));
    else if (shown.current !== selection) show();
    isOpening.current = false;
    shown.current = selection;
  }, [isMeasured, selection, fitView]);
}
