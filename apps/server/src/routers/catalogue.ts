import {
  columnsSchema,
  fileFormatSchema,
  lookupSchema,
  MOST_COMPARED_ROWS,
} from '@rowloom/mapping';
import { compare } from '@rowloom/runtime';
import { z } from 'zod';
import { procedure, router, writing } from '../trpc.ts';
import { tableAddress } from './inputs.ts';

const fileAddress = tableAddress.extend({
  format: fileFormatSchema.partial().optional(),
  columns: lookupSchema.shape.columns.optional(),
});

export const catalogue = router({
  tables: procedure
    .input(tableAddress.pick({ connection: true }))
    .query(({ ctx, input, signal }) =>
      ctx.workspace.listTables(input.connection, undefined, signal),
    ),

  routines: procedure
    .input(tableAddress.pick({ connection: true }))
    .query(({ ctx, input, signal }) => ctx.workspace.listRoutines(input.connection, signal)),

  describe: procedure
    .input(fileAddress.extend({ sql: z.string().optional() }))
    .query(({ ctx, input, signal }) => ctx.workspace.describeTable(input, signal)),

  addColumns: writing(tableAddress.extend({ columns: columnsSchema }), (table) => table).mutation(
    ({ ctx: { workspace }, input }) =>
      workspace.workers.call('addColumns', {
        ...input,
        settings: workspace.connections.resolve(input.connection),
      }),
  ),

  compare: procedure
    .input(
      z.object({
        new: fileAddress.omit({ columns: true }),
        old: fileAddress.omit({ columns: true }),
        key: z.array(z.string()).optional(),
        ignore: z.array(z.string()).optional(),
        isEmptyNull: z.boolean().optional(),
        limit: z.number().int().min(0).max(MOST_COMPARED_ROWS),
      }),
    )
    .query(({ ctx, input, signal }) => compare(ctx.workspace, input, signal)),

  rows: procedure
    .input(
      fileAddress.extend({
        offset: z.number().int().min(0),
        limit: z.number().int().min(1).max(5000),
      }),
    )
    .query(({ ctx, input, signal }) => ctx.workspace.readTablePage(input, signal)),
});
