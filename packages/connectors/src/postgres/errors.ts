import { codeOf, messageOf, RowloomError } from '@rowloom/values';
import type { DatabaseError } from 'pg';
import { connectionLost, type Refused, sentence } from '../connection-failure.ts';
import { ConstraintError, type Refusal } from '../connector.ts';

const LOCK_NOT_AVAILABLE = '55P03';
/** Bad data, a broken constraint, or an exception that a trigger raised. */
const BLAMES_A_ROW = /^(22|23|P0)/;

/** A deadlock, a time limit, or the word of an administrator. */
const IS_STOPPED = /^(40|57)/;

/** Nothing was wrong with the statement. */
export class StoppedError extends RowloomError {}

function isServerError(error: unknown): error is DatabaseError {
  return error instanceof Error && 'severity' in error;
}

export function refusedBy(error: unknown): Refused {
  if (codeOf(error) === '28P01' || /password must be/.test(messageOf(error))) return 'login';
  return codeOf(error) === '3D000' ? 'database' : undefined;
}

function explanation({ message, detail }: DatabaseError): string {
  return detail ? `${sentence(message)} ${sentence(detail)}` : sentence(message);
}

export function statementFailure(name: string, error: unknown): Error {
  if (error instanceof RowloomError) return error;
  if (!isServerError(error)) return connectionLost(name, error);
  const message = `PostgreSQL (${name}) says: ${explanation(error)}`;
  if (BLAMES_A_ROW.test(error.code ?? '')) return new ConstraintError(message, causeOf(error));
  if (error.code === LOCK_NOT_AVAILABLE) return new RowloomError('locked', message);
  return new (IS_STOPPED.test(error.code ?? '') ? StoppedError : RowloomError)('database', message);
}

function causeOf(error: DatabaseError): Omit<Refusal, 'row'> {
  const column = error.column ?? /^COPY .*?, \S+ \d+, \S+ (.+?): /m.exec(error.where ?? '')?.[1];
  const key = /^Key \((.+?)\)=/.exec(error.detail ?? '')?.[1]?.split(', ') ?? [];
  const columns = column ? [column] : key.map((name) => name.replace(/^"|"$/g, ''));
  return { columns, reason: explanation(error) };
}
