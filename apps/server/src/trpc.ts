import type { OpenEnvironments, Write } from '@rowloom/runtime';
import { type Diagnostic, RowloomError, toDiagnostic } from '@rowloom/values';
import { initTRPC, TRPCError } from '@trpc/server';
import { ZodError, type z } from 'zod';
import { requireConfirmation } from './confirmation.ts';

export interface Context {
  readonly environments: OpenEnvironments;
  /** That of the tab which asks. The served one, when absent. */
  readonly environment?: string;
  /** The environment in which the user has agreed to this write. */
  readonly confirmed?: string;
  readonly authorised: boolean;
}

function diagnosticOf(error: TRPCError): Diagnostic {
  const issue = error.cause instanceof ZodError ? error.cause.issues[0] : undefined;
  if (issue)
    return {
      code: 'invalid',
      severity: 'error',
      message: `${issue.path.join('.')}: ${issue.message}.`,
    };
  return toDiagnostic(error.cause ?? error);
}

const trpc = initTRPC.context<Context>().create({
  isDev: false,
  errorFormatter({ shape, error }) {
    const diagnostic = diagnosticOf(error);
    return { ...shape, message: diagnostic.message, data: { ...shape.data, diagnostic } };
  },
});

export const router = trpc.router;

/** Every procedure is made from this one, and so needs the token. */
const guarded = trpc.procedure.use(async ({ ctx, next }) => {
  if (!ctx.authorised) {
    const cause = new RowloomError(
      'no-token',
      'Open the full address that "rowloom start" printed, with its token.',
    );
    throw new TRPCError({ code: 'UNAUTHORIZED', cause });
  }
  const result = await next();
  const cause = result.ok ? undefined : result.error.cause;
  if (cause instanceof ZodError) throw new TRPCError({ code: 'BAD_REQUEST', cause });
  if (cause instanceof RowloomError) throw new TRPCError({ code: 'UNPROCESSABLE_CONTENT', cause });
  return result;
});

export const procedure = guarded.use(({ ctx, next }) =>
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
