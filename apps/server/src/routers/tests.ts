import { itemNameSchema, testSchema } from '@rowloom/mapping';
import { captureTest, listTests, renameTest, runMappingTest, tablesOfTest } from '@rowloom/runtime';
import { z } from 'zod';
import { requireRole } from '../access/caller.ts';
import { procedure, router } from '../trpc.ts';
import { fileProcedures } from './files.ts';
import { graph, named } from './inputs.ts';

/** A test, with its mapping as that is in the designer. */
const onDraft = named.extend({ mapping: named.extend({ content: graph }) });

export const tests = router({
  ...fileProcedures('test'),

  list: procedure.query(({ ctx }) => listTests(ctx.workspace.project)),

  /** Those that a test can have rows for. */
  tables: procedure.input(onDraft).query(({ ctx: { workspace }, input: { name, mapping } }) => {
    const { content } = workspace.project.read('test', name);
    return tablesOfTest(workspace.project, content, { mapping });
  }),

  run: procedure
    .input(onDraft.extend({ update: z.boolean().optional() }))
    .mutation(({ ctx, input: { name, mapping, update }, signal }) => {
      if (update) requireRole(ctx.caller, 'designer', 'change a test');
      return runMappingTest(
        ctx.workspace,
        { name, mapping: mapping.name },
        { update, signal, drafts: { mapping } },
      );
    }),

  /** Saves the preview of a mapping as a new test. */
  capture: procedure
    .input(named.extend({ mapping: graph, as: testSchema.shape.as }))
    .mutation(({ ctx, input }) => captureTest(ctx.workspace, input)),

  rename: procedure
    .input(named.extend({ to: itemNameSchema }))
    .mutation(({ ctx, input }) => renameTest(ctx.workspace.project, input.name, input.to)),
});
