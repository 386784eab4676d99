import { DEFAULT_LOCK_TIMEOUT, FileLocks } from '@rowloom/connectors';
import type { Counter, TaskReport } from '@rowloom/mapping';
import type { Workspace } from '../workspace.ts';
import type { RunContext } from './run-context.ts';

/**
 * Loads into files and into different databases meet only in the project, which has the next value of
 * their sequences. So the lock of each is taken here, before the project's state is read.
 */
export async function withCounters<Result>(
  counters: readonly Counter[],
  { project }: Workspace,
  { signal, timeout = DEFAULT_LOCK_TIMEOUT }: { signal?: AbortSignal; timeout?: number },
  work: () => Promise<Result>,
): Promise<Result> {
  const paths = counters.map(({ label, mapping }) =>
    project.privatePath(`the sequence ${label}${mapping === undefined ? '' : ` of ${mapping}`}`),
  );
  const locks = new FileLocks();
  try {
    await locks.take(paths, timeout, signal);
    return await work();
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
  if (counters) await (await workspace.store()).state.advance(counters);
}
