import { connectionSettingsSchema } from '@rowloom/mapping';
import { listConnections, newFolderOf } from '@rowloom/runtime';
import { z } from 'zod';
import { procedure, router } from '../trpc.ts';
import { named } from './inputs.ts';

/** The page of environments sets up the connections of all of them, whichever is active. */
const ofConnection = procedure
  .input(named.extend({ environment: z.string().optional() }))
  .use(({ ctx, input, next }) =>
    next({ ctx: ctx.environments.get(input.environment ?? ctx.environment) }),
  );

const withSettings = z.object({ settings: connectionSettingsSchema });

export const connections = router({
  list: procedure.query(({ ctx }) => listConnections(ctx.workspace)),

  newFolder: procedure.query(({ ctx }) => newFolderOf(ctx.workspace)),

  save: ofConnection
    .input(withSettings.extend({ isNew: z.boolean() }))
    .mutation(({ ctx, input }) => {
      ctx.workspace.connections.save(
        input.name,
        input.settings,
        input.isNew ? 'create' : 'overwrite',
      );
    }),

  test: ofConnection
    .input(withSettings)
    .mutation(({ ctx, input, signal }) =>
      ctx.workspace.testConnection(input.name, input.settings, signal),
    ),

  share: ofConnection.mutation(({ ctx, input }) => ctx.workspace.connections.share(input.name)),

  remove: ofConnection.mutation(({ ctx, input }) => ctx.workspace.connections.remove(input.name)),
});
