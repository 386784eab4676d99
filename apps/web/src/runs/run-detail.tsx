import { Anchor, Button, Code, Group, Stack } from '@mantine/core';
import { type Phase, type RunReport, type TaskReport, wroteNothing } from '@rowloom/mapping';
import { countOf, type Diagnostic } from '@rowloom/values';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { openTableRows } from '../rows/table-rows.tsx';
import { openDialog } from '../shell/dialogs.tsx';
import { pathOf } from '../shell/overview.ts';
import { Banner, Confirm } from '../shell/parts.tsx';
import { durationOf, RunStatus, startOf, Writes } from './run-status.tsx';
import { useStartRun } from './use-latest-run.ts';

const PHASES: Record<Phase, string> = {
  connecting: 'Connecting',
  locking: 'Waiting for the target',
  reading: 'Reading',
  transforming: 'Transforming',
  writing: 'Writing',
  committing: 'Committing',
};

function Task({ task }: { task: TaskReport }): ReactNode {
  const { mapping, status, progress, read, tables, queries } = task;
  return (
    <Stack gap={6} px={12} py={8} style={{ borderBottom: '1px solid var(--line)' }}>
      <Group gap="xs">
        <Anchor component={Link} href={pathOf('mapping', mapping)} fz={13} fw={550}>
          {mapping}
        </Anchor>
        {status !== 'succeeded' && <RunStatus of={task} />}
        <span className="hint">
          {progress &&
            `${PHASES[progress.phase]}${progress.rows > 0 ? `: ${countOf(progress.rows, 'row')}` : ''}`}
          {queries.length > 0 && `${countOf(read, 'row')} read`}
        </span>
      </Group>
      {tables.map((table) => (
        <Group key={`${table.connection} ${table.table}`} gap="xs">
          <span className="mono">{table.table}</span>
          <Writes totals={table} />
          <Button size="compact-xs" variant="subtle" onClick={() => openTableRows(table)}>
            View rows
          </Button>
          {table.rejectFile && (
            <span className="hint">Rejected rows are in {table.rejectFile}</span>
          )}
        </Group>
      ))}
      {queries.length > 0 && (
        <details>
          <summary className="hint" style={{ cursor: 'pointer' }}>
            SQL that was sent to read
          </summary>
          {queries.map(({ node, sql }) => (
            <Code
              key={node}
              block
              mt={4}
              style={{ whiteSpace: 'pre-wrap' }}
            >{`-- ${node}\n${sql}`}</Code>
          ))}
        </details>
      )}
    </Stack>
  );
}

export function RunDetail({
  run,
  onShow,
}: {
  run: RunReport;
  onShow?(place: Diagnostic): void;
}): ReactNode {
  const { start } = useStartRun();
  const failure = run.tasks.find((task) => task.error)?.error;
  const confirmForce = (): void =>
    openDialog((close) => (
      <Confirm
        title={`Run ${run.name} without its guards`}
        verb="Run anyway"
        onConfirm={() => start(run, true)}
        onClose={close}
      >
        The rows will be deleted, and this cannot be undone.
      </Confirm>
    ));
  const actions = (
    <>
      {failure?.node && onShow && (
        <Button size="compact-xs" variant="default" onClick={() => onShow(failure)}>
          Show
        </Button>
      )}
      {failure?.code === 'guard' && (
        <Button size="compact-xs" variant="default" onClick={confirmForce}>
          Run anyway
        </Button>
      )}
    </>
  );
  return (
    <section aria-label="Run" style={{ overflow: 'auto' }}>
      <div className="strip">
        <RunStatus of={run} />
        <span className="clipped">
          {run.kind} {run.name}
        </span>
        <span className="hint clipped">
          {[startOf(run), durationOf(run)].filter(Boolean).join(' · ')}
        </span>
      </div>
      {run.error && (
        <Banner severity="error" actions={actions}>
          {run.error}
          {wroteNothing(run) && ' Nothing was written.'}
        </Banner>
      )}
      {run.tasks
        .flatMap((task) => task.warnings)
        .map(({ message }) => (
          <Banner key={message} severity="warning">
            {message}
          </Banner>
        ))}
      {[...run.tasks.entries()].map(([position, task]) => (
        <Task key={position} task={task} />
      ))}
    </section>
  );
}
