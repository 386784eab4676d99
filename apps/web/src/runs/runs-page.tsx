import { Button } from '@mantine/core';
import { IconHistory } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { describeError, trpc } from '../api.ts';
import { pathOf } from '../shell/overview.ts';
import { Page } from '../shell/page.tsx';
import { Banner, Placeholder } from '../shell/parts.tsx';
import { OnlyFor } from '../team/rights.tsx';
import { CancelButton } from './run-button.tsx';
import { RunDetail } from './run-detail.tsx';
import { RunTable } from './run-table.tsx';
import { pollInterval, useRun } from './use-latest-run.ts';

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
  const shownId = runId ?? list.data?.[0]?.runId;
  const shown = useRun(shownId);
  const show = (id: string): void => navigate(pathOf('run', id));
  const runs = list.data ?? [];
  const error = list.error ?? shown.error;
  return (
    <Page
      title="Run history"
      actions={
        <>
          <OnlyFor least="administrator">
            <Button variant="default" onClick={() => navigate('/audit')}>
              Audit log
            </Button>
          </OnlyFor>
          {shown.data?.status === 'running' && <CancelButton runId={shown.data.runId} />}
        </>
      }
    >
      {error ? <Banner severity="error">{describeError(error)}</Banner> : null}
      {list.data?.length === 0 && offset === 0 ? (
        <Placeholder icon={IconHistory}>
          Nothing has run yet. Open a mapping or a workflow, and press Run.
        </Placeholder>
      ) : (
        <div
          style={{
            display: 'grid',
            gridTemplateColumns: 'minmax(0, 6fr) minmax(0, 5fr)',
            flex: 1,
            minHeight: 0,
          }}
        >
          <div style={{ overflow: 'auto', borderRight: '1px solid var(--line)' }}>
            <RunTable runs={runs} shown={shownId} onShow={show} />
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
          {shown.data && <RunDetail run={shown.data} onRestarted={(run) => show(run.runId)} />}
        </div>
      )}
    </Page>
  );
}
