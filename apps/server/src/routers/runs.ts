import {
  EFFECTS,
  includesRole,
  itemNameSchema,
  MOST_PAGE_ROWS,
  type RunReport,
  rowQuestionSchema,
} from '@rowloom/mapping';
import {
  type ActiveRun,
  plannedRows,
  type RunOptions,
  traceSaved,
  type Workspace,
} from '@rowloom/runtime';
import { z } from 'zod';
import { requireRole } from '../access/caller.ts';
import type { Context } from '../context.ts';
import { procedure, router, writing } from '../trpc.ts';
import { choices, runnable } from './inputs.ts';

const byId = z.object({ runId: z.string().max(100) });
const subject = z.object({
  mapping: itemNameSchema.optional(),
  workflow: itemNameSchema.optional(),
});
const force = z.boolean().optional();

const page = byId.extend({
  task: z.string(),
  search: z.string().max(1000).optional(),
  offset: z.number().int().min(0),
  limit: z.number().int().min(1).max(MOST_PAGE_ROWS),
});

/** Who asks for a run, having checked that they may override its guards. */
function askedBy({ caller, authentication, requestKey }: Context, force = false): RunOptions {
  if (force) requireRole(caller, 'designer', 'override a guard');
  return { trigger: caller.via, user: authentication.signIn && caller.name, requestKey };
}

function startOptions(context: Context, given: Pick<RunOptions, 'force' | 'choices'>): RunOptions {
  const isValuesOnly = !includesRole(context.caller.role, 'designer');
  return { ...given, ...askedBy(context, given.force), isValuesOnly };
}

async function started(run: ActiveRun, { workers }: Workspace): Promise<RunReport> {
  workers.warmForRun();
  await run.recorded;
  return run.report;
}

export const runs = router({
  start: writing(runnable.extend({ force, choices: choices.optional() }), (item) => item).mutation(
    ({ ctx, input: { kind, name, ...options } }) =>
      started(ctx.monitor.start({ kind, name }, startOptions(ctx, options)), ctx.workspace),
  ),

  restart: writing(byId.extend({ force, repeat: z.boolean().optional() }), (run) => run).mutation(
    async ({ ctx, input }) =>
      started(
        await ctx.monitor.restart(input.runId, {
          force: input.force,
          repeat: input.repeat,
          ...askedBy(ctx, input.force),
        }),
        ctx.workspace,
      ),
  ),

  get: procedure.input(byId).query(({ ctx, input }) => ctx.monitor.get(input.runId)),

  latest: procedure
    .input(subject)
    .query(async ({ ctx, input }) => (await ctx.monitor.latest(input)) ?? null),

  list: procedure
    .input(
      subject.extend({
        limit: z.number().int().min(1).max(500),
        offset: z.number().int().min(0).optional(),
      }),
    )
    .query(({ ctx, input }) => ctx.monitor.list(input)),

  /** Of a run or of a plan. */
  rejects: procedure
    .input(page)
    .query(async ({ ctx, input }) =>
      (await ctx.monitor.rejects(input.runId, input.task)).page(input),
    ),

  plan: procedure
    .input(runnable.extend({ force, choices: choices.optional() }))
    .mutation(async ({ ctx, input: { kind, name, ...options } }) => {
      const plan = ctx.monitor.plan({ kind, name }, startOptions(ctx, options));
      ctx.workspace.workers.warmForRun();
      await plan.begun;
      return plan.report;
    }),

  getPlan: procedure.input(byId).query(({ ctx, input }) => ctx.monitor.getPlan(input.runId)),

  plannedRows: procedure
    .input(page.extend({ table: z.number().int().min(0), effect: z.enum(EFFECTS).optional() }))
    .query(({ ctx, input: { runId, ...question }, signal }) =>
      plannedRows(ctx.workspace, ctx.monitor.getPlan(runId), question, signal),
    ),

  /** Why a row of a plan or of a list of rejects ends as it does. A run may have moved its watermark past it. */
  trace: procedure
    .input(byId.extend({ task: z.string(), question: rowQuestionSchema }))
    .query(async ({ ctx, input: { runId, task, question }, signal }) => {
      const { kind, name, choices: own, tasks } = await ctx.monitor.reportOf(runId);
      const hasMoved = tasks.some(
        (one) => one.name === task && one.committed && one.readings?.length,
      );
      const wanted = { name, question, task: kind === 'workflow' ? task : undefined };
      return traceSaved(
        ctx.workspace,
        { ...wanted, choices: hasMoved && !own.backfill ? { ...own, full: true } : own },
        signal,
      );
    }),

  applyPlan: writing(byId, (plan) => plan).mutation(({ ctx, input }) =>
    started(ctx.monitor.apply(input.runId, askedBy(ctx)), ctx.workspace),
  ),

  undo: writing(byId.extend({ force }), (run) => run).mutation(({ ctx, input }) => {
    if (input.force) requireRole(ctx.caller, 'designer', 'override a guard');
    return ctx.monitor.undo(input.runId, input);
  }),

  cancel: procedure.input(byId).mutation(({ ctx, input }) => ctx.monitor.cancel(input.runId)),
});
