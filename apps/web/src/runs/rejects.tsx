import { Loader, Modal } from '@mantine/core';
import type { RejectRow } from '@rowloom/mapping';
import { countOf } from '@rowloom/values';
import { IconDownload } from '@tabler/icons-react';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { describeError, send, trpc } from '../api.ts';
import { GridTools } from '../rows/grid-tools.tsx';
import { useGridView } from '../rows/grid-view.ts';
import { usePaging } from '../rows/pager.tsx';
import { RowGrid } from '../rows/row-grid.tsx';
import { GRID_DIALOG } from '../rows/table-rows.tsx';
import { openDialog } from '../shell/dialogs.tsx';
import { Placeholder, SmallButton } from '../shell/parts.tsx';
import { WithTrace } from '../trace/listed-trace.tsx';

const LONGEST_REASON = 64;

interface RejectsAddress {
  /** That of a run or of a plan. */
  readonly runId: string;
  readonly task: string;
  readonly mapping?: string;
}

/** A link could not carry the token. */
async function download({ runId, task }: RejectsAddress): Promise<void> {
  const response = await send(`/rejects/${runId}/${encodeURIComponent(task)}`);
  const link = document.createElement('a');
  link.href = URL.createObjectURL(await response.blob());
  link.download = `rejects-${task}-${runId}.csv`;
  link.click();
  URL.revokeObjectURL(link.href);
}

/** @param children start the strip above the rows */
export function Rejects({
  children,
  mapping,
  ...address
}: RejectsAddress & { children?: ReactNode }): ReactNode {
  const { question, controls } = usePaging();
  const { data, error } = useQuery(
    trpc.runs.rejects.queryOptions(
      { ...address, ...question },
      { placeholderData: keepPreviousData },
    ),
  );
  const view = useGridView();
  const [picked, setPicked] = useState<RejectRow>();
  const saving = useMutation({ mutationFn: download });
  return (
    <>
      <div className="strip">
        {children ??
          (data && !question.search && <span className="hint">{countOf(data.total, 'row')}</span>)}
        <span style={{ flex: 1 }} />
        {controls(data?.total)}
        {data && <GridTools columns={data.columns} rows={data.rows} view={view} isPage />}
        <SmallButton
          loading={saving.isPending}
          leftSection={<IconDownload size={13} />}
          onClick={() => saving.mutate(address)}
        >
          Download CSV
        </SmallButton>
      </div>
      {data ? (
        <WithTrace
          mapping={mapping}
          row={picked && { ...address, question: picked.question }}
          onClose={() => setPicked(undefined)}
        >
          <RowGrid
            label="Rejected rows"
            columns={data.columns}
            rows={data.rows}
            view={view}
            longest={LONGEST_REASON}
            isPicked={(row) => row === picked}
            onPick={setPicked}
          />
        </WithTrace>
      ) : (
        <Placeholder>
          {error ? describeError(error) : <Loader size="sm" component="span" />}
        </Placeholder>
      )}
    </>
  );
}

export function openRejects(address: RejectsAddress): void {
  openDialog((close) => (
    <Modal opened title={`Rejects of ${address.task}`} onClose={close} {...GRID_DIALOG}>
      <Rejects {...address} />
    </Modal>
  ));
}
