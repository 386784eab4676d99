import { clamp } from '@mantine/hooks';
import { type KeyboardEvent, useState } from 'react';

export const HEADER = -1;
const PAGE_ROWS = 10;

/** By positions among what is shown. */
export interface Spot {
  readonly row: number;
  readonly column: number;
}

export interface Range {
  readonly top: number;
  readonly bottom: number;
  readonly left: number;
  readonly right: number;
}

export interface Cursor {
  readonly at?: Spot;
  readonly range?: Range;
  /** @param extending the cells from where it was are selected */
  moveTo(spot: Spot, extending?: boolean): void;
  selectAll(): void;
  /** Where a key takes it, if anywhere. */
  spotAfter(event: KeyboardEvent): Spot | undefined;
}

export function useCursor(rows: number, columns: number): Cursor {
  const [spots, setSpots] = useState<{ anchor: Spot; at: Spot }>();
  const within = ({ row, column }: Spot): Spot => ({
    row: clamp(row, HEADER, rows - 1),
    column: clamp(column, 0, columns - 1),
  });
  const [anchor, at] = spots && columns > 0 ? [within(spots.anchor), within(spots.at)] : [];
  return {
    at,
    range: anchor &&
      at && {
        top: Math.min(anchor.row, at.row),
        bottom: Math.max(anchor.row, at.row),
        left: Math.min(anchor.column, at.column),
        right: Math.max(anchor.column, at.column),
      },
    moveTo: (spot, extending) =>
      setSpots((before) => ({ anchor: extending && before ? before.anchor : spot, at: spot })),
    selectAll: () =>
      setSpots({ anchor: { row: rows - 1, column: columns - 1 }, at: { row: HEADER, column: 0 } }),
    spotAfter({ key, ctrlKey, metaKey }) {
      const { row, column } = at ?? { row: HEADER, column: 0 };
      const [down, across] = ctrlKey || metaKey ? [rows, columns] : [1, 1];
      const moves: Record<string, Spot | undefined> = {
        ArrowUp: { row: row > 0 ? Math.max(0, row - down) : HEADER, column },
        ArrowDown: { row: row + down, column },
        ArrowLeft: { row, column: column - across },
        ArrowRight: { row, column: column + across },
        PageUp: { row: Math.max(0, row - PAGE_ROWS), column },
        PageDown: { row: row + PAGE_ROWS, column },
        Home: { row, column: 0 },
        End: { row, column: columns },
      };
      const spot = moves[key];
      return spot && within(spot);
    },
  };
}
