import type { Counter } from '@rowloom/mapping';
import { type Cell, RowloomError } from '@rowloom/values';
import { withCounters } from './runs/shared-counters.ts';
import type { Workspace } from './workspace.ts';

export interface Agreement {
  /** Whether a sequence may go back. */
  readonly force?: boolean;
}

function refuseGoingBack({ label }: Counter, before: Cell, next: Cell): void {
  if (before === null || (next !== null && BigInt(next) >= BigInt(before))) return;
  const message = `The sequence ${label} is at ${before}. ${next === null ? 'Cleared' : `From ${next}`}, it may give out the same keys again. If that is intended, use Change anyway, or --force on the command line.`;
  throw new RowloomError('guard', message);
}

/** Sets the next value that the project keeps for a sequence, or with NULL clears it. Returns what it was. */
export async function editCounter(
  workspace: Workspace,
  counter: Counter,
  next: Cell,
  { force }: Agreement,
): Promise<Cell> {
  const { state } = await workspace.store();
  return withCounters([counter], workspace, {}, async () => {
    const before = (await state.all())[counter.name] ?? null;
    if (!force) refuseGoingBack(counter, before, next);
    await (next === null ? state.remove([counter.name]) : state.save({ [counter.name]: next }));
    return before;
  });
}
