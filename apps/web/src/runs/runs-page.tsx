import { Anchor, Button, Table } from '@mantine/core';
import { formatCount } from '@rowloom/values';
import { IconHistory } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { describeError, trpc } from '../api.ts';
import { pathOf } from '../shell/overview.ts';
import { Page } from '../shell/page.tsx';
import { Banner, Placeholder } from '../shell/parts.tsx';
import { CancelButton } from './run-button.tsx';
import { RunDetail } from './run-detail.tsx';
import { durationOf, RunStatus, startOf, Writes } from './run-status.tsx';
import { pollInterval } from './use-latest-run.ts';

const PAGE = 50;

export function RunsPage({ runId }: { runId?: string }): ReactNode {
  const [, navigate] = useLocation();
  const [offset, setOffset] = useState(0);
  const list = useQuery(
    trpc.runs.list.queryOptions(
      { limit: PAGE, offset },
      {
        placeholderData: keepPreviousData,
        refetchInterval: ({ state }) => pollInterval(state.data),
      },
    ),
  );
  const shownId = runId ?? list.data?.[0]?.runId ?? '';
  const shown = useQuery(
    trpc.runs.get.queryOptions(
      { runId: shownId },
      { enabled: shownId !== '', refetchInterval: ({ state }) => pollInterval([state.data]) },
    ),
  );
  const runs = list.data ?? [];
  const error = list.error ?? shown.error;
  return (
    <Page
      title="Run history"
      actions={shown.data?.status === 'running' && <CancelButton runId={shownId} />}
    >
      {error && <Banner severity="error">{describeError(error)}</Banner>}
      {list.data?.length === 0 && offset === 0 ? (
        <Placeholder icon={IconHistory}>
          Nothing has run yet. Open a mapping or a workflow, and press Run.
        </Placeholder>
      ) : (
        <div
          style={{
            display: 'grid',
            gridTemplateColumns: 'minmax(0, 3fr) minmax(0, 2fr)',
            flex: 1,
            minHeight: 0,
          }}
        >
          <div style={{ overflow: 'auto', borderRight: '1px solid var(--line)' }}>
            <Table
              highlightOnHover
              stickyHeader
              fz={13}
              horizontalSpacing={12}
              aria-label="Runs"
              borderColor="var(--line)"
            >
              <Table.Thead>
                <Table.Tr>
                  {['Run', 'Status', 'Started', 'Took', 'Read', 'Written'].map((title) => (
                    <Table.Th key={title}>{title}</Table.Th>
                  ))}
                </Table.Tr>
              </Table.Thead>
              <Table.Tbody style={{ whiteSpace: 'nowrap', cursor: 'pointer' }}>
                {runs.map((run) => (
                  <Table.Tr
                    key={run.runId}
                    bg={run.runId === shownId ? 'var(--accent-wash)' : undefined}
                    onClick={() => navigate(pathOf('run', run.runId))}
                  >
                    <Table.Td>
                      <Anchor component={Link} href={pathOf('run', run.runId)} fz={13}>
                        {run.name}
                      </Anchor>
                    </Table.Td>
                    <Table.Td>
                      <RunStatus of={run} />
                    </Table.Td>
                    <Table.Td className="hint">{startOf(run)}</Table.Td>
                    <Table.Td className="hint">{durationOf(run)}</Table.Td>
                    <Table.Td>{formatCount(run.read)}</Table.Td>
                    <Table.Td>
                      <Writes totals={run} />
                    </Table.Td>
                  </Table.Tr>
                ))}
              </Table.Tbody>
            </Table>
            {offset > 0 && (
              <Button variant="subtle" m={8} onClick={() => setOffset(offset - PAGE)}>
                Newer runs
              </Button>
            )}
            {runs.length === PAGE && (
              <Button variant="subtle" m={8} onClick={() => setOffset(offset + PAGE)}>
                Older runs
              </Button>
            )}
          </div>
          {shown.data && <RunDetail run={shown.data} />}
        </div>
      )}
    </Page>
  );
}
