import { useWindowEvent } from '@mantine/hooks';
import type { Position } from '@rowloom/mapping';
import { useReactFlow } from '@xyflow/react';
import { useRef } from 'react';
import { freePlace } from '../../board/places.ts';
import { pointerOf } from '../../board/under-pointer.ts';
import { useEditor } from '../editor.ts';

/** Where something new goes: where the pointer last was, if that is empty canvas, or else a free place. */
export function useFreeSpot(): () => Position {
  const editor = useEditor();
  const { screenToFlowPosition } = useReactFlow();
  const pointer = useRef<Position>(undefined);
  useWindowEvent('pointermove', (event) => {
    const { target } = event;
    if (!(target instanceof Element) || target.closest('[role="menu"]')) return;
    pointer.current = target.matches('.react-flow__pane') ? pointerOf(event) : undefined;
  });
  return () => {
    const at = pointer.current;
    pointer.current = undefined;
    if (!at)
      return freePlace(editor.document.content.layout, editor.view.getState().selection.nodes[0]);
    const { x, y } = screenToFlowPosition(at);
    return { x: Math.round(x), y: Math.round(y) };
  };
}
