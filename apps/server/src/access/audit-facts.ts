import { z } from 'zod';

const MOST_ITEMS = 100;

const text = z.string().optional().catch(undefined);
/** A request that is refused may have any number. */
const few = z.custom<unknown[]>(Array.isArray).transform((all) => all.slice(0, MOST_ITEMS));
const flag = z.boolean().optional().catch(undefined);

/** All that the audit log may take from a request or its answer. So no password or row can get there. */
const factsSchema = z.object({
  kind: text,
  name: text,
  from: text,
  to: text,
  path: text,
  revision: text,
  runId: text,
  connection: text,
  table: text,
  environment: text,
  role: text,
  user: text,
  value: text.nullable(),
  force: flag,
  isNew: flag,
  keepsCopy: flag,
  isProtected: flag,
  update: flag,
  names: few.pipe(z.array(z.string())).optional().catch(undefined),
  exports: few
    .pipe(z.array(z.object({ name: z.string() })))
    .optional()
    .catch(undefined),
  choices: z
    .custom<object>((value) => value instanceof Object)
    .optional()
    .catch(undefined),
});

export type Facts = z.infer<typeof factsSchema>;

/** A request may be refused before its input is checked. An answer tells what a run was of. */
export function factsOf(input: unknown, output?: unknown): Facts {
  const given = factsSchema.safeParse(input).data ?? {};
  const { runId, kind, name } = factsSchema.safeParse(output).data ?? {};
  return runId === undefined ? given : { ...given, runId, kind, name };
}
