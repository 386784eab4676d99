import { mappingSchema } from '@rowloom/mapping';
import { columnLineage, committedGraph, lineageOf, sheetCsv, sheetRows } from '@rowloom/runtime';
import { z } from 'zod';
import { procedure, router } from '../trpc.ts';
import { named } from './inputs.ts';

export const lineage = router({
  columns: procedure.query(({ ctx }) => lineageOf(ctx.workspace.project).lineage.columns),

  column: procedure
    .input(z.object({ column: z.string() }))
    .query(({ ctx, input }) => columnLineage(ctx.workspace.project, input.column)),

  committed: procedure
    .input(named.extend({ kind: z.enum(['mapping', 'mapplet']) }))
    .query(({ ctx, input }) => committedGraph(ctx.workspace.project, input.kind, input.name)),

  sheet: procedure
    .input(named.extend({ content: mappingSchema }))
    .query(({ ctx, input }) =>
      sheetCsv(sheetRows(ctx.workspace.project, input.name, input.content)),
    ),
});
