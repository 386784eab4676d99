import { FORBIDDEN, includesRole } from '@rowloom/mapping';
import type { Write } from '@rowloom/runtime';
import { RowloomError } from '@rowloom/values';
import { initTRPC } from '@trpc/server';
import type { z } from 'zod';
import { requireConfirmation } from './access/confirmation.ts';
import { ruleOf } from './access/rules.ts';
import { type Context, underRule } from './context.ts';
import { refusalOf } from './refusals.ts';

const trpc = initTRPC.context<Context>().create({
  isDev: false,
  errorFormatter({ shape, error }) {
    const { status, diagnostic } = refusalOf(error);
    return { ...shape, message: diagnostic.message, data: { httpStatus: status, diagnostic } };
  },
});

export const router = trpc.router;

/** Every procedure is made from this one, and so is closed to all until it has a rule. */
export const ruled = trpc.procedure.use(async ({ ctx, path, getRawInput, next }) => {
  const rule = ruleOf(path);
  if (!rule) throw new RowloomError(FORBIDDEN, `${path} has no rule of access.`);
  const given = await getRawInput();
  return underRule(ctx, rule, given, async () => {
    const input =
      rule.withSaved && !includesRole(ctx.caller.role, 'designer')
        ? rule.withSaved(given, ctx.environments.served.workspace.project)
        : given;
    ctx.precheck?.(input);
    const result = await next({ getRawInput: async () => input });
    if (!result.ok) throw result.error;
    return result;
  });
});

export const procedure = ruled.use(({ ctx, next }) =>
  next({ ctx: ctx.environments.get(ctx.environment) }),
);

/**
 * For what changes a database, a folder or a saved value. tRPC infers the type.
 * @param writeOf what an input writes to
 */
export function writing<Input extends z.ZodType<object>>(
  input: Input,
  writeOf: (given: z.output<Input>) => Write,
) {
  return procedure
    .use(async ({ ctx, getRawInput, next }) => {
      const write = writeOf(input.parse(await getRawInput()));
      await requireConfirmation(ctx.workspace, write, ctx.confirmed);
      return next();
    })
    .input(input);
}
