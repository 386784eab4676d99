import { Anchor, Button, Stack, Table } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { type AuditEntry, describeAuditEntry } from '@rowloom/mapping';
import { IconListDetails } from '@tabler/icons-react';
import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { client, describeError } from '../api.ts';
import { PageSearch } from '../rows/page-search.tsx';
import { pathIn } from '../shell/address.ts';
import { ListTable } from '../shell/listing.tsx';
import { pathOf, useOverview } from '../shell/overview.ts';
import { Page } from '../shell/page.tsx';
import { Banner, Placeholder } from '../shell/parts.tsx';
import { momentOf } from '../shell/times.ts';

const PAGE = 100;
const LONGEST_SEARCH = 200;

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
  const [search] = useDebouncedValue(typed.slice(0, LONGEST_SEARCH), 250);
  const { data, error, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: ['audit', search],
    queryFn: ({ pageParam: before }) => client.audit.list.query({ search, before, limit: PAGE }),
    initialPageParam: Number.MAX_SAFE_INTEGER,
    getNextPageParam: (page) => page[PAGE - 1]?.position,
    placeholderData: keepPreviousData,
  });
  const entries = data?.pages.flat();
  return (
    <Page title="Audit log" status={<PageSearch value={typed} onChange={setTyped} />}>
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
              columns={{ When: 175, Who: 140, What: undefined, From: 120, Run: 185 }}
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
