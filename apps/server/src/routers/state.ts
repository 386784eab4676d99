import { editSaved, filesOf, listEntities, listSaved } from '@rowloom/runtime';
import { z } from 'zod';
import { procedure, router, writing } from '../trpc.ts';

const CHANGES_SHOWN = 50;

const byName = z.object({ name: z.string() });

export const state = router({
  entities: procedure.query(({ ctx }) => listEntities(filesOf(ctx.workspace.project))),

  values: procedure.query(({ ctx }) => listSaved(ctx.workspace)),

  changes: procedure
    .input(byName)
    .query(async ({ ctx, input }) =>
      (await ctx.workspace.store()).state.changesOf(input.name, CHANGES_SHOWN),
    ),

  /** NULL clears it. */
  set: writing(
    byName.extend({ value: z.string().nullable(), force: z.boolean().optional() }),
    () => ({}),
  ).mutation(({ ctx, input }) =>
    editSaved(ctx.workspace, input.name, input.value, { force: input.force }),
  ),
});
