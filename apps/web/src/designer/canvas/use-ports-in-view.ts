import { useReactFlow } from '@xyflow/react';
import { useEffect, useEffectEvent } from 'react';
import { FAR, MEASURING_MS } from '../../board/places.ts';
import { useIsInView } from '../../board/use-in-view.ts';
import { useEditor } from '../editor.ts';
import { canvasOf } from './canvas-state.ts';

/** So few expanded cards are shown together, since they are likely to be wired to each other. */
const MOST_TOGETHER = 3;

/** Brings cards that have just been expanded near enough to read their ports. */
export function usePortsInView(): void {
  const canvas = canvasOf(useEditor());
  const { fitView, getNodes, getZoom } = useReactFlow();
  const isInView = useIsInView();
  const show = useEffectEvent((names: readonly string[]) => {
    const nodes = getNodes().filter(({ id }) => names.includes(id));
    if (nodes.length > 0 && (getZoom() < FAR || !nodes.every(isInView)))
      void fitView({ nodes, padding: 16, maxZoom: Math.max(getZoom(), 0.9), duration: 200 });
  });
  useEffect(
    () =>
      canvas.subscribe(({ expanded }, before) => {
        const opened = [...expanded].filter((name) => !before.expanded.has(name));
        const wanted = expanded.size <= MOST_TOGETHER ? [...expanded] : opened;
        if (opened.length > 0) setTimeout(() => show(wanted), MEASURING_MS);
      }),
    [canvas],
  );
}
