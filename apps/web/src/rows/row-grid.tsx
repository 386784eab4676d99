import type { Grid, PlannedRow } from '@rowloom/mapping';
import { type Cell, familyOf, parseType } from '@rowloom/values';
import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useCallback, useMemo, useRef } from 'react';
import { CellText } from './cell-text.tsx';
import './rows.css';

const ROW_HEIGHT = 26;
const CHARACTER_WIDTH = 7.4;
const MEASURED_ROWS = 100;
const ARROW = ' → ';
const UNKNOWN = '–';

type GridRow = Pick<PlannedRow, 'values' | 'old' | 'unknown'>;

interface RowGridProps<Row> {
  readonly label: string;
  readonly columns: Grid['columns'];
  readonly rows: readonly Row[];
  /** The characters that a column may grow to. */
  readonly longest?: number;
  /** A first column that says something about each row. */
  readonly lead?: { readonly title: string; readonly width: number; render(row: Row): ReactNode };
}

interface ColumnLayout {
  readonly index: number;
  readonly name: string;
  readonly type: string;
  readonly className?: string;
  readonly width: number;
}

function lengthOf({ values, old = {}, unknown }: GridRow, index: number): number {
  const own = unknown?.includes(index) ? UNKNOWN.length : (values[index]?.length ?? 4);
  return index in old ? (old[index]?.length ?? 4) + ARROW.length + own : own;
}

function layoutOf(
  columns: Grid['columns'],
  rows: readonly GridRow[],
  longest: number,
): ColumnLayout[] {
  const changed = rows.filter(({ old }) => old).slice(0, MEASURED_ROWS);
  const measured = [...rows.slice(0, MEASURED_ROWS), ...changed];
  const most = changed.length > 0 ? longest * 1.4 : longest;
  return columns.map(({ name, type }, index) => {
    const lengths = measured.map((row) => lengthOf(row, index));
    const characters = Math.min(Math.max(name.length * 1.1, type.length * 0.8, ...lengths), most);
    const parsed = parseType(type);
    const className = parsed && familyOf(parsed) === 'number' ? 'number' : undefined;
    return { index, name, type, className, width: Math.ceil(characters * CHARACTER_WIDTH) + 24 };
  });
}

export function ValueCell({ value, className }: { value: Cell; className?: string }): ReactNode {
  return (
    <td className={className} title={value && value.length > 40 ? value.slice(0, 2000) : undefined}>
      <CellText value={value} />
    </td>
  );
}

function GridCell({ row, column }: { row: GridRow; column: ColumnLayout }): ReactNode {
  const { index, className = '' } = column;
  const [value = null, old] = [row.values[index], row.old?.[index]];
  if (row.unknown?.includes(index))
    return (
      <td className={className} title="The load gives it no value">
        <span className="absent">{UNKNOWN}</span>
      </td>
    );
  if (old === undefined) return <ValueCell value={value} className={column.className} />;
  return (
    <td
      className={`${className} changed`}
      title={`${old ?? 'NULL'}${ARROW}${value ?? 'NULL'}`.slice(0, 2000)}
    >
      <del>
        <CellText value={old} />
      </del>
      {ARROW}
      <ins>
        <CellText value={value} />
      </ins>
    </td>
  );
}

/** Only the rows and columns in view are drawn. Empty cells of the right size stand for the rest. */
export function RowGrid<Row extends GridRow>({
  label,
  columns,
  rows,
  lead,
  longest = 44,
}: RowGridProps<Row>): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const getScrollElement = (): HTMLDivElement | null => scroller.current;
  const layout = useMemo(() => layoutOf(columns, rows, longest), [columns, rows, longest]);
  const down = useVirtualizer({
    count: rows.length,
    getScrollElement,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  const across = useVirtualizer({
    horizontal: true,
    count: layout.length,
    getScrollElement,
    estimateSize: (index) => layout[index]?.width ?? 0,
    // Widths are measured again when this function changes.
    getItemKey: useCallback((index: number) => layout[index]?.name ?? index, [layout]),
    overscan: 5,
  });
  const [rowItems, columnItems] = [down.getVirtualItems(), across.getVirtualItems()];
  const shownColumns = columnItems.flatMap(({ index }) => layout[index] ?? []);
  const shownRows = rowItems.flatMap(({ index }) =>
    rows.slice(index, index + 1).map((row) => ({ index, row })),
  );
  return (
    <div className="grid" ref={scroller}>
      <table
        aria-label={label}
        aria-rowcount={rows.length + 1}
        style={{ width: across.getTotalSize() + (lead?.width ?? 0) }}
      >
        <thead>
          <tr>
            {lead && (
              <th className="lead" style={{ width: lead.width }}>
                {lead.title}
              </th>
            )}
            <td className="spacer" style={{ width: columnItems[0]?.start ?? 0 }} />
            {shownColumns.map(({ index, name, type, className, width }) => (
              <th key={index} className={className} style={{ width }}>
                {name}
                <small>{type}</small>
              </th>
            ))}
            <td className="spacer" />
          </tr>
        </thead>
        <tbody className="mono">
          <tr style={{ height: rowItems[0]?.start ?? 0 }} />
          {shownRows.map(({ index, row }) => (
            <tr key={index} data-row aria-rowindex={index + 2}>
              {lead && <td className="lead">{lead.render(row)}</td>}
              <td className="spacer" />
              {shownColumns.map((column) => (
                <GridCell key={column.index} row={row} column={column} />
              ))}
              <td className="spacer" />
            </tr>
          ))}
          <tr style={{ height: down.getTotalSize() - (rowItems.at(-1)?.end ?? 0) }} />
        </tbody>
      </table>
    </div>
  );
}
