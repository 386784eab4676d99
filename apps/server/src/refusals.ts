import {
  FORBIDDEN,
  NO_ADMINISTRATOR,
  SIGNED_OUT,
  UNCONFIRMED,
  UNKNOWN_ENVIRONMENT,
  WRONG_PASSWORD,
} from '@rowloom/mapping';
import { QUEUE_FULL, STOPPING } from '@rowloom/runtime';
import { type Diagnostic, RowloomError, toDiagnostic } from '@rowloom/values';
import { TRPCError } from '@trpc/server';
import { ZodError } from 'zod';
import { BAD_REQUEST, TOO_LARGE } from './request-body.ts';

export const TOO_MANY_ATTEMPTS = 'too-many-attempts';

/** A message may quote what was sent. */
const LONGEST_MESSAGE = 5000;

const STATUS_BY_CODE = new Map([
  [BAD_REQUEST, 400],
  ['no-token', 401],
  [SIGNED_OUT, 401],
  [NO_ADMINISTRATOR, 401],
  [WRONG_PASSWORD, 401],
  [FORBIDDEN, 403],
  ['not-found', 404],
  [UNKNOWN_ENVIRONMENT, 404],
  ['conflict', 409],
  ['file-exists', 409],
  ['already-running', 409],
  ['not-running', 409],
  ['not-latest', 409],
  [TOO_LARGE, 413],
  [UNCONFIRMED, 428],
  [QUEUE_FULL, 429],
  [TOO_MANY_ATTEMPTS, 429],
  [STOPPING, 503],
]);

export interface Refusal {
  readonly status: number;
  readonly diagnostic: Diagnostic;
}

function plain(status: number, code: string, message: string): Refusal {
  return {
    status,
    diagnostic: { code, severity: 'error', message: message.slice(0, LONGEST_MESSAGE) },
  };
}

/** What a caller is told of anything that was thrown. */
export function refusalOf(thrown: unknown): Refusal {
  const error = thrown instanceof TRPCError ? (thrown.cause ?? thrown) : thrown;
  if (error instanceof RowloomError)
    return {
      status: STATUS_BY_CODE.get(error.code) ?? 422,
      diagnostic: { ...toDiagnostic(error), message: error.message.slice(0, LONGEST_MESSAGE) },
    };
  const issue = error instanceof ZodError ? error.issues[0] : undefined;
  if (issue) {
    const place = issue.path.length > 0 ? `${issue.path.join('.')}: ` : '';
    return plain(400, 'invalid', `${place}${issue.message}.`);
  }
  if (thrown instanceof TRPCError && thrown.code !== 'INTERNAL_SERVER_ERROR')
    return plain(thrown.code === 'NOT_FOUND' ? 404 : 400, BAD_REQUEST, thrown.message);
  // Express gives its own errors a status. Their words may have a path of the machine.
  const status = error instanceof Error && 'status' in error ? Number(error.status) : 500;
  if (status === 404) return plain(404, 'not-found', 'Nothing has this address.');
  if (status < 500) return plain(400, BAD_REQUEST, 'The address cannot be read.');
  return { status: 500, diagnostic: toDiagnostic(error) };
}
