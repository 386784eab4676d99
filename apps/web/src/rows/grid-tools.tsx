import { TextInput } from '@mantine/core';
import type { Grid } from '@rowloom/mapping';
import { IconChartHistogram, IconCopy, IconSearch } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { IconButton } from '../shell/parts.tsx';
import { ColumnChooser } from './column-chooser.tsx';
import { copyCells } from './copying.ts';
import type { GridRow, GridView } from './grid-view.ts';

interface GridToolsProps {
  readonly columns: Grid['columns'];
  /** Those that are shown. */
  readonly rows: readonly GridRow[];
  readonly view: GridView;
  /** The grid has just a page of its rows, so it cannot search or profile them itself. */
  readonly isPage?: boolean;
}

interface SearchProps {
  readonly label?: string;
  readonly value: string;
  onChange(text: string): void;
}

export function SearchInput({ label, value, onChange }: SearchProps): ReactNode {
  return (
    <TextInput
      className="grid-search"
      aria-label={label ?? 'Search the rows'}
      placeholder={label ?? 'Search'}
      maxLength={1000}
      leftSection={<IconSearch size={13} />}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

export function GridTools({ columns, rows, view, isPage }: GridToolsProps): ReactNode {
  const shown = columns.flatMap(({ name }, index) =>
    view.hidden.includes(name) ? [] : { name, index },
  );
  return (
    <>
      {!isPage && <SearchInput value={view.search} onChange={(search) => view.set({ search })} />}
      {!isPage && (
        <IconButton
          icon={IconChartHistogram}
          label={`${view.showsProfiles ? 'Hide' : 'Show'} column profiles`}
          onClick={() => view.set({ showsProfiles: !view.showsProfiles })}
        />
      )}
      <ColumnChooser columns={columns} rows={rows} view={view} />
      <IconButton
        icon={IconCopy}
        label={isPage ? 'Copy this page' : 'Copy these rows'}
        onClick={() => copyCells(shown, rows)}
      />
    </>
  );
}
