import type { Grid } from '@rowloom/mapping';
import { type Cell, familyOf, parseType } from '@rowloom/values';
import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useMemo, useRef } from 'react';
import './rows.css';

const ROW_HEIGHT = 26;
const CHARACTER_WIDTH = 7.4;
const LONGEST_SHOWN = 300;

interface RowGridProps<Row> {
  readonly label: string;
  readonly columns: Grid['columns'];
  readonly rows: readonly Row[];
  /** A first column that says something about each row. */
  readonly lead?: { readonly title: string; readonly width: number; render(row: Row): ReactNode };
}

function CellText({ value }: { value: Cell }): ReactNode {
  if (value === null) return <span className="absent">NULL</span>;
  if (value === '') return <span className="absent">empty</span>;
  return value.slice(0, LONGEST_SHOWN).replace(/\r?\n|\r/g, '↵');
}

export function RowGrid<Row extends Grid['rows'][number]>({
  label,
  columns,
  rows,
  lead,
}: RowGridProps<Row>): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 16,
  });
  const layout = useMemo(
    () =>
      columns.map(({ name, type }, index) => {
        const lengths = rows.slice(0, 200).map((row) => row.values[index]?.length ?? 4);
        const characters = Math.min(Math.max(name.length * 1.1, type.length * 0.8, ...lengths), 44);
        const parsed = parseType(type);
        const className = parsed && familyOf(parsed) === 'number' ? 'number' : undefined;
        return { name, type, className, width: Math.ceil(characters * CHARACTER_WIDTH) + 24 };
      }),
    [columns, rows],
  );
  const items = virtual.getVirtualItems();
  const width = layout.reduce((sum, column) => sum + column.width, lead?.width ?? 0);
  return (
    <div className="grid" ref={scroller}>
      <table aria-label={label} aria-rowcount={rows.length + 1} style={{ width }}>
        <thead>
          <tr>
            {lead && <th style={{ width: lead.width }}>{lead.title}</th>}
            {layout.map(({ name, type, className, width }) => (
              <th key={name} className={className} style={{ width }}>
                {name}
                <small>{type}</small>
              </th>
            ))}
            <th aria-label="End of the row" style={{ padding: 0 }} />
          </tr>
        </thead>
        <tbody className="mono">
          <tr style={{ height: items[0]?.start ?? 0 }} />
          {items.flatMap(({ index }) =>
            rows.slice(index, index + 1).map((row) => (
              <tr key={index} data-row aria-rowindex={index + 2}>
                {lead && <td>{lead.render(row)}</td>}
                {layout.map(({ name, className }, column) => {
                  const value = row.values[column] ?? null;
                  const title = value && value.length > 40 ? value.slice(0, 2000) : undefined;
                  return (
                    <td key={name} className={className} title={title}>
                      <CellText value={value} />
                    </td>
                  );
                })}
                <td style={{ padding: 0 }} />
              </tr>
            )),
          )}
          <tr style={{ height: virtual.getTotalSize() - (items.at(-1)?.end ?? 0) }} />
        </tbody>
      </table>
    </div>
  );
}
