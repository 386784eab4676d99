import { Pagination } from '@mantine/core';
import { sameName } from '@rowloom/expression';
import { type ExpectedRows, exactCell, typeOf } from '@rowloom/mapping';
import { type Cell, countOf } from '@rowloom/values';
import { IconEye, IconEyeOff, IconX } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { IconButton, SmallButton } from '../shell/parts.tsx';
import { EditableCell } from './editable-cell.tsx';
import type { ShownTable } from './use-test-file.ts';

const MOST_CELLS = 1000;

interface RowsEditorProps {
  readonly label: string;
  readonly value: ExpectedRows;
  /** Absent if the mapping has no such table. */
  readonly table?: ShownTable;
  /** They are compared, and so may have columns to ignore. */
  readonly isExpected: boolean;
  onChange(value: ExpectedRows): void;
}

function problemOf(cell: Cell, type: string | undefined): string | undefined {
  const isStrange = cell !== null && type && exactCell(cell, typeOf(type)) === undefined;
  return isStrange ? `This is not a value of ${type}.` : undefined;
}

function withIgnoreToggled(value: ExpectedRows, column: string): ExpectedRows {
  const { ignore: before = [] } = value;
  const others = before.filter((name) => !sameName(name, column));
  const ignore = others.length < before.length ? others : [...others, column];
  return { ...value, ignore: ignore.length > 0 ? ignore : undefined };
}

export function RowsEditor(props: RowsEditorProps): ReactNode {
  const { label, value, table, isExpected, onChange } = props;
  const { columns, rows, ignore = [] } = value;
  const size = Math.max(1, Math.min(50, Math.floor(MOST_CELLS / columns.length)));
  const [chosen, setPage] = useState(1);
  const pages = Math.max(1, Math.ceil(rows.length / size));
  const start = (Math.min(chosen, pages) - 1) * size;
  const types = columns.map((name) => table?.columns.find((one) => sameName(one.name, name))?.type);

  const add = (): void => {
    onChange({ ...value, rows: [...rows, columns.map(() => null)] });
    setPage(Math.ceil((rows.length + 1) / size));
  };
  const heading = (name: string, at: number): ReactNode => {
    const isIgnored = ignore.some((one) => sameName(one, name));
    return (
      <th key={name}>
        <div className="column-head">
          <span>
            {name}
            <small>{isIgnored ? 'not compared' : types[at]}</small>
          </span>
          {isExpected && (
            <IconButton
              icon={isIgnored ? IconEyeOff : IconEye}
              label={`${isIgnored ? 'Compare' : 'Ignore'} ${name}`}
              onClick={() => onChange(withIgnoreToggled(value, name))}
            />
          )}
        </div>
      </th>
    );
  };
  const line = (row: Cell[], offset: number): ReactNode => {
    const index = start + offset;
    const remove = (): void => onChange({ ...value, rows: rows.toSpliced(index, 1) });
    return (
      <tr key={index} data-row>
        <td className="lead row-head">
          <IconButton icon={IconX} label={`Remove row ${index + 1}`} onClick={remove} />
          {index + 1}
        </td>
        {columns.map((name, at) => (
          <EditableCell
            key={name}
            label={`${name} of row ${index + 1}`}
            value={row[at] ?? null}
            problem={problemOf(row[at] ?? null, types[at])}
            onChange={(cell) => onChange({ ...value, rows: rows.with(index, row.with(at, cell)) })}
          />
        ))}
      </tr>
    );
  };
  return (
    <>
      <div className="grid test-grid">
        <table aria-label={label}>
          <thead>
            <tr>
              <th className="lead">Row</th>
              {columns.map(heading)}
            </tr>
          </thead>
          <tbody className="mono">{rows.slice(start, start + size).map(line)}</tbody>
        </table>
      </div>
      <div className="strip test-foot">
        <SmallButton onClick={add}>Add row</SmallButton>
        <span className="hint clipped" style={{ flex: 1 }}>
          {countOf(rows.length, 'row')}. Delete makes an empty cell NULL, and Enter makes it empty
          text.
        </span>
        {pages > 1 && (
          <Pagination size="xs" total={pages} value={start / size + 1} onChange={setPage} />
        )}
      </div>
    </>
  );
}
