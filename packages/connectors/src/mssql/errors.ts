import { RowloomError } from '@rowloom/values';
import { connectionLost, type Refused, sentence } from '../connection-failure.ts';
import { ConstraintError } from '../connector.ts';

/** NULL, a check or a foreign key, a unique key, text that is too long, and a value that overflows or does not convert. */
const BLAMES_A_ROW = [515, 547, 2601, 2627, 2628, 8152, 220, 232, 241, 242, 245, 8114, 8115, 8169];
const FIRST_OF_USERS = 50_000;
const LOCK_TIMEOUT = 1222;
const CANNOT_OPEN_DATABASE = 4060;
const LOGIN_FAILED = 18_456;

/** A statement may give several errors. The first is the cause. */
function firstOf(error: unknown): unknown {
  return error instanceof AggregateError ? error.errors[0] : error;
}

/** @param numbers those of the errors that the server answered a login with */
export function refusedBy(numbers: readonly number[]): Refused {
  if (numbers.includes(CANNOT_OPEN_DATABASE)) return 'database';
  return numbers.includes(LOGIN_FAILED) ? 'login' : undefined;
}

export function refusal(name: string, reason: string, columns: readonly string[]): ConstraintError {
  return new ConstraintError(`SQL Server (${name}) says: ${reason}`, { columns, reason });
}

export function statementFailure(name: string, given: unknown): Error {
  const error = firstOf(given);
  if (error instanceof RowloomError) return error;
  if (!(error instanceof Error && 'number' in error && typeof error.number === 'number'))
    return connectionLost(name, error);
  const reason = sentence(error.message);
  const column = /\bcolumn '(.+?)'/.exec(reason)?.[1];
  if (BLAMES_A_ROW.includes(error.number) || error.number >= FIRST_OF_USERS)
    return refusal(name, reason, column && error.number !== 547 ? [column] : []);
  return new RowloomError(
    error.number === LOCK_TIMEOUT ? 'locked' : 'database',
    `SQL Server (${name}) says: ${reason}`,
  );
}
