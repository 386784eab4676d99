import { itemNameSchema } from '@rowloom/mapping';
import { ActiveRun } from '@rowloom/runtime';
import { RowloomError } from '@rowloom/values';
import { z } from 'zod';
import { procedure, router } from '../trpc.ts';
import { runnable } from './inputs.ts';

const MOST_RUNS_AT_ONCE = 8;

const byId = z.object({ runId: z.string() });
const filter = z.object({
  mapping: itemNameSchema.optional(),
  workflow: itemNameSchema.optional(),
  limit: z.number().int().min(1).max(500),
  offset: z.number().int().min(0).optional(),
});

export const runs = router({
  start: procedure
    .input(runnable.extend({ force: z.boolean().optional() }))
    .mutation(async ({ ctx, input }) => {
      const { workspace, activeRuns } = ctx;
      const { force, ...item } = input;
      if (activeRuns.size >= MOST_RUNS_AT_ONCE) {
        throw new RowloomError(
          'too-many-runs',
          `${MOST_RUNS_AT_ONCE} runs are going on. Wait for one to end.`,
        );
      }
      const run = new ActiveRun(workspace, item, { force });
      const { runId } = run.report;
      activeRuns.set(runId, run);
      const forget = (): boolean => activeRuns.delete(runId);
      run.finished.then(forget, forget);
      workspace.workers.warm();
      await run.recorded;
      return run.report;
    }),

  get: procedure
    .input(byId)
    .query(
      async ({ ctx, input }) =>
        ctx.activeRuns.get(input.runId)?.report ?? (await ctx.workspace.history()).get(input.runId),
    ),

  list: procedure.input(filter).query(async ({ ctx, input }) => {
    const recorded = await (await ctx.workspace.history()).list(input);
    return recorded.map((run) => ctx.activeRuns.get(run.runId)?.report ?? run);
  }),

  cancel: procedure.input(byId).mutation(({ ctx, input }) => {
    const run = ctx.activeRuns.get(input.runId);
    if (!run)
      throw new RowloomError(
        'not-running',
        'This run has ended, or was started from the command line. Stop it there with Ctrl+C.',
      );
    run.cancel();
  }),
});
