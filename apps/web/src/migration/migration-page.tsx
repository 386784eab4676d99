import { Anchor, Button, FileButton, Stack, Table } from '@mantine/core';
import { type MigratedItem, type MigrationReport, READINESS, readinessOf } from '@rowloom/mapping';
import { countOf } from '@rowloom/values';
import { IconFileImport } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { describeError, trpc } from '../api.ts';
import { openConnectionDialog } from '../connections/connection-dialog.tsx';
import { PageSearch } from '../rows/page-search.tsx';
import { Listing } from '../shell/listing.tsx';
import { pathOf } from '../shell/overview.ts';
import { Page } from '../shell/page.tsx';
import { Banner, Placeholder } from '../shell/parts.tsx';
import { OnlyFor } from '../team/rights.tsx';
import { importExports } from './importing.ts';

const REASONS_SHOWN = 4;

function Place({
  kind,
  name,
  place,
}: Pick<MigratedItem, 'kind' | 'name'> & { place?: string }): ReactNode {
  const query = place
    ? `?${new URLSearchParams({ [kind === 'workflow' ? 'task' : 'node']: place })}`
    : '';
  return (
    <Anchor component={Link} href={pathOf(kind, name) + query} fz={13} underline="always">
      {place || name}
    </Anchor>
  );
}

function ItemRow({ item }: { item: MigratedItem }): ReactNode {
  const { kind, status, reasons } = item;
  return (
    <Table.Tr>
      <Table.Td>
        <Place {...item} /> <span className="hint">{kind}</span>
      </Table.Td>
      <Table.Td fw={status === 'ready' ? undefined : 600}>{status}</Table.Td>
      <Table.Td>
        {[...reasons.slice(0, REASONS_SHOWN).entries()].map(([at, { place, reason, detail }]) => (
          <div key={at}>
            {place && <Place {...item} place={place} />} {reason}{' '}
            <span className="hint">{detail}</span>
          </div>
        ))}
        {reasons.length > REASONS_SHOWN && (
          <span className="hint">and {reasons.length - REASONS_SHOWN} more</span>
        )}
      </Table.Td>
    </Table.Tr>
  );
}

function Report({ report, search }: { report: MigrationReport; search: string }): ReactNode {
  const { items, reasons, tiedSql, placeholders } = report;
  const isFound = (part: unknown): boolean =>
    JSON.stringify(part).toLowerCase().includes(search.toLowerCase());
  const mappings = items.filter(({ kind }) => kind === 'mapping');
  const worstFirst = items.toSorted(
    (a, b) => READINESS.indexOf(b.status) - READINESS.indexOf(a.status),
  );
  return (
    <Stack gap="lg" maw={1280} mx="auto">
      <output aria-label="Readiness">
        {countOf(mappings.length, 'mapping')}: {readinessOf(mappings)}.
      </output>
      <Listing
        title="Connections to fill in"
        columns={{ Connection: 300, Was: undefined }}
        rows={placeholders.map(({ name, was }) => (
          <Table.Tr key={name}>
            <Table.Td>
              <Anchor component="button" fz={13} onClick={() => openConnectionDialog({ name })}>
                Fill in {name}
              </Anchor>
            </Table.Td>
            <Table.Td>{was}</Table.Td>
          </Table.Tr>
        ))}
      />
      <Listing
        title="Reasons"
        columns={{ Reason: undefined, Effect: 130, Mappings: 90, Others: 70 }}
        rows={reasons.filter(isFound).map((one) => (
          <Table.Tr key={`${one.blocks} ${one.reason}`}>
            <Table.Td>{one.reason}</Table.Td>
            <Table.Td>{one.blocks ? 'blocks' : 'to check'}</Table.Td>
            <Table.Td>{one.mappings.length}</Table.Td>
            <Table.Td>{one.others.length}</Table.Td>
          </Table.Tr>
        ))}
      />
      <Listing
        title="Files"
        columns={{ Name: 360, Status: 130, Why: undefined }}
        rows={worstFirst
          .filter(isFound)
          .map((item) => <ItemRow key={`${item.kind} ${item.name}`} item={item} />)}
      />
      <Listing
        title="SQL that is tied to one database"
        columns={{ Place: 300, Database: 180, SQL: undefined }}
        rows={[...tiedSql.filter(isFound).entries()].map(([at, one]) => (
          <Table.Tr key={at}>
            <Table.Td>
              {one.name} <Place {...one} />
            </Table.Td>
            <Table.Td>
              {one.database} <span className="hint">{one.words.join(', ')}</span>
            </Table.Td>
            <Table.Td className="mono clipped" title={one.sql}>
              {one.sql}
            </Table.Td>
          </Table.Tr>
        ))}
      />
    </Stack>
  );
}

export function MigrationPage(): ReactNode {
  const { data, error } = useQuery(
    trpc.migration.report.queryOptions(undefined, { refetchOnWindowFocus: false }),
  );
  const [search, setSearch] = useState('');
  const find = <PageSearch value={search} onChange={setSearch} />;
  const choose = (
    <OnlyFor least="administrator">
      <FileButton multiple onChange={(files) => files.length > 0 && importExports(files)}>
        {(props) => (
          <Button {...props} leftSection={<IconFileImport size={15} />}>
            Import XML files
          </Button>
        )}
      </FileButton>
    </OnlyFor>
  );
  return (
    <Page title="Migration" status={find} actions={choose}>
      {error && <Banner severity="error">{describeError(error)}</Banner>}
      {data?.items.length ? (
        <div className="page-body">
          <Report report={data} search={search} />
        </div>
      ) : (
        <Placeholder icon={IconFileImport}>
          {data
            ? "Drop PowerCenter's XML exports anywhere in this window."
            : 'Checking the project…'}
        </Placeholder>
      )}
    </Page>
  );
}
