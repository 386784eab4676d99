import {
  analyse,
  fileFormatSchema,
  itemNameSchema,
  MAX_SAMPLE,
  nameSchema,
  rowQuestionSchema,
  SOUGHT,
  TEMPLATE_KINDS,
  templateOptionsSchema,
  typeOf,
  typeSchema,
} from '@rowloom/mapping';
import {
  filesOf,
  newMapping,
  nodeSettingsOf,
  previewDraft,
  previewMapplet,
  queryColumns,
  refreshGraph,
  traceDraft,
  usesOf,
} from '@rowloom/runtime';
import { z } from 'zod';
import { procedure, router } from '../trpc.ts';
import { fileProcedures } from './files.ts';
import { graph, named, tableAddress } from './inputs.ts';

const template = named.extend({
  kind: z.enum(TEMPLATE_KINDS),
  source: tableAddress,
  sourceFile: fileFormatSchema.partial().optional(),
  target: tableAddress,
  dimensions: z
    .array(tableAddress.extend({ into: z.string(), key: z.array(z.string()).optional() }))
    .optional(),
  ...templateOptionsSchema.shape,
});

const previewInput = named.extend({
  mapping: graph,
  as: z.object({ workflow: itemNameSchema, task: z.string() }).optional(),
  groups: z.array(z.object({ node: z.string(), group: z.string() })).max(100),
  sample: z.number().int().min(1).max(MAX_SAMPLE).optional(),
  seek: z.enum(SOUGHT).optional(),
  withSql: z.boolean().optional(),
});

const traceInput = previewInput
  .pick({ name: true, mapping: true, as: true })
  .extend({ kind: z.enum(['mapping', 'mapplet']), question: rowQuestionSchema });

const queryColumn = z.object({ name: nameSchema, type: typeSchema.transform(typeOf) });

const queryInput = z.object({
  text: z.string(),
  tables: z.array(z.object({ name: nameSchema, columns: z.array(queryColumn).min(1) })),
});

export const mappings = router({
  ...fileProcedures('mapping'),

  createFromTemplate: procedure
    .input(template)
    .mutation(({ ctx, input }) => newMapping(ctx.workspace, input)),

  /** Takes the columns of its tables from their databases. */
  refresh: procedure
    .input(named)
    .mutation(({ ctx, input }) => refreshGraph(ctx.workspace, input.name)),

  /** The tasks that run it. */
  uses: procedure
    .input(named)
    .query(({ ctx, input }) => usesOf(filesOf(ctx.workspace.project), input.name)),

  /** The filters and target options that tasks give to its nodes. */
  nodeSettings: procedure
    .input(named)
    .query(({ ctx, input }) => nodeSettingsOf(filesOf(ctx.workspace.project), input.name)),

  validate: procedure.input(graph).query(({ ctx, input }) => {
    const { valid, diagnostics } = analyse(input, ctx.workspace.scope());
    return { valid, diagnostics };
  }),

  /** The ports that the query of a SQL node gives. */
  queryColumns: procedure
    .input(queryInput)
    .query(({ ctx, input, signal }) => queryColumns(ctx.workspace, input, signal)),

  preview: procedure
    .input(previewInput)
    .query(({ ctx, input, signal }) => previewDraft(ctx.workspace, input, signal)),

  /** Why a row of a mapping or a mapplet ends as it does. */
  trace: procedure
    .input(traceInput)
    .query(({ ctx, input, signal }) => traceDraft(ctx.workspace, input, signal)),
});

export const mapplets = router({
  ...fileProcedures('mapplet'),

  preview: procedure
    .input(previewInput)
    .query(({ ctx, input, signal }) => previewMapplet(ctx.workspace, input, signal)),
});
