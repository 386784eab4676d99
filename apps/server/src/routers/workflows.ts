import { itemNameSchema, scheduleSchema, workflowSchema } from '@rowloom/mapping';
import { nextTimes, outlineOf, subjectAreas } from '@rowloom/runtime';
import { z } from 'zod';
import { NO_TASKS, requireSameCommands } from '../access/commands.ts';
import { procedure, router } from '../trpc.ts';
import { fileProcedures } from './files.ts';
import { named } from './inputs.ts';

export const workflows = router({
  ...fileProcedures('workflow', ({ caller, workspace }, name, content) =>
    requireSameCommands(
      caller,
      () => workspace.project.view('workflow', name).content,
      () => content ?? NO_TASKS,
    ),
  ),

  /** How a workflow would run, whether or not it is saved. */
  outline: procedure
    .input(named.extend({ content: workflowSchema }))
    .query(({ ctx, input }) => outlineOf(ctx.workspace, input.name, input.content)),

  subjectAreas: procedure.query(({ ctx }) => subjectAreas(ctx.workspace)),

  nextTimes: procedure.input(scheduleSchema).query(({ input }) => nextTimes(input)),

  taskHistory: procedure
    .input(
      z.object({
        workflow: itemNameSchema,
        task: z.string(),
        limit: z.number().int().min(1).max(200),
      }),
    )
    .query(async ({ ctx, input: { workflow, task, limit } }) => {
      const reports = await (await ctx.workspace.store()).history.ofTask(workflow, task, limit);
      return reports
        .filter(({ keptFrom, startedAt }) => startedAt && !keptFrom)
        .map(
          ({
            runId,
            status,
            startedAt = '',
            endedAt,
            read,
            inserted,
            updated,
            deleted,
            rejected,
          }) => ({ runId, status, startedAt, endedAt, read, inserted, updated, deleted, rejected }),
        );
    }),
});
