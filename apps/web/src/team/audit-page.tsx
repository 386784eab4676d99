import { Anchor, Button, Stack, Table, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { type AuditEntry, describeAuditEntry } from '@rowloom/mapping';
import { IconListDetails, IconSearch } from '@tabler/icons-react';
import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { client, describeError } from '../api.ts';
import { pathIn } from '../shell/address.ts';
import { ListTable } from '../shell/listing.tsx';
import { pathOf, useOverview } from '../shell/overview.ts';
import { Page } from '../shell/page.tsx';
import { Banner, Placeholder } from '../shell/parts.tsx';
import { momentOf } from '../shell/times.ts';

const PAGE = 100;

/** A plan has no page. A run of another environment needs the page loaded again there. */
function RunLink({ runId, environment }: AuditEntry): ReactNode {
  const here = useOverview().environment.name;
  if (!runId || runId.startsWith('plan-')) return null;
  const path = pathOf('run', runId);
  return (environment ?? here) === here ? (
    <Anchor component={Link} href={path} fz={13}>
      {runId}
    </Anchor>
  ) : (
    <Anchor href={pathIn(environment, path)} fz={13}>
      {runId}
    </Anchor>
  );
}

function EntryRow({ entry }: { entry: AuditEntry }): ReactNode {
  const { at, lastAt, user, via, environment, isRefused } = entry;
  return (
    <Table.Tr>
      <Table.Td className="hint" title={lastAt === at ? at : `${at} to ${lastAt}`}>
        {momentOf(at)}
      </Table.Td>
      <Table.Td fw={600}>{user}</Table.Td>
      <Table.Td c={isRefused ? 'var(--danger)' : undefined}>{describeAuditEntry(entry)}</Table.Td>
      <Table.Td className="hint">
        {[via === 'designer' ? 'browser' : via, environment ?? []].flat().join(' · ')}
      </Table.Td>
      <Table.Td>
        <RunLink {...entry} />
      </Table.Td>
    </Table.Tr>
  );
}

export function AuditPage(): ReactNode {
  const [typed, setTyped] = useState('');
  const [search] = useDebouncedValue(typed, 250);
  const { data, error, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: ['audit', search],
    queryFn: ({ pageParam: before }) => client.audit.list.query({ search, before, limit: PAGE }),
    initialPageParam: Number.MAX_SAFE_INTEGER,
    getNextPageParam: (page) => page[PAGE - 1]?.position,
    placeholderData: keepPreviousData,
  });
  const entries = data?.pages.flat();
  const find = (
    <TextInput
      type="search"
      w={280}
      maxLength={200}
      aria-label="Search the audit log"
      placeholder="A user, a file, ran, refused…"
      leftSection={<IconSearch size={14} />}
      value={typed}
      onChange={(event) => setTyped(event.target.value)}
    />
  );
  return (
    <Page title="Audit log" actions={find}>
      {error && <Banner severity="error">{describeError(error)}</Banner>}
      {entries?.length === 0 && (
        <Placeholder icon={IconListDetails}>
          {search ? 'No entry has these words.' : 'Nothing is recorded yet.'}
        </Placeholder>
      )}
      {entries && entries.length > 0 && (
        <div className="page-body">
          <Stack maw={1200} mx="auto" align="start">
            <ListTable
              label="Audit log"
              columns={{ When: 190, Who: 180, What: undefined, From: 180, Run: 200 }}
            >
              {entries.map((entry) => (
                <EntryRow key={entry.position} entry={entry} />
              ))}
            </ListTable>
            {hasNextPage && (
              <Button variant="subtle" onClick={() => fetchNextPage()}>
                Older entries
              </Button>
            )}
          </Stack>
        </div>
      )}
    </Page>
  );
}
