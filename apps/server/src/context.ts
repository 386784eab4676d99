import {
  type AuditEvent,
  CONFIRMED_HEADER,
  ENVIRONMENT_HEADER,
  FORBIDDEN,
  isInDoubt,
} from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import type { Request } from 'express';
import { type Facts, factsOf } from './access/audit-facts.ts';
import { type Caller, requireRole } from './access/caller.ts';
import type { Rule } from './access/rules.ts';
import { refusalOf } from './refusals.ts';
import { record, type Services } from './services.ts';

/** One request from somebody who is known. */
export interface Context extends Services {
  readonly caller: Caller;
  /** That of the tab which asks. The served one, when absent. */
  readonly environment?: string;
  /** The environment in which the user has agreed to this write. */
  readonly confirmed?: string;
  readonly requestKey?: string;
  /** Fails on the first fault of an input that is too long for all to be listed. */
  precheck?(input: unknown): void;
}

export async function contextOf(services: Services, request: Request): Promise<Context> {
  const member = await services.authentication.identify(request);
  const isProgram = member.token !== undefined || request.originalUrl.startsWith('/v1/');
  return {
    ...services,
    caller: { ...member, via: isProgram ? 'API' : 'designer' },
    environment: request.get(ENVIRONMENT_HEADER),
    confirmed: request.get(CONFIRMED_HEADER),
  };
}

function recordCall(
  context: Context,
  rule: Rule,
  facts: Facts,
  outcome?: Pick<AuditEvent, 'isRefused' | 'detail'>,
): Promise<void> {
  const { caller, environments, environment } = context;
  const done = rule.audit?.(facts);
  if (!done) return Promise.resolve();
  const { shownEnvironment } = environments.served.workspace.project;
  return record(context, {
    user: caller.token ? `${caller.name} (token ${caller.token})` : caller.name,
    via: caller.via,
    ...done,
    environment: shownEnvironment && (done.environment ?? environment ?? shownEnvironment),
    ...outcome,
  });
}

/** Does work if its rule lets the caller, and records it or its refusal. Every procedure and route goes through this. */
export async function underRule<Result extends { readonly data?: unknown }>(
  context: Context,
  rule: Rule,
  input: unknown,
  work: () => Promise<Result>,
): Promise<Result> {
  try {
    requireRole(context.caller, rule.role);
    if (rule.needsSession && context.caller.token)
      throw new RowloomError(FORBIDDEN, 'An API token cannot do this. Sign in.');
    const result = await work();
    if (rule.audit) await recordCall(context, rule, factsOf(input, result.data));
    return result;
  } catch (error) {
    const { diagnostic } = refusalOf(error);
    if (diagnostic.code === FORBIDDEN)
      await recordCall(context, rule, factsOf(input), { isRefused: true });
    if (isInDoubt({ error: diagnostic }))
      await recordCall(context, rule, factsOf(input), {
        detail: 'it failed, and may be partly done',
      });
    throw error;
  }
}
