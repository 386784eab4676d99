import { Menu } from '@mantine/core';
import { NODE_KINDS, type Position, type TableAddress } from '@rowloom/mapping';
import type { ReactNode } from 'react';
import { Tile } from '../../board/card.tsx';
import { TABLE_KINDS } from '../../connections/table-list.tsx';
import { LOOKS } from '../kinds.ts';
import { useAdding } from './use-adding.ts';

export interface DroppedTable {
  readonly address: TableAddress;
  readonly pointer: Position;
  readonly place: Position;
}

/** Asks what a table that was dropped on the canvas is to be. */
export function RoleMenu({
  dropped,
  onClose,
}: {
  dropped: DroppedTable;
  onClose(): void;
}): ReactNode {
  const { addTable } = useAdding();
  const { address, pointer, place } = dropped;
  return (
    <Menu opened onClose={onClose} returnFocus={false} position="bottom-start" shadow="md">
      <Menu.Target>
        <span style={{ position: 'fixed', left: pointer.x, top: pointer.y }} />
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>Add {address.table} as</Menu.Label>
        {TABLE_KINDS.map((kind) => (
          <Menu.Item
            key={kind}
            leftSection={<Tile look={LOOKS[kind]} size={19} />}
            onClick={() => addTable(kind, address, place)}
          >
            {NODE_KINDS[kind].label}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
