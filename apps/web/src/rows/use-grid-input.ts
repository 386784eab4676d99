import { type HTMLAttributes, type KeyboardEvent, type MouseEvent, useState } from 'react';
import type { OpenedColumn } from './column-menu.tsx';
import { copyCells } from './copying.ts';
import { type Cursor, HEADER, type Spot } from './grid-cursor.ts';
import type { ColumnLayout } from './grid-layout.ts';
import type { GridRow, GridView } from './grid-view.ts';

interface Grid<Row> {
  readonly layout: readonly ColumnLayout[];
  readonly rows: readonly Row[];
  readonly view: GridView;
  readonly cursor: Cursor;
  readonly canSort: boolean;
  reveal(spot: Spot): void;
  onPick?(row: Row): void;
}

interface GridInput {
  readonly handlers: HTMLAttributes<HTMLElement>;
  readonly opened?: OpenedColumn;
  closeMenu(): void;
}

function spotOf({ target }: MouseEvent): Spot | undefined {
  const cell = target instanceof Element ? target.closest<HTMLElement>('[data-column]') : null;
  const row = cell?.closest('tr')?.dataset.row;
  return cell ? { row: Number(row ?? HEADER), column: Number(cell.dataset.column) } : undefined;
}

/** The pointer and the keyboard in a grid, which is one stop for the Tab key. */
export function useGridInput<Row extends GridRow>(grid: Grid<Row>): GridInput {
  const { layout, rows, view, cursor, canSort, reveal, onPick } = grid;
  const [opened, setOpened] = useState<OpenedColumn>();

  const openMenu = (host: Element, position: number): void => {
    const box = host.querySelector(`th[data-column="${position}"]`)?.getBoundingClientRect();
    const column = layout[position]?.name;
    if (box && column !== undefined) setOpened({ column, x: box.left, y: box.bottom });
  };
  const activate = ({ row, column: position }: Spot): void => {
    const [picked, column = ''] = [rows[row], layout[position]?.name];
    if (picked) onPick?.(picked);
    if (row !== HEADER || !canSort) return;
    const { sort } = view;
    const next =
      sort?.column === column
        ? !sort.descending && { column, descending: true }
        : { column, descending: false };
    view.set({ sort: next || undefined });
  };
  const actionOf = (event: KeyboardEvent): (() => void) | undefined => {
    const { key, shiftKey, altKey, currentTarget } = event;
    const { at, range } = cursor;
    const letter = event.ctrlKey || event.metaKey ? key.toLowerCase() : '';
    if (letter === 'a') return cursor.selectAll;
    if (letter === 'c') return () => copyCells(layout, rows, range);
    if (at && key === 'Enter' && !letter) return () => activate(at);
    if (at && (key === 'ContextMenu' || (altKey && key === 'ArrowDown')))
      return () => openMenu(currentTarget, at.column);
    const spot = altKey ? undefined : cursor.spotAfter(event);
    if (!spot) return undefined;
    return () => {
      cursor.moveTo(spot, shiftKey);
      reveal(spot);
    };
  };
  const withSpot =
    (act: (spot: Spot, event: MouseEvent) => unknown) =>
    (event: MouseEvent): void => {
      const spot = spotOf(event);
      if (spot) act(spot, event);
    };
  const handlers: GridInput['handlers'] = {
    onKeyDown(event) {
      const action = actionOf(event);
      if (action) event.preventDefault();
      action?.();
    },
    onMouseDown: withSpot(
      (spot, { shiftKey, button }) => button === 0 && cursor.moveTo(spot, shiftKey),
    ),
    onMouseOver: withSpot(
      (spot, { buttons, currentTarget }) =>
        buttons === 1 && currentTarget === document.activeElement && cursor.moveTo(spot, true),
    ),
    onClick: withSpot((spot, { shiftKey, target, currentTarget }) => {
      if (target instanceof Element && target.closest('[data-menu]'))
        openMenu(currentTarget, spot.column);
      else if (!shiftKey) activate(spot);
    }),
    onContextMenu: withSpot((spot, event) => {
      event.preventDefault();
      openMenu(event.currentTarget, spot.column);
    }),
  };
  return { handlers, opened, closeMenu: () => setOpened(undefined) };
}
