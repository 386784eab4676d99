import { folderPathSchema, ITEM_KINDS, moveFolder, putInFolder } from '@rowloom/mapping';
import { changeFolders, duplicateFile, readFolders, renameItem, usersOf } from '@rowloom/runtime';
import { z } from 'zod';
import { NO_TASKS, requireSameCommands } from '../access/commands.ts';
import { procedure, router } from '../trpc.ts';

const ofKind = z.object({ kind: z.enum(ITEM_KINDS) });
const item = ofKind.extend({ name: z.string() });
const renaming = ofKind.extend({ from: z.string(), to: z.string() });
const place = z.union([z.literal(''), folderPathSchema]);

export const explorer = router({
  folders: procedure.query(({ ctx }) => readFolders(ctx.workspace.project)),

  putInFolder: procedure
    .input(ofKind.extend({ names: z.array(z.string()), path: place }))
    .mutation(({ ctx, input: { kind, names, path } }) =>
      changeFolders(ctx.workspace.project, kind, (all) => putInFolder(all, names, path)),
    ),

  moveFolder: procedure
    .input(ofKind.extend({ from: folderPathSchema, to: place }))
    .mutation(({ ctx, input: { kind, from, to } }) =>
      changeFolders(ctx.workspace.project, kind, (all) => moveFolder(all, from, to)),
    ),

  users: procedure
    .input(item)
    .query(({ ctx, input }) => usersOf(ctx.workspace.project, input.kind, input.name)),

  rename: procedure.input(renaming).mutation(async ({ ctx, input }) => {
    const followers = await renameItem(ctx.workspace, input);
    ctx.presence.noteMove(`${input.kind} ${input.from}`, input.to, ctx.caller.name);
    return followers;
  }),

  duplicate: procedure.input(renaming).mutation(
    ({
      ctx: {
        caller,
        workspace: { project },
      },
      input,
    }) => {
      if (input.kind === 'workflow')
        requireSameCommands(
          caller,
          () => NO_TASKS,
          () => project.read('workflow', input.from).content,
        );
      return duplicateFile(project, input);
    },
  ),

  restore: procedure.input(item.extend({ removedAt: z.number().int() })).mutation(
    ({
      ctx: {
        caller,
        workspace: { project },
      },
      input: { kind, name, removedAt },
    }) => {
      if (kind === 'workflow')
        requireSameCommands(
          caller,
          () => NO_TASKS,
          () => project.readRemoved(kind, name, removedAt),
        );
      project.restore(kind, name, removedAt);
    },
  ),
});
