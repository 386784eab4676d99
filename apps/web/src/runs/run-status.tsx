import { Group, Loader } from '@mantine/core';
import type { RunReport, TaskReport, Totals } from '@rowloom/mapping';
import { formatCount } from '@rowloom/values';
import {
  IconAlertTriangleFilled,
  IconCircleCheckFilled,
  IconCircleDashed,
  IconCircleXFilled,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { FlagBadge } from '../rows/flags.tsx';

const STATUSES: Record<TaskReport['status'] | 'cancelled', { label: string; sign: ReactNode }> = {
  waiting: { label: 'Waiting', sign: <IconCircleDashed size={15} color="var(--dimmed)" /> },
  skipped: { label: 'Skipped', sign: <IconCircleDashed size={15} color="var(--dimmed)" /> },
  cancelled: { label: 'Cancelled', sign: <IconCircleXFilled size={15} color="var(--dimmed)" /> },
  running: { label: 'Running', sign: <Loader size={13} /> },
  succeeded: {
    label: 'Succeeded',
    sign: <IconCircleCheckFilled size={15} color="var(--insert)" />,
  },
  warning: { label: 'Warning', sign: <IconAlertTriangleFilled size={15} color="var(--caution)" /> },
  failed: { label: 'Failed', sign: <IconCircleXFilled size={15} color="var(--danger)" /> },
};

export function RunStatus({ of }: { of: RunReport | TaskReport }): ReactNode {
  const isCancelled = ('tasks' in of ? of.tasks : [of]).some(
    ({ error }) => error?.code === 'cancelled',
  );
  const { label, sign } = STATUSES[isCancelled ? 'cancelled' : of.status];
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
    <Group gap={4}>
      {made.map(([flag, key]) => (
        <FlagBadge key={flag} flag={flag}>
          {formatCount(totals[key])} {key}
        </FlagBadge>
      ))}
    </Group>
  );
}

export function startOf({ startedAt }: RunReport): string {
  return new Date(startedAt).toLocaleString(undefined, {
    dateStyle: 'medium',
    timeStyle: 'medium',
  });
}

export function durationOf({ startedAt, endedAt }: RunReport): string {
  return endedAt ? `${((Date.parse(endedAt) - Date.parse(startedAt)) / 1000).toFixed(1)} s` : '';
}
