import { Menu, Portal } from '@mantine/core';
import type { Position } from '@rowloom/mapping';
import {
  IconCopy,
  IconEyeOff,
  IconPin,
  IconPinnedOff,
  IconSortAscending,
  IconSortDescending,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { GridView } from './grid-view.ts';

export interface OpenedColumn extends Position {
  readonly column: string;
}

interface ColumnMenuProps {
  readonly opened: OpenedColumn;
  readonly view: GridView;
  readonly canSort: boolean;
  onCopy(): void;
  onClose(): void;
}

export function ColumnMenu({
  opened: { column, x, y },
  view,
  canSort,
  onCopy,
  onClose,
}: ColumnMenuProps): ReactNode {
  const isPinned = view.pinned.includes(column);
  const items = [
    ...(canSort
      ? [
          {
            Sign: IconSortAscending,
            label: 'Sort ascending',
            act: () => view.set({ sort: { column, descending: false } }),
          },
          {
            Sign: IconSortDescending,
            label: 'Sort descending',
            act: () => view.set({ sort: { column, descending: true } }),
          },
        ]
      : []),
    {
      Sign: isPinned ? IconPinnedOff : IconPin,
      label: isPinned ? 'Unpin' : 'Pin',
      act: () => view.toggle('pinned', column),
    },
    { Sign: IconEyeOff, label: 'Hide', act: () => view.toggle('hidden', column) },
    { Sign: IconCopy, label: 'Copy the column', act: onCopy },
  ];
  return (
    <Menu opened onClose={onClose} returnFocus={false} position="bottom-start" shadow="md">
      <Portal>
        <Menu.Target>
          <button
            type="button"
            className="menu-anchor"
            tabIndex={-1}
            aria-label={`Column ${column}`}
            style={{ left: x, top: y }}
          />
        </Menu.Target>
      </Portal>
      <Menu.Dropdown data-mantine-stop-propagation>
        {items.map(({ Sign, label, act }) => (
          <Menu.Item key={label} leftSection={<Sign size={14} />} onClick={act}>
            {label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
