import { Group, Loader } from '@mantine/core';
import type { Phase, RunSummary, TaskReport, Totals } from '@rowloom/mapping';
import { countOf, formatCount } from '@rowloom/values';
import {
  IconAlertTriangleFilled,
  IconArrowBackUp,
  IconCircleCheckFilled,
  IconCircleDashed,
  IconCircleOff,
  IconCircleXFilled,
  IconHourglass,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { FlagBadge } from '../rows/flags.tsx';
import { momentOf } from '../shell/times.ts';

const STATUSES: Record<
  TaskReport['status'] | 'cancelled' | 'undone' | 'queued',
  { label: string; sign: ReactNode }
> = {
  waiting: { label: 'Waiting', sign: <IconCircleDashed size={15} color="var(--dimmed)" /> },
  skipped: { label: 'Skipped', sign: <IconCircleDashed size={15} color="var(--dimmed)" /> },
  disabled: { label: 'Disabled', sign: <IconCircleOff size={15} color="var(--dimmed)" /> },
  cancelled: { label: 'Cancelled', sign: <IconCircleXFilled size={15} color="var(--dimmed)" /> },
  undone: { label: 'Undone', sign: <IconArrowBackUp size={15} color="var(--dimmed)" /> },
  queued: { label: 'Queued', sign: <IconHourglass size={15} color="var(--dimmed)" /> },
  running: { label: 'Running', sign: <Loader size={13} /> },
  succeeded: {
    label: 'Succeeded',
    sign: <IconCircleCheckFilled size={15} color="var(--insert)" />,
  },
  warning: { label: 'Warning', sign: <IconAlertTriangleFilled size={15} color="var(--caution)" /> },
  failed: { label: 'Failed', sign: <IconCircleXFilled size={15} color="var(--danger)" /> },
};

const TONES: Partial<Record<TaskReport['status'], string>> = {
  running: 'accent',
  succeeded: 'insert',
  warning: 'caution',
  failed: 'danger',
};

export const PHASES: Record<Phase, string> = {
  connecting: 'Connecting',
  locking: 'Waiting for the target',
  reading: 'Reading',
  transforming: 'Transforming',
  comparing: 'Comparing with the target',
  writing: 'Writing',
  checking: 'Checking the history',
  committing: 'Committing',
};

export function toneOf({ status }: TaskReport): string {
  return `var(--${TONES[status] ?? 'dimmed'})`;
}

/** What a running task is doing. */
export function progressOf({ status, progress, remark }: TaskReport): string | undefined {
  if (status !== 'running') return undefined;
  if (!progress) return remark;
  return `${PHASES[progress.phase]}${progress.rows > 0 ? `: ${countOf(progress.rows, 'row')}` : ''}`;
}

export function RunStatus({ of }: { of: RunSummary | TaskReport }): ReactNode {
  const isCancelled = 'runId' in of ? of.cancelled : of.error?.code === 'cancelled';
  const isUndone = 'runId' in of ? of.undoneAt !== undefined : of.undone;
  const status = 'runId' in of && of.isQueued ? 'queued' : of.status;
  const { label, sign } = STATUSES[isUndone ? 'undone' : isCancelled ? 'cancelled' : status];
  return (
    <Group gap={5} wrap="nowrap" fw={550} flex="none">
      {sign}
      {label}
    </Group>
  );
}

const WRITES = [
  ['insert', 'inserted'],
  ['update', 'updated'],
  ['delete', 'deleted'],
  ['reject', 'rejected'],
] as const;

export function Writes({ totals }: { totals: Omit<Totals, 'read'> }): ReactNode {
  const made = WRITES.filter(([, key]) => totals[key] > 0);
  if (made.length === 0) return <span className="hint">no rows written</span>;
  return (
    <Group gap={4} wrap="nowrap">
      {made.map(([flag, key]) => (
        <FlagBadge key={flag} flag={flag}>
          {formatCount(totals[key])} {key}
        </FlagBadge>
      ))}
    </Group>
  );
}

export function startOf({ startedAt }: { startedAt: string }): string {
  return momentOf(startedAt);
}

export function formatDuration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (seconds < 100) return `${(milliseconds / 1000).toFixed(1)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export function durationOf({
  startedAt,
  endedAt,
}: Pick<TaskReport, 'startedAt' | 'endedAt'>): string {
  return startedAt && endedAt ? formatDuration(Date.parse(endedAt) - Date.parse(startedAt)) : '';
}
