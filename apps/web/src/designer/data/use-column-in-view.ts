import type { Grid } from '@rowloom/mapping';
import { useEffect, useEffectEvent, useRef } from 'react';
import type { GridView } from '../../rows/grid-view.ts';
import { useView } from '../editor.ts';

/** Scrolls a preview to the column of the selected port, and to one that an edit has just added. */
export function useColumnInView(columns: Grid['columns'], view: GridView): void {
  const show = useEffectEvent((column: string) => view.set({ sought: { column } }));
  const port = useView(({ selection }) => selection.port?.port);
  useEffect(() => {
    if (port !== undefined) show(port);
  }, [port]);

  const known = useRef(columns);
  useEffect(() => {
    const names = new Set(known.current.map(({ name }) => name));
    const added = columns.find(({ name }) => !names.has(name));
    known.current = columns;
    if (added) show(added.name);
  }, [columns]);
}
