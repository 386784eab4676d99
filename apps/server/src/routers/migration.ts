import { importFiles, migrationReport } from '@rowloom/runtime';
import { z } from 'zod';
import { procedure, router } from '../trpc.ts';

const exportSchema = z.object({ name: z.string(), base64: z.string() });

export const migration = router({
  report: procedure.query(({ ctx }) => migrationReport(ctx.workspace)),

  add: procedure
    .input(z.object({ exports: z.array(exportSchema).min(1) }))
    .mutation(({ ctx, input }) =>
      importFiles(
        ctx.workspace,
        input.exports.map(({ name, base64 }) => ({ name, bytes: Buffer.from(base64, 'base64') })),
      ),
    ),
});
