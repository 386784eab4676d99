import { VisuallyHidden } from '@mantine/core';
import type { Grid } from '@rowloom/mapping';
import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useCallback, useEffect, useMemo, useRef } from 'react';
import { ColumnMenu } from './column-menu.tsx';
import { copyCells } from './copying.ts';
import { GridCell, HeadCell } from './grid-cells.tsx';
import { type Cursor, HEADER, type Spot, useCursor } from './grid-cursor.ts';
import { type ColumnLayout, layoutOf } from './grid-layout.ts';
import type { GridRow, GridView } from './grid-view.ts';
import { useGridInput } from './use-grid-input.ts';
import './rows.css';

const ROW_HEIGHT = 26;
const HEAD_HEIGHT = { plain: 36, profiled: 76 };

/** Where a grid has been scrolled to. The grid writes to it, so that a later one can start there. */
export interface ScrollPlace {
  top: number;
  left: number;
}

interface RowGridProps<Row> {
  readonly label: string;
  readonly columns: Grid['columns'];
  readonly rows: readonly Row[];
  /** All of them, if `rows` are the result of a search or a sort. Without these, it cannot be sorted. */
  readonly whole?: readonly Row[];
  readonly view: GridView;
  /** The characters that a column may grow to. */
  readonly longest?: number;
  /** A first column that says something about each row. */
  readonly lead?: { readonly title: string; readonly width: number; render(row: Row): ReactNode };
  readonly place?: ScrollPlace;
  isPicked?(row: Row): boolean;
  onPick?(row: NoInfer<Row>): void;
}

function markOf(
  { at, range }: Cursor,
  row: number,
  column: number,
): 'cursor' | 'selected' | undefined {
  if (at?.row === row && at.column === column) return 'cursor';
  const isIn =
    range &&
    range.top <= row &&
    row <= range.bottom &&
    range.left <= column &&
    column <= range.right;
  return isIn ? 'selected' : undefined;
}

function spoken({ at }: Cursor, layout: readonly ColumnLayout[], rows: readonly GridRow[]): string {
  const column = at && layout[at.column];
  if (!column) return '';
  return at.row === HEADER
    ? `Column ${column.name}`
    : `Row ${at.row + 1}, ${column.name}: ${rows[at.row]?.values[column.index]?.slice(0, 200) ?? 'NULL'}`;
}

/** Only the rows and columns in view are drawn. Empty cells of the right size stand for the rest. */
export function RowGrid<Row extends GridRow>(props: RowGridProps<Row>): ReactNode {
  const { label, columns, rows, whole, view, lead, longest = 44, place, isPicked, onPick } = props;
  const { pinned, hidden, showsProfiles, sought } = view;
  const scroller = useRef<HTMLDivElement>(null);
  const getScrollElement = (): HTMLDivElement | null => scroller.current;
  const [measured, start] = [whole ?? rows, lead?.width ?? 0];
  const layout = useMemo(
    () => layoutOf(columns, measured, { pinned, hidden, showsProfiles }, { longest, start }),
    [columns, measured, pinned, hidden, showsProfiles, longest, start],
  );
  const fixed = layout.filter(({ left }) => left !== undefined);
  const fixedWidth = fixed.reduce((sum, { width }) => sum + width, start);
  const headHeight = HEAD_HEIGHT[showsProfiles ? 'profiled' : 'plain'];
  const down = useVirtualizer({
    count: rows.length,
    getScrollElement,
    estimateSize: () => ROW_HEIGHT,
    paddingStart: headHeight,
    scrollPaddingStart: headHeight,
    initialOffset: place?.top,
    overscan: 6,
  });
  const across = useVirtualizer({
    horizontal: true,
    count: layout.length - fixed.length,
    getScrollElement,
    estimateSize: (index) => layout[fixed.length + index]?.width ?? 0,
    // Widths are measured again when this function changes.
    getItemKey: useCallback((index: number) => layout[index]?.name ?? index, [layout]),
    paddingStart: fixedWidth,
    scrollPaddingStart: fixedWidth,
    initialOffset: place?.left,
    overscan: 3,
  });
  const cursor = useCursor(rows.length, layout.length);
  const reveal = ({ row, column }: Spot): void => {
    if (row !== HEADER) down.scrollToIndex(row);
    if (column >= fixed.length) across.scrollToIndex(column - fixed.length);
  };
  const canSort = whole !== undefined;
  const { handlers, opened, closeMenu } = useGridInput({
    layout,
    rows,
    view,
    cursor,
    canSort,
    reveal,
    onPick,
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: only a new request scrolls
  useEffect(() => {
    const spot = { row: HEADER, column: layout.findIndex(({ name }) => name === sought?.column) };
    if (spot.column < 0) return;
    cursor.moveTo(spot);
    reveal(spot);
  }, [sought]);

  const [rowItems, columnItems] = [down.getVirtualItems(), across.getVirtualItems()];
  const loose = columnItems.map(({ index }) => fixed.length + index);
  const cells = (
    gap: ReactNode,
    cell: (column: ColumnLayout, position: number) => ReactNode,
  ): ReactNode => (
    <>
      {fixed.map(cell)}
      {gap}
      {loose.map((position) => layout[position] && cell(layout[position], position))}
      <td className="spacer" />
    </>
  );
  const head = (column: ColumnLayout, position: number): ReactNode => (
    <HeadCell
      key={column.index}
      column={column}
      position={position}
      mark={markOf(cursor, HEADER, position)}
      sort={
        view.sort?.column === column.name
          ? view.sort.descending
            ? 'descending'
            : 'ascending'
          : undefined
      }
      profiled={showsProfiles ? rows : undefined}
    />
  );
  const line = (row: Row, index: number): ReactNode => (
    <tr
      key={index}
      data-row={index}
      aria-rowindex={index + 2}
      aria-current={isPicked?.(row) || undefined}
    >
      {lead && (
        <td className="lead" data-column={cursor.at?.column ?? 0}>
          {lead.render(row)}
        </td>
      )}
      {cells(<td className="spacer" />, (column, position) => (
        <GridCell
          key={column.index}
          row={row}
          column={column}
          position={position}
          mark={markOf(cursor, index, position)}
        />
      ))}
    </tr>
  );
  const close = (): void => {
    closeMenu();
    scroller.current?.focus();
  };
  return (
    <>
      <div
        className="grid"
        ref={scroller}
        role="application"
        aria-label="Grid"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys move a cursor in it
        tabIndex={0}
        data-picks={onPick && true}
        onScroll={({ currentTarget: { scrollTop: top, scrollLeft: left } }) =>
          place && Object.assign(place, { top, left })
        }
        {...handlers}
      >
        <table
          aria-label={label}
          aria-rowcount={rows.length + 1}
          style={{ width: across.getTotalSize() }}
        >
          <thead>
            <tr style={{ height: headHeight }}>
              {lead && (
                <th className="lead" style={{ width: lead.width }}>
                  {lead.title}
                </th>
              )}
              {cells(
                <td
                  className="spacer"
                  style={{ width: (columnItems[0]?.start ?? fixedWidth) - fixedWidth }}
                />,
                head,
              )}
            </tr>
          </thead>
          <tbody className="mono">
            <tr style={{ height: (rowItems[0]?.start ?? headHeight) - headHeight }} />
            {rowItems.map(({ index }) => rows[index] && line(rows[index], index))}
            <tr style={{ height: down.getTotalSize() - (rowItems.at(-1)?.end ?? headHeight) }} />
          </tbody>
        </table>
      </div>
      <VisuallyHidden aria-live="polite">{spoken(cursor, layout, rows)}</VisuallyHidden>
      {opened && (
        <ColumnMenu
          opened={opened}
          view={view}
          canSort={canSort}
          onCopy={() =>
            copyCells(
              layout.filter(({ name }) => name === opened.column),
              rows,
            )
          }
          onClose={close}
        />
      )}
    </>
  );
}
