import { type KeyboardEvent, type RefObject, useEffect, useState } from 'react';

const CELLS = '.table-row-handle, .port-row input, .port-row button';

export interface Cell {
  readonly row: number;
  readonly column: number;
}

function cellsOf(row: Element | null | undefined): HTMLElement[] {
  return [...(row?.querySelectorAll<HTMLElement>(CELLS) ?? [])];
}

/** The cell that has an element. Editors of code and open lists keep their keys. */
export function cellAt(target: EventTarget): Cell | undefined {
  if (!(target instanceof HTMLElement)) return undefined;
  const row = target.closest<HTMLElement>('[data-port-row]');
  const column = cellsOf(row).indexOf(target);
  return column < 0 ? undefined : { row: Number(row?.dataset.portRow), column };
}

/** Moves between the cells of a table with the arrow keys and Enter. `wanted` must be drawn. */
export function useCellKeys(
  table: RefObject<HTMLElement | null>,
  rows: number,
): { wanted?: Cell; focus(cell: Cell): void; onKeyDown(event: KeyboardEvent): Cell | undefined } {
  const [wanted, setWanted] = useState<Cell>();
  useEffect(() => {
    if (!wanted) return;
    const cell = cellsOf(table.current?.querySelector(`[data-port-row="${wanted.row}"]`))[
      wanted.column
    ];
    cell?.focus();
    if (cell instanceof HTMLInputElement) cell.select();
  }, [table, wanted]);

  const onKeyDown = (event: KeyboardEvent): Cell | undefined => {
    const { key, target, shiftKey, ctrlKey, metaKey, altKey } = event;
    const cell = cellAt(target);
    if (!cell || altKey || !(target instanceof HTMLElement) || target.ariaInvalid === 'true')
      return;
    const text = target instanceof HTMLInputElement && target.type === 'text' ? target : undefined;
    const isListOpen = target.hasAttribute('data-expanded');
    const far = ctrlKey || metaKey ? rows : 1;
    const moves: Record<string, readonly [number, number] | false | undefined> = {
      ArrowUp: !isListOpen && [-far, 0],
      ArrowDown: !isListOpen && [far, 0],
      Enter: text && far === 1 && [shiftKey ? -1 : 1, 0],
      ArrowLeft: !shiftKey && (!text || text.selectionStart === 0) && [0, -1],
      ArrowRight: !shiftKey && (!text || text.selectionEnd === text.value.length) && [0, 1],
    };
    const move = moves[key];
    if (!move) return;
    const next = {
      row: Math.max(0, Math.min(rows - 1, cell.row + move[0])),
      column: Math.max(0, cell.column + move[1]),
    };
    // Enter also ends the cell's own edit.
    if (key !== 'Enter') {
      event.preventDefault();
      event.stopPropagation();
    }
    setWanted(next);
    return next;
  };
  return { wanted, focus: setWanted, onKeyDown };
}
