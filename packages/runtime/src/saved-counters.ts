import type { Counter } from '@rowloom/mapping';
import type { Cell } from '@rowloom/values';
import { withCounters } from './runs/shared-counters.ts';
import type { Workspace } from './workspace.ts';

/** Sets the next value that the project keeps for a sequence, or with NULL clears it. Returns what it was. */
export async function editCounter(
  workspace: Workspace,
  counter: Counter,
  next: Cell,
): Promise<Cell> {
  const { state } = await workspace.store();
  return withCounters([counter], workspace, {}, async () => {
    const before = (await state.all())[counter.name] ?? null;
    await (next === null ? state.remove([counter.name]) : state.save({ [counter.name]: next }));
    return before;
  });
}
