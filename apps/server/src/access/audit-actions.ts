import { type AuditAction, describeChoices } from '@rowloom/mapping';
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

type Describe = (facts: Facts) => AuditAction;

/** A request may be refused before its input is checked. An answer tells what a run was of. */
export function factsOf(input: unknown, output?: unknown): Facts {
  const given = factsSchema.safeParse(input).data ?? {};
  const { runId, kind, name } = factsSchema.safeParse(output).data ?? {};
  return runId === undefined ? given : { ...given, runId, kind, name };
}

export function named(action: string, kind?: string): Describe {
  return ({ kind: given, name, role, environment }) => ({
    action,
    subject: `${kind ?? given} ${name}`,
    detail: role,
    environment,
  });
}

export function renamed(action: string, kind?: string): Describe {
  return ({ kind: given, from, to }) => ({
    action,
    subject: `${kind ?? given} ${from}`,
    detail: `to ${to || 'the top'}`,
  });
}

export function ofTable(action: string): Describe {
  return ({ connection, table }) => ({ action, subject: `table ${connection}:${table}` });
}

export function ofToken(action: string): Describe {
  return ({ name, user, role }) => ({
    action,
    subject: `token ${name}`,
    detail: user === undefined ? role : `of ${user}`,
  });
}

export function ofRun(action: string): Describe {
  return ({ kind, name, runId, force }) => ({
    action,
    subject: name === undefined ? `run ${runId}` : `${kind} ${name}`,
    detail: describeChoices({ force }),
    runId,
  });
}

export function withChoices(action: string): Describe {
  return (facts) => ({
    ...ofRun(action)(facts),
    detail: describeChoices({ ...facts.choices, force: facts.force }),
  });
}
