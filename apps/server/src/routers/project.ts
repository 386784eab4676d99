import {
  addDemo,
  advanceDemo,
  demoDay,
  listSchedules,
  resetDemo,
  validate,
} from '@rowloom/runtime';
import { z } from 'zod';
import { procedure, router } from '../trpc.ts';
import { named } from './inputs.ts';

export const project = router({
  overview: procedure.query(async ({ ctx: { workspace } }) => ({
    name: workspace.name,
    mappings: workspace.project.list('mapping'),
    workflows: workspace.project.list('workflow'),
    schedules: listSchedules(workspace),
    parameterSets: workspace.project.list('parameter'),
    scope: workspace.scope(),
    allowsCommands: workspace.project.readSettings().allowCommands === true,
    demoDay: workspace.project.settings.demo ? await demoDay(workspace) : undefined,
  })),

  validate: procedure
    .input(named.optional())
    .query(({ ctx, input }) => validate(ctx.workspace, input?.name)),
});

export const demo = router({
  add: procedure.mutation(({ ctx }) => addDemo(ctx.workspace)),

  nextDay: procedure.mutation(({ ctx }) => advanceDemo(ctx.workspace)),

  reset: procedure
    .input(z.object({ restoreFiles: z.boolean() }))
    .mutation(({ ctx, input }) => resetDemo(ctx.workspace, input.restoreFiles)),
});
