import {
  itemNameSchema,
  passwordSchema,
  roleSchema,
  TOKEN_DAYS,
  userNameSchema,
} from '@rowloom/mapping';
import { z } from 'zod';
import { requireRole } from '../access/caller.ts';
import { signInOf } from '../services.ts';
import { router, ruled } from '../trpc.ts';

const user = z.object({ name: userNameSchema });

export const users = router({
  list: ruled.query(({ ctx }) => signInOf(ctx).accounts.users.list()),

  add: ruled
    .input(user.extend({ role: roleSchema, password: passwordSchema }))
    .mutation(({ ctx, input }) => signInOf(ctx).accounts.users.add(input)),

  setRole: ruled
    .input(user.extend({ role: roleSchema }))
    .mutation(({ ctx, input }) => signInOf(ctx).accounts.users.setRole(input.name, input.role)),

  setPassword: ruled
    .input(user.extend({ password: passwordSchema }))
    .mutation(({ ctx, input }) =>
      signInOf(ctx).accounts.users.setPassword(input.name, input.password),
    ),

  remove: ruled
    .input(user)
    .mutation(({ ctx, input }) => signInOf(ctx).accounts.users.remove(input.name)),
});

const token = z.object({ name: itemNameSchema });

export const tokens = router({
  /** An administrator sees those of all. */
  list: ruled.query(({ ctx, ctx: { caller } }) =>
    signInOf(ctx).accounts.tokens.list(caller.role === 'administrator' ? undefined : caller.name),
  ),

  add: ruled
    .input(
      token.extend({ role: roleSchema, days: z.number().int().min(1).max(TOKEN_DAYS).optional() }),
    )
    .mutation(({ ctx, input }) =>
      signInOf(ctx).accounts.tokens.add({ ...input, user: ctx.caller.name }),
    ),

  revoke: ruled.input(token.extend({ user: userNameSchema })).mutation(({ ctx, input }) => {
    if (input.user !== ctx.caller.name)
      requireRole(ctx.caller, 'administrator', "revoke another's token");
    return signInOf(ctx).accounts.tokens.revoke(input.user, input.name);
  }),
});

export const audit = router({
  list: ruled
    .input(
      z.object({
        search: z.string().max(200).optional(),
        before: z.number().int().optional(),
        limit: z.number().int().min(1).max(500),
      }),
    )
    .query(({ ctx, input }) => ctx.audit.list(input)),
});
