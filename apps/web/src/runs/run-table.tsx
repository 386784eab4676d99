import { Anchor, Table } from '@mantine/core';
import type { RunSummary } from '@rowloom/mapping';
import { formatCount } from '@rowloom/values';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { pathOf } from '../shell/overview.ts';
import { durationOf, RunStatus, startOf, Writes } from './run-status.tsx';

interface RunTableProps {
  readonly runs: readonly RunSummary[];
  readonly shown: string | undefined;
  /** They are all of one workflow, whose name is left out. */
  readonly isOfOne?: boolean;
  onShow(runId: string): void;
}

export function RunTable({ runs, shown, isOfOne, onShow }: RunTableProps): ReactNode {
  const titles = [isOfOne ? 'From' : 'Run', 'Status', 'Started', 'Took', 'Read', 'Written'];
  return (
    <Table
      highlightOnHover
      stickyHeader
      fz={13}
      horizontalSpacing={10}
      aria-label="Runs"
      borderColor="var(--line)"
    >
      <Table.Thead>
        <Table.Tr>
          {titles.map((title) => (
            <Table.Th key={title}>{title}</Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody style={{ whiteSpace: 'nowrap', cursor: 'pointer' }}>
        {runs.map((run) => (
          <Table.Tr
            key={run.runId}
            bg={run.runId === shown ? 'var(--accent-wash)' : undefined}
            onClick={() => onShow(run.runId)}
          >
            <Table.Td>
              {isOfOne ? (
                <Anchor component="button" fz={13}>
                  {run.user ?? run.trigger}
                </Anchor>
              ) : (
                <Anchor component={Link} href={pathOf('run', run.runId)} fz={13}>
                  {run.name}
                </Anchor>
              )}
            </Table.Td>
            <Table.Td>
              <RunStatus of={run} />
            </Table.Td>
            <Table.Td className="hint">
              {startOf(run)}
              {!isOfOne && run.user && <div>by {run.user}</div>}
            </Table.Td>
            <Table.Td className="hint">{durationOf(run)}</Table.Td>
            <Table.Td>{formatCount(run.read)}</Table.Td>
            <Table.Td>
              <Writes totals={run} />
            </Table.Td>
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
