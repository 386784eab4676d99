import { Loader, Modal } from '@mantine/core';
import { type ReadSettings, type TableAddress, tableLabel } from '@rowloom/mapping';
import { countOf } from '@rowloom/values';
import { IconAlertCircle, IconRefresh } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { describeError, trpc } from '../api.ts';
import { openDialog } from '../shell/dialogs.tsx';
import { IconButton, Placeholder } from '../shell/parts.tsx';
import { GridTools } from './grid-tools.tsx';
import { useArranged, useGridView } from './grid-view.ts';
import { PAGE, Pager } from './pager.tsx';
import { RowGrid } from './row-grid.tsx';

/** The rows that a table holds now. */
export function TableRows({
  connection,
  schema,
  table,
  format,
  columns,
}: TableAddress & Partial<Pick<ReadSettings, 'format' | 'columns'>>): ReactNode {
  const [offset, setOffset] = useState(0);
  const page = { connection, schema, table, format, columns, offset, limit: PAGE };
  const { data, error, refetch } = useQuery(
    trpc.catalogue.rows.queryOptions(page, { placeholderData: keepPreviousData }),
  );
  const view = useGridView(JSON.stringify([connection, schema, table]));
  const isPage = (data?.total ?? 0) > PAGE;
  const rows = useArranged(
    data?.columns ?? [],
    data?.rows ?? [],
    isPage ? { ...view, search: '', sort: undefined } : view,
  );
  if (error) return <Placeholder icon={IconAlertCircle}>{describeError(error)}</Placeholder>;
  if (!data)
    return (
      <div className="placeholder">
        <Loader size="sm" />
      </div>
    );
  const label = tableLabel({ schema, table });
  return (
    <>
      <div className="strip">
        <b>{label}</b>
        <span className="hint" style={{ flex: 1 }}>
          in {connection}, {data.hasMore && 'at least '}
          {countOf(data.total, 'row')}
        </span>
        <GridTools columns={data.columns} rows={rows} view={view} isPage={isPage} />
        <Pager offset={offset} total={data.total} onTurn={setOffset} />
        <IconButton icon={IconRefresh} label="Read the rows again" onClick={refetch} />
      </div>
      <RowGrid
        label={`Rows of ${label}`}
        columns={data.columns}
        rows={rows}
        whole={isPage ? undefined : data.rows}
        view={view}
      />
    </>
  );
}

export const GRID_DIALOG = {
  size: '80vw',
  styles: { body: { display: 'flex', flexDirection: 'column', height: '64vh', padding: 0 } },
} as const;

export function openTableRows(address: TableAddress): void {
  openDialog((close) => (
    <Modal opened title="Table rows" onClose={close} {...GRID_DIALOG}>
      <TableRows {...address} />
    </Modal>
  ));
}
