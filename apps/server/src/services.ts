import type { AuditEvent } from '@rowloom/mapping';
import type { AuditLog, OpenEnvironments } from '@rowloom/runtime';
import { RowloomError } from '@rowloom/values';
import type { Logger } from 'pino';
import type { Authentication, SignIn } from './access/authentication.ts';
import type { Metrics } from './metrics.ts';
import type { Presence } from './presence.ts';

/** What all the requests to one server share. */
export interface Services {
  readonly environments: OpenEnvironments;
  readonly authentication: Authentication;
  readonly audit: AuditLog;
  readonly presence: Presence;
  readonly metrics: Metrics;
  readonly log: Logger;
  /** Aborted when the server begins to stop. */
  readonly stopping: AbortSignal;
}

/** What has been done is not made a failure by the audit log. The server's own log has it then. */
export async function record({ audit, log }: Services, event: AuditEvent): Promise<void> {
  await audit
    .add(event)
    .catch((err) => log.error({ err, event }, 'The audit log was not written.'));
}

export function signInOf({ authentication }: Services): SignIn {
  if (authentication.signIn) return authentication.signIn;
  const message = 'This server has no sign-in. Start it with --sign-in, --host or --url.';
  throw new RowloomError('no-sign-in', message);
}
