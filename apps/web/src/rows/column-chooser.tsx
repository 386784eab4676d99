import {
  ActionIcon,
  Button,
  Checkbox,
  Group,
  Indicator,
  Popover,
  TextInput,
  Tooltip,
} from '@mantine/core';
import type { Grid } from '@rowloom/mapping';
import { formatCount } from '@rowloom/values';
import { IconColumns3, IconPin, IconPinFilled, IconSearch } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { IconButton } from '../shell/parts.tsx';
import type { GridRow, GridView } from './grid-view.ts';

const MOST_LISTED = 60;

interface ChooserProps {
  readonly columns: Grid['columns'];
  readonly rows: readonly GridRow[];
  readonly view: GridView;
}

function ColumnList({ columns, rows, view }: ChooserProps): ReactNode {
  const [search, setSearch] = useState('');
  const all = columns.map(({ name }) => name);
  const found = all.filter((name) => name.toLowerCase().includes(search.toLowerCase()));
  const changed = new Set(
    rows.flatMap(({ old = {} }) => Object.keys(old).map((at) => all[Number(at)])),
  );
  const showOnly = (isShown: (name: string) => boolean): void =>
    view.set({ hidden: all.filter((name) => !isShown(name) && !view.pinned.includes(name)) });
  const goTo = (column: string): void =>
    view.set({ sought: { column }, hidden: view.hidden.filter((one) => one !== column) });
  const choices = [
    { label: 'All', isOffered: true, isShown: () => true },
    {
      label: 'Only these',
      isOffered: search !== '',
      isShown: (name: string) => found.includes(name),
    },
    {
      label: 'Only changed',
      isOffered: changed.size > 0,
      isShown: (name: string) => changed.has(name),
    },
  ];
  return (
    <>
      <TextInput
        aria-label="Find a column"
        placeholder="Find a column"
        data-autofocus
        leftSection={<IconSearch size={13} />}
        value={search}
        onChange={(event) => setSearch(event.target.value)}
        onKeyDown={({ key }) => key === 'Enter' && found[0] && goTo(found[0])}
      />
      <Group gap={2} my={4}>
        {choices.map(({ label, isOffered, isShown }) => (
          <Button
            key={label}
            size="compact-xs"
            variant="subtle"
            disabled={!isOffered}
            onClick={() => showOnly(isShown)}
          >
            {label}
          </Button>
        ))}
      </Group>
      <div className="column-list">
        {found.slice(0, MOST_LISTED).map((name) => (
          <div key={name} className="item">
            <Checkbox
              ml={4}
              aria-label={`Show ${name}`}
              checked={!view.hidden.includes(name)}
              onChange={() => view.toggle('hidden', name)}
            />
            <button
              type="button"
              className="item-main mono"
              title="Scroll to it"
              onClick={() => goTo(name)}
            >
              <span className="clipped">{name}</span>
            </button>
            <IconButton
              icon={view.pinned.includes(name) ? IconPinFilled : IconPin}
              label={`${view.pinned.includes(name) ? 'Unpin' : 'Pin'} ${name}`}
              onClick={() => view.toggle('pinned', name)}
            />
          </div>
        ))}
        {found.length > MOST_LISTED && (
          <span className="hint">and {formatCount(found.length - MOST_LISTED)} more</span>
        )}
      </div>
    </>
  );
}

export function ColumnChooser(props: ChooserProps): ReactNode {
  const hidden = props.columns.filter(({ name }) => props.view.hidden.includes(name)).length;
  const label = hidden > 0 ? `Columns, ${hidden} hidden` : 'Columns';
  return (
    <Indicator disabled={hidden === 0} label={hidden} size={14} fz={9} zIndex={3} flex="none">
      <Popover position="top-end" shadow="md" width={260} trapFocus returnFocus>
        <Popover.Target>
          <Tooltip label={label}>
            <ActionIcon variant="subtle" color="gray" size={22} display="block" aria-label={label}>
              <IconColumns3 size={14} />
            </ActionIcon>
          </Tooltip>
        </Popover.Target>
        <Popover.Dropdown p={8} data-mantine-stop-propagation>
          <ColumnList {...props} />
        </Popover.Dropdown>
      </Popover>
    </Indicator>
  );
}
