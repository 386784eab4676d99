import { readdirSync, readFileSync } from 'node:fs';
import { launch } from '../../packages/testing/src/index.ts';

export interface Measured {
  readonly seconds: number;
  /** The sum of the peaks of the command and its child process. */
  readonly megabytes: number;
  readonly output: string;
}

function statusOf(pid: string): string {
  try {
    return readFileSync(`/proc/${pid}/status`, 'utf8');
  } catch {
    return '';
  }
}

function numberIn(status: string, field: string): number {
  return Number(new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(status)?.[1] ?? 0);
}

/** Of a process now, and of its children together. */
export function residentMegabytes(pid: number): { own: number; children: number } {
  const megabytesOf = (one: string | number): number =>
    numberIn(statusOf(String(one)), 'VmRSS') / 1024;
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ');
  return {
    own: megabytesOf(pid),
    children: children.filter(Boolean).reduce((sum, one) => sum + megabytesOf(one), 0),
  };
}

/** Times the whole command. Memory is read from /proc, so this needs Linux. */
export async function measureCommand(project: string, args: readonly string[]): Promise<Measured> {
  const start = performance.now();
  const { child, finished } = launch(project, args);
  const peaks = new Map<string, number>([[String(child.pid), 0]]);
  const watcher = setInterval(() => {
    if (peaks.size === 1) {
      const later = readdirSync('/proc').filter((pid) => Number(pid) > (child.pid ?? 0));
      for (const pid of later.filter((one) => numberIn(statusOf(one), 'PPid') === child.pid))
        peaks.set(pid, 0);
    }
    for (const [pid, peak] of peaks)
      peaks.set(pid, Math.max(peak, numberIn(statusOf(pid), 'VmHWM')));
  }, 25);
  const { status, stdout, stderr } = await finished;
  const seconds = (performance.now() - start) / 1000;
  clearInterval(watcher);
  if (status !== 0) throw new Error(`rowloom ${args[0]} failed: ${stdout}${stderr}`);
  return {
    seconds,
    megabytes: [...peaks.values()].reduce((sum, peak) => sum + peak) / 1024,
    output: stdout,
  };
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN;
}
