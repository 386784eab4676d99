import { FILE_SCHEMAS, type FileContents, type FileKind } from '@rowloom/mapping';
import type { Workspace } from '@rowloom/runtime';
import { z } from 'zod';
import type { Caller } from '../access/caller.ts';
import { parseInput } from '../request-body.ts';
import { procedure } from '../trpc.ts';
import { named } from './inputs.ts';

/** The revision that the edit started from. Without one, the file is replaced whatever it holds. */
const revision = z.string().optional();

/** Fails if the caller may not give a file this content. Without content, it is to be removed. */
type Check<Content> = (
  context: { readonly caller: Caller; readonly workspace: Workspace },
  name: string,
  content?: Content,
) => void;

/** Reading, creating, saving and removing the files of one kind. tRPC infers the type. */
export function fileProcedures<Kind extends FileKind>(
  kind: Kind,
  check?: Check<FileContents[Kind]>,
) {
  const schema: z.ZodType<FileContents[Kind]> = FILE_SCHEMAS[kind];
  // Checked in the procedure, since tRPC cannot infer an input from a schema whose type is open.
  const withContent = named.extend({ content: z.unknown() });
  return {
    get: procedure
      .input(named)
      .query(({ ctx, input }) => ctx.workspace.project.view(kind, input.name)),

    create: procedure.input(withContent).mutation(({ ctx, input: { name, ...input } }) => {
      const content = parseInput(schema, input.content);
      check?.(ctx, name, content);
      return ctx.workspace.project.create(kind, name, content);
    }),

    save: procedure
      .input(withContent.extend({ revision, keepsCopy: z.boolean().optional() }))
      .mutation(({ ctx, input: { name, ...input } }) => {
        const { project } = ctx.workspace;
        const content = parseInput(schema, input.content);
        const saved = project.save(kind, name, content, {
          ...input,
          check: () => check?.(ctx, name, content),
        });
        ctx.presence.noteSave(`${kind} ${name}`, ctx.caller.name, saved);
        return saved;
      }),

    remove: procedure.input(named).mutation(({ ctx, input: { name } }) => {
      check?.(ctx, name);
      return ctx.workspace.project.remove(kind, name);
    }),
  };
}
