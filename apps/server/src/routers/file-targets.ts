import { targetSchema } from '@rowloom/mapping';
import { firstLinesOf } from '@rowloom/runtime';
import { z } from 'zod';
import { procedure, router } from '../trpc.ts';

export const fileTargets = router({
  firstLines: procedure
    .input(
      z.object({ target: targetSchema, rows: z.array(z.array(z.string().nullable())).max(20) }),
    )
    .query(({ ctx, input, signal }) => firstLinesOf(ctx.workspace, input, signal)),
});
