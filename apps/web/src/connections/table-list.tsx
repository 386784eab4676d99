import { Loader, Menu, Text, TextInput } from '@mantine/core';
import { NODE_KINDS, type TableAddress, type TableNode } from '@rowloom/mapping';
import { formatCount } from '@rowloom/values';
import { IconEye, IconSearch, IconTable } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { describeError } from '../api.ts';
import { startDrag } from '../board/dragged.ts';
import { openTableRows } from '../rows/table-rows.tsx';
import { ItemMenu } from '../shell/item-menu.tsx';
import { refuseUnless } from '../team/rights.tsx';
import { type ListedTable, useTables } from './use-tables.ts';

const SEARCH_FROM = 9;
const MOST_SHOWN = 200;

export const TABLE_KINDS: readonly TableNode['kind'][] = ['source', 'lookup', 'target'];

export type AddTable = (kind: TableNode['kind'], address: TableAddress) => void;

function TableItem({
  table,
  onAddTable,
}: {
  table: ListedTable;
  onAddTable?: AddTable;
}): ReactNode {
  const { address, label, isView } = table;
  const Sign = isView ? IconEye : IconTable;
  return (
    <li
      className="item"
      draggable={onAddTable !== undefined}
      onDragStart={(event) => startDrag(event, { address })}
    >
      <button
        type="button"
        className="item-main"
        title={label}
        onClick={() => refuseUnless('designer', 'read a table') && openTableRows(address)}
      >
        <Sign size={14} />
        <span className="clipped">{address.schema === 'public' ? address.table : label}</span>
      </button>
      {onAddTable && (
        <ItemMenu subject={label}>
          {TABLE_KINDS.map((kind) => (
            <Menu.Item key={kind} onClick={() => onAddTable(kind, address)}>
              Add as {NODE_KINDS[kind].label}
            </Menu.Item>
          ))}
        </ItemMenu>
      )}
    </li>
  );
}

export function TableList({
  connection,
  onAddTable,
}: {
  connection: string;
  onAddTable?: AddTable;
}): ReactNode {
  const { tables, error, isLoading } = useTables(connection);
  const [search, setSearch] = useState('');
  if (isLoading) return <Loader size={14} ml={32} my={4} />;
  if (error)
    return (
      <Text size="xs" c="var(--danger)" pl={30} py={4} style={{ overflowWrap: 'anywhere' }}>
        {describeError(error)}
      </Text>
    );
  const found = tables.filter(({ label }) => label.toLowerCase().includes(search.toLowerCase()));
  return (
    <ul style={{ margin: 0, paddingLeft: 14 }} aria-label={`Tables of ${connection}`}>
      {tables.length >= SEARCH_FROM && (
        <TextInput
          my={4}
          aria-label="Find a table"
          placeholder="Find a table"
          leftSection={<IconSearch size={13} />}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      )}
      {found.slice(0, MOST_SHOWN).map((table) => (
        <TableItem key={table.label} table={table} onAddTable={onAddTable} />
      ))}
      {found.length === 0 && (
        <Text className="hint" size="xs" pl={16}>
          No tables
        </Text>
      )}
      {found.length > MOST_SHOWN && (
        <Text className="hint" size="xs" pl={16}>
          and {formatCount(found.length - MOST_SHOWN)} more
        </Text>
      )}
    </ul>
  );
}
