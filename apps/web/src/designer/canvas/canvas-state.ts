import type { GroupRef, PortRef, Position } from '@rowloom/mapping';
import { createStore, type StoreApi, useStore } from 'zustand';
import { type Editor, useEditor } from '../editor.ts';
import { shiftsFor } from './room.ts';

export type Side = 'in' | 'out';

/** What the canvas of a mapping shows, beside the selection, and does not save. */
export interface CanvasState {
  readonly expanded: ReadonlySet<string>;
  /** How far cards are drawn from their places, to make room for the expanded ones. */
  readonly shifts: ReadonlyMap<string, Position>;
  /** For each expanded node, the handles of the ports that are scrolled into view. */
  readonly shown: ReadonlyMap<string, readonly string[]>;
  /** The output ports that the next wire from their group takes. */
  readonly picked?: { readonly from: GroupRef; readonly ports: ReadonlySet<string> };
  /** The ids of the selected notes. */
  readonly notes: readonly string[];
}

const STATES = new WeakMap<Editor, StoreApi<CanvasState>>();

export function canvasOf(editor: Editor): StoreApi<CanvasState> {
  const store =
    STATES.get(editor) ??
    createStore<CanvasState>(() => ({
      expanded: new Set(),
      shifts: new Map(),
      shown: new Map(),
      notes: [],
    }));
  STATES.set(editor, store);
  return store;
}

export function useCanvas<T>(selector: (state: CanvasState) => T): T {
  return useStore(canvasOf(useEditor()), selector);
}

export function setExpanded(editor: Editor, names: readonly string[], isExpanded: boolean): void {
  const before = [...canvasOf(editor).getState().expanded];
  const expanded = new Set(
    isExpanded ? [...before, ...names] : before.filter((name) => !names.includes(name)),
  );
  canvasOf(editor).setState({
    expanded,
    shifts: shiftsFor(editor.document.content.layout, expanded),
  });
}

/** React Flow takes an empty id for none. */
export function handleOf(side: Side, { group, port }: Partial<PortRef>): string {
  return port === undefined ? `${side}.${group}` : `${side}.${group}.${port}`;
}

export function parseHandle(id = ''): { group: string; port?: string } {
  const [, group = '', port] = id.split('.');
  return { group, port };
}
