import { Loader } from '@mantine/core';
import type {
  Grid,
  PlannedRow,
  RowEffect,
  RowQuestion,
  TableReport,
  TaskReport,
} from '@rowloom/mapping';
import { IconCircleCheck } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { describeError, trpc } from '../api.ts';
import { FlagChips, wordFor } from '../rows/flag-chips.tsx';
import { FlagBadge } from '../rows/flags.tsx';
import { GridTools } from '../rows/grid-tools.tsx';
import { useGridView } from '../rows/grid-view.ts';
import { usePaging } from '../rows/pager.tsx';
import { RowGrid } from '../rows/row-grid.tsx';
import { Rejects } from '../runs/rejects.tsx';
import { Placeholder } from '../shell/parts.tsx';
import { WithTrace } from '../trace/listed-trace.tsx';

type Shown = RowEffect | 'reject';

const COUNTS = [
  ['insert', 'inserted'],
  ['update', 'updated'],
  ['delete', 'deleted'],
  ['missed', 'missed'],
  ['reject', 'rejected'],
] as const;

const LEAD = {
  title: 'Change',
  width: 104,
  render: ({ effect, node }: PlannedRow): ReactNode => (
    <span title={`At ${node}`}>
      <FlagBadge flag={effect}>{wordFor(effect)}</FlagBadge>
    </span>
  ),
};

interface PlannedRowsProps {
  readonly planId: string;
  readonly task: TaskReport;
  /** Its position among the tables of the task. */
  readonly table: number;
  readonly counts: TableReport;
}

function questionOf({ node, values, unknown }: PlannedRow, columns: Grid['columns']): RowQuestion {
  const known = columns.flatMap(({ name }, at) =>
    unknown?.includes(at) ? [] : [[name, values[at] ?? null]],
  );
  return { node, values: Object.fromEntries(known) };
}

function Changes({
  planId,
  task,
  table,
  effect,
  children,
}: PlannedRowsProps & { effect?: RowEffect; children: ReactNode }): ReactNode {
  const { question, controls } = usePaging(effect);
  const { data, error, isFetching } = useQuery(
    trpc.runs.plannedRows.queryOptions(
      { runId: planId, task: task.name, table, effect, ...question },
      { placeholderData: keepPreviousData, staleTime: Infinity },
    ),
  );
  const view = useGridView();
  const [picked, setPicked] = useState<PlannedRow>();
  const body = (): ReactNode => {
    if (error) return <Placeholder>{describeError(error)}</Placeholder>;
    if (!data)
      return (
        <div className="placeholder">
          <Loader size="sm" />
        </div>
      );
    if (data.total === 0 && !question.search)
      return (
        <Placeholder icon={IconCircleCheck}>A run would change no row of this table.</Placeholder>
      );
    return (
      <WithTrace
        mapping={task.mapping}
        row={
          picked && { runId: planId, task: task.name, question: questionOf(picked, data.columns) }
        }
        onClose={() => setPicked(undefined)}
      >
        <RowGrid
          key={question.offset}
          label="Planned rows"
          columns={data.columns}
          rows={data.rows}
          view={view}
          lead={LEAD}
          isPicked={(row) => row === picked}
          onPick={setPicked}
        />
      </WithTrace>
    );
  };
  return (
    <>
      <div className="strip">
        {children}
        <span style={{ flex: 1 }} />
        {isFetching && data && <Loader size={14} role="img" aria-label="Searching" />}
        {controls(data?.total)}
        {data && <GridTools columns={data.columns} rows={data.rows} view={view} isPage />}
      </div>
      {body()}
    </>
  );
}

/** The rows that a plan has for one table. The rejects are those of its whole task. */
export function PlannedRows(props: PlannedRowsProps): ReactNode {
  const { planId, task, counts } = props;
  const [only, setOnly] = useState<Shown>();
  const totals = { ...counts, rejected: task.tables.length > 1 ? counts.rejected : task.rejected };
  const chips = (
    <FlagChips
      totals={COUNTS.map(([shown, count]) => [shown, totals[count]])}
      chosen={only}
      isOpen={(shown) => shown === 'reject' && task.rejectFile !== undefined}
      onChoose={setOnly}
    />
  );
  return only === 'reject' ? (
    <Rejects runId={planId} task={task.name} mapping={task.mapping}>
      {chips}
    </Rejects>
  ) : (
    <Changes {...props} effect={only}>
      {chips}
    </Changes>
  );
}
