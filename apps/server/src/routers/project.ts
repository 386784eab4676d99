import { FILE_KINDS } from '@rowloom/mapping';
import {
  addDemo,
  advanceDemo,
  demoDay,
  isProtected,
  listSchedules,
  resetDemo,
  validate,
} from '@rowloom/runtime';
import { z } from 'zod';
import { procedure, router } from '../trpc.ts';
import { named } from './inputs.ts';

export const project = router({
  overview: procedure.query(
    async ({ ctx: { workspace, environments, caller, authentication } }) => ({
      me: { name: caller.name, role: caller.role, hasSignIn: authentication.signIn !== undefined },
      name: workspace.name,
      environment: {
        name: workspace.project.environment,
        isProtected: isProtected(workspace.project),
        all: workspace.project.environments(),
        served: environments.served.workspace.project.environment,
      },
      mappings: workspace.project.list('mapping'),
      workflows: workspace.project.list('workflow'),
      schedules: listSchedules(workspace),
      parameterSets: workspace.project.list('parameter'),
      scope: workspace.scope(),
      allowsCommands: workspace.project.readSettings().allowCommands === true,
      demoDay:
        workspace.project.settings.demo && workspace.project.isFirstEnvironment
          ? await demoDay(workspace)
          : undefined,
    }),
  ),

  /** Whether a file that is open has changed, and who else has it open. */
  watch: procedure
    .input(named.extend({ kind: z.enum(FILE_KINDS) }))
    .query(({ ctx: { workspace, presence, caller }, input: { kind, name } }) => {
      const move = presence.moveOf(`${kind} ${name}`);
      if (move && !workspace.project.has(kind, name)) return move;
      const revision = workspace.project.revisionOf(kind, name);
      return { revision, ...presence.visit(`${kind} ${name}`, caller.name, revision) };
    }),

  validate: procedure
    .input(named.optional())
    .query(({ ctx, input }) => validate(ctx.workspace, input?.name)),
});

export const demo = router({
  add: procedure.mutation(({ ctx }) => addDemo(ctx.environments.first.workspace)),

  nextDay: procedure.mutation(({ ctx }) => advanceDemo(ctx.environments.first.workspace)),

  reset: procedure
    .input(z.object({ restoreFiles: z.boolean() }))
    .mutation(({ ctx, input }) => resetDemo(ctx.environments.first.workspace, input.restoreFiles)),
});
