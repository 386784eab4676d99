import type { Deed } from '@rowloom/mapping';
import type { AuditLog, OpenEnvironments } from '@rowloom/runtime';
import { RowloomError } from '@rowloom/values';
import type { Logger } from 'pino';
import type { Door, SignIn } from './access/door.ts';
import type { Metrics } from './metrics.ts';
import type { Presence } from './presence.ts';

/** What all the requests to one server share. */
export interface Services {
  readonly environments: OpenEnvironments;
  readonly door: Door;
  readonly audit: AuditLog;
  readonly presence: Presence;
  readonly metrics: Metrics;
  readonly log: Logger;
  /** Aborted when the server begins to stop. */
  readonly stopping: AbortSignal;
}

/** What has been done is not made a failure by the audit log. The server's own log has it then. */
export async function record({ audit, log }: Services, deed: Deed): Promise<void> {
  await audit.add(deed).catch((err) => log.error({ err, deed }, 'The audit log was not written.'));
}

export function signInOf({ door }: Services): SignIn {
  if (door.signIn) return door.signIn;
  const message = 'This server has no sign-in. Start it with --sign-in, --host or --url.';
  throw new RowloomError('no-sign-in', message);
}
