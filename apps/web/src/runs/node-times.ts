import type { NodeTimes } from '@rowloom/mapping';
import { formatDuration } from './run-status.tsx';

export interface NodeTime {
  readonly total: string;
  /** Such as `read 1.2 s, compute 40 ms`. */
  readonly parts: string;
  readonly isSlowest: boolean;
}

function totalOf(spent: NodeTimes[string]): number {
  return Object.values(spent).reduce((sum, one) => sum + one, 0);
}

function partsOf(spent: NodeTimes[string]): string {
  return Object.entries(spent)
    .map(([work, one]) => `${work} ${formatDuration(one)}`)
    .join(', ');
}

export function timeOf(node: string, times: NodeTimes): NodeTime | undefined {
  const spent = Object.hasOwn(times, node) ? times[node] : undefined;
  if (!spent) return undefined;
  const total = totalOf(spent);
  const isSlowest = Object.values(times).every((other) => totalOf(other) <= total);
  return { total: formatDuration(total), parts: partsOf(spent), isSlowest };
}

/** Each node with what it spent, the slowest first. */
export function timesInOrder(times: NodeTimes = {}): (readonly [string, string])[] {
  return Object.entries(times)
    .sort(([, a], [, b]) => totalOf(b) - totalOf(a))
    .map(([node, spent]) => [node, partsOf(spent)]);
}
