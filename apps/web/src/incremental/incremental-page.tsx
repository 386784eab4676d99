import { Anchor, Stack, Table } from '@mantine/core';
import { IconClockBolt } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { describeError, trpc } from '../api.ts';
import { Value } from '../parameters/shown.tsx';
import { PageSearch } from '../rows/page-search.tsx';
import { Listing } from '../shell/listing.tsx';
import { Page } from '../shell/page.tsx';
import { Banner, Placeholder } from '../shell/parts.tsx';
import { EntityRow } from './entity-row.tsx';
import { fullTitleOf, openSavedValue, type SavedValue, titleOf } from './saved-value-dialog.tsx';

const REFRESH = { refetchInterval: 10_000 };

function ownerOf({ kind, owner, runs }: SavedValue): string {
  if (owner !== 'shared') return owner;
  return kind === 'sequence' ? 'Shared' : `Shared in ${runs.name}`;
}

function ValueButton({ saved }: { saved: SavedValue }): ReactNode {
  if (saved.value === undefined)
    return (
      <span className="hint" style={{ color: 'var(--danger)' }}>
        {saved.problem}
      </span>
    );
  return (
    <Anchor
      component="button"
      ta="left"
      fz={12}
      display="block"
      aria-label={fullTitleOf(saved)}
      title="Edit, clear, backfill, or see its history"
      onClick={() => openSavedValue(saved)}
    >
      <span className="mono">
        {saved.value === null ? 'none yet' : <Value value={saved.value} />}
      </span>
    </Anchor>
  );
}

export function IncrementalPage(): ReactNode {
  const entities = useQuery(trpc.state.entities.queryOptions(undefined, REFRESH));
  const { data: values = [], error = entities.error } = useQuery(
    trpc.state.values.queryOptions(undefined, REFRESH),
  );
  const [search, setSearch] = useState('');
  const isFound = (...texts: string[]): boolean =>
    texts.join(' ').toLowerCase().includes(search.toLowerCase());
  const entityRows = (entities.data ?? [])
    .filter(({ mapping, connection, table }) => isFound(mapping, connection, table))
    .map((entity) => {
      const key = `${entity.mapping}/${entity.node}`;
      return (
        <EntityRow key={key} entity={entity}>
          {values
            .filter(({ sources }) => sources.includes(key))
            .map((saved) => (
              <ValueButton key={saved.name} saved={saved} />
            ))}
        </EntityRow>
      );
    });
  const valueRows = values
    .filter(({ name, sources }) => isFound(name, ...sources))
    .map((saved) => (
      <Table.Tr key={saved.name}>
        <Table.Td fw={600}>{titleOf(saved)}</Table.Td>
        <Table.Td>{ownerOf(saved)}</Table.Td>
        <Table.Td>
          <ValueButton saved={saved} />
        </Table.Td>
      </Table.Tr>
    ));
  const find = <PageSearch value={search} onChange={setSearch} />;
  return (
    <Page title="Incremental loads" status={find}>
      {error && <Banner severity="error">{describeError(error)}</Banner>}
      {entities.data?.length === 0 && (
        <Placeholder icon={IconClockBolt}>
          The sources of your mappings will be listed here, with how each is loaded.
        </Placeholder>
      )}
      <div className="page-body">
        <Stack gap="lg" maw={1280} mx="auto">
          <Listing
            title="Saved values"
            columns={{ Name: 380, Of: undefined, 'Last value': 220 }}
            rows={valueRows}
          />
          <Listing
            title="Entities"
            columns={{
              Source: 200,
              'Load type': 150,
              'Date column': 170,
              Condition: undefined,
              'Last value': 200,
            }}
            rows={entityRows}
          />
        </Stack>
      </div>
    </Page>
  );
}
