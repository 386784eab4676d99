import { IconArrowDown, IconArrowUp, IconChevronDown, IconPinFilled } from '@tabler/icons-react';
import { memo, type ReactNode } from 'react';
import { CellText, ChangeText, titleOf } from './cell-text.tsx';
import { ColumnProfile } from './column-profile.tsx';
import type { ColumnLayout } from './grid-layout.ts';
import type { GridRow } from './grid-view.ts';

interface CellProps {
  readonly column: ColumnLayout;
  /** That of its column among those shown. */
  readonly position: number;
  readonly mark?: 'cursor' | 'selected';
}

function lookOf({ column: { isNumber, left }, position, mark }: CellProps, more = ''): object {
  return {
    className: `${isNumber ? 'number' : ''} ${left === undefined ? '' : 'pinned'} ${more}`,
    style: left === undefined ? undefined : { left },
    'data-column': position,
    'data-mark': mark,
  };
}

export const GridCell = memo(function GridCell({
  row,
  ...props
}: CellProps & { row: GridRow }): ReactNode {
  const { index } = props.column;
  const [value = null, old] = [row.values[index], row.old?.[index]];
  if (row.unknown?.includes(index))
    return (
      <td {...lookOf(props)} title="The load gives it no value">
        <span className="absent">–</span>
      </td>
    );
  if (old === undefined)
    return (
      <td {...lookOf(props)} title={titleOf(value)}>
        <CellText value={value} />
      </td>
    );
  return (
    <td
      {...lookOf(props, 'changed')}
      title={`${old ?? 'NULL'} → ${value ?? 'NULL'}`.slice(0, 2000)}
    >
      <ChangeText old={old} value={value} />
    </td>
  );
});

interface HeadProps extends CellProps {
  readonly sort?: 'ascending' | 'descending';
  /** The rows to profile, if any. */
  readonly profiled?: readonly GridRow[];
}

export const HeadCell = memo(function HeadCell({ sort, profiled, ...props }: HeadProps): ReactNode {
  const { name, type, index, width, left } = props.column;
  const Sign = sort === 'ascending' ? IconArrowUp : IconArrowDown;
  return (
    <th {...lookOf(props)} style={{ width, left }} aria-sort={sort}>
      {name}
      {sort && <Sign size={12} />}
      {left !== undefined && <IconPinFilled size={10} title="pinned" />}
      <small>{type}</small>
      <span className="column-button" data-menu aria-hidden>
        <IconChevronDown size={13} />
      </span>
      {profiled && <ColumnProfile rows={profiled} index={index} type={type} />}
    </th>
  );
});
