import { hasSucceeded, type RunReport, type TaskReport, whyNotUndoable } from '@rowloom/mapping';
import { formatCount } from '@rowloom/values';
import { secondsOf, standingOfTask } from './run-summary.ts';
import { printable } from './text-table.ts';

const BAR_WIDTH = 24;
const MOST_LINES = 8;
const DRAW_EVERY = 100;

/** Without a share, a block goes to and fro. */
function bar(share: number | undefined): string {
  const turn = Math.abs(
    (Math.floor(Date.now() / DRAW_EVERY) % (2 * (BAR_WIDTH - 4))) - (BAR_WIDTH - 4),
  );
  const filled =
    share === undefined
      ? `${'░'.repeat(turn)}████`
      : '█'.repeat(Math.round(Math.min(share, 1) * BAR_WIDTH));
  return filled.padEnd(BAR_WIDTH, '░');
}

function lineOf({ name, progress, remark }: TaskReport): string {
  const { phase = 'running', rows = 0, total } = progress ?? {};
  const count = total
    ? ` ${formatCount(rows)} of ${formatCount(total)} rows`
    : rows > 0
      ? ` ${formatCount(rows)} rows`
      : '';
  return `${bar(total ? rows / total : undefined)} ${name}: ${progress ? phase : (remark ?? phase)}${count}`;
}

function hasEnded({ status }: TaskReport): boolean {
  return status !== 'running' && status !== 'waiting';
}

function undoLine(why: string): string {
  return `note: This run cannot be undone: ${why}.`;
}

function linesOf(report: RunReport): string[] {
  const [{ tasks }, notUndoable] = [report, whyNotUndoable(report)];
  const running = tasks.filter(({ status, kind }) => status === 'running' && kind !== 'workflow');
  const ended = tasks.filter(hasEnded).length;
  const whole =
    tasks.length > 1 ? [`${bar(ended / tasks.length)} ${ended} of ${tasks.length} tasks`] : [];
  const more = running.length > MOST_LINES ? [`and ${running.length - MOST_LINES} more`] : [];
  return [
    ...(notUndoable ? [undoLine(notUndoable)] : []),
    ...whole,
    ...running.slice(0, MOST_LINES).map(lineOf),
    ...more,
  ];
}

/** Bars that are drawn again and again. Returns the way to clear them. */
export function drawProgress(reportOf: () => RunReport): () => void {
  const { stderr } = process;
  let drawn = 0;
  const draw = (lines: readonly string[]): void => {
    const fitted = lines.map(
      (line) => `${[...printable(line)].slice(0, (stderr.columns || 80) - 1).join('')}\n`,
    );
    stderr.write(`${drawn > 0 ? `\x1b[${drawn}F` : '\r'}\x1b[J${fitted.join('')}`);
    drawn = lines.length;
  };
  const timer = setInterval(() => draw(linesOf(reportOf())), DRAW_EVERY);
  return () => {
    clearInterval(timer);
    draw([]);
  };
}

function endingOf(task: TaskReport): string {
  const { status, remark, kind, read, inserted, updated, deleted } = task;
  if (status === 'skipped') return `skipped. ${remark}`;
  const took = secondsOf(task);
  const head = `${standingOfTask(task)}${took && ` in ${took}`}`;
  return kind === 'mapping' && hasSucceeded(task)
    ? `${head}, ${formatCount(read)} read, ${formatCount(inserted + updated + deleted)} ${task.committed ? 'written' : 'to write'}`
    : head;
}

/** For a log: one line for each task, when it has ended. */
export function progressLogger(): (task: TaskReport) => void {
  const ended = new Set<string>();
  return (task) => {
    if (!hasEnded(task) || ended.has(task.name)) return;
    ended.add(task.name);
    process.stderr.write(`${printable(`${task.name}: ${endingOf(task)}`)}\n`);
  };
}

/** For a log: says once that a run cannot be undone, which is known before it writes. */
export function undoNotice(): (report: RunReport) => void {
  let isSaid = false;
  return (report) => {
    const why = isSaid ? undefined : whyNotUndoable(report);
    if (why === undefined) return;
    isSaid = true;
    process.stderr.write(`${printable(undoLine(why))}\n`);
  };
}
