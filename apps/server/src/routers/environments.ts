import {
  addEnvironment,
  changeEnvironment,
  listEnvironments,
  removeIdleEnvironment,
} from '@rowloom/runtime';
import { RowloomError } from '@rowloom/values';
import { z } from 'zod';
import { procedure, router } from '../trpc.ts';
import { named } from './inputs.ts';

const withProtection = named.extend({ isProtected: z.boolean() });

export const environments = router({
  list: procedure.query(({ ctx }) => listEnvironments(ctx.workspace.project)),

  add: procedure
    .input(withProtection.extend({ firstName: z.string().optional() }))
    .mutation(({ ctx, input }) => void addEnvironment(ctx.workspace.project, input)),

  protect: procedure.input(withProtection).mutation(({ ctx, input }) =>
    changeEnvironment(ctx.workspace.project.in(input.name), {
      protected: input.isProtected || undefined,
    }),
  ),

  remove: procedure.input(named).mutation(({ ctx, input: { name } }) => {
    if (name === ctx.environments.served.workspace.project.environment) {
      const message = `The server was started in ${name}. Start it in another environment first.`;
      throw new RowloomError('not-allowed', message);
    }
    return removeIdleEnvironment(ctx.environments.get(name).workspace);
  }),
});
