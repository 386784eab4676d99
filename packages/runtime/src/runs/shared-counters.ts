import { DEFAULT_LOCK_TIMEOUT, FileLocks } from '@rowloom/connectors';
import { sharedSequencesOf, type TaskReport } from '@rowloom/mapping';
import { type TaskLoad, variantsOf } from '@rowloom/workflow';
import type { RunContext } from './run-context.ts';

/**
 * Loads into different databases meet only in the project, which has the next value of each shared
 * sequence. So its lock is taken here, before the project's state is read.
 */
export async function withSharedCounters(
  task: TaskLoad,
  signal: AbortSignal,
  { workspace, options }: RunContext,
  work: () => Promise<void>,
): Promise<void> {
  const counters = variantsOf(task)
    .flatMap(({ analysis }) => sharedSequencesOf(analysis))
    .map(({ shared }) => workspace.project.privatePath(`the sequence ${shared}`));
  const locks = new FileLocks();
  try {
    await locks.take(counters, options.lockTimeoutMilliseconds ?? DEFAULT_LOCK_TIMEOUT, signal);
    await work();
  } finally {
    locks.release();
  }
}

/**
 * Is called before the commit, so that a crash leaves a gap and never a value to be drawn again.
 * A counter does not go back for the rest of an earlier load.
 */
export async function advanceCounters(
  { counters }: TaskReport,
  { workspace }: RunContext,
): Promise<void> {
  if (!counters) return;
  const { state } = await workspace.store();
  const saved = await state.all();
  const isAhead = ([name, next]: [string, string]): boolean =>
    saved[name] === undefined || BigInt(next) > BigInt(saved[name]);
  await state.save(Object.fromEntries(Object.entries(counters).filter(isAhead)));
}
