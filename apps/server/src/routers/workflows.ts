import { workflowSchema } from '@rowloom/mapping';
import { workflowsRunning } from '@rowloom/runtime';
import { procedure, router } from '../trpc.ts';
import { named, revision } from './inputs.ts';

const withContent = named.extend({ content: workflowSchema });

export const workflows = router({
  get: procedure
    .input(named)
    .query(({ ctx, input }) => ctx.workspace.project.read('workflow', input.name)),

  /** The workflows that run the named mapping. */
  running: procedure
    .input(named)
    .query(({ ctx, input }) => workflowsRunning(ctx.workspace, input.name)),

  create: procedure
    .input(withContent)
    .mutation(({ ctx, input }) =>
      ctx.workspace.project.create('workflow', input.name, input.content),
    ),

  save: procedure
    .input(withContent.extend({ revision }))
    .mutation(({ ctx, input }) =>
      ctx.workspace.project.save('workflow', input.name, input.content, input.revision),
    ),

  remove: procedure
    .input(named)
    .mutation(({ ctx, input }) => ctx.workspace.project.remove('workflow', input.name)),
});
