import { codeOf, messageOf, RowloomError } from '@rowloom/values';
import { connectionLost, type Refused, sentence } from '../connection-failure.ts';
import { ConstraintError } from '../connector.ts';

/** Bad data, a broken constraint, or a signal from a trigger. */
const BLAMES_A_ROW = /^(?:22|23|45|01)/;
const CHECK_FAILED = 3819;
const NO_DEFAULT = 1364;
const WRONG_STRING = 1366;
const LOCK_WAIT_TIMEOUT = 1205;

export function numberOf(error: unknown): number | undefined {
  return error instanceof Error && 'sqlState' in error && 'errno' in error
    ? Number(error.errno)
    : undefined;
}

export function refusedBy(error: unknown): Refused {
  if (codeOf(error)?.startsWith('ER_ACCESS_DENIED')) return 'login';
  return /^ER_(?:BAD_DB|DBACCESS_DENIED)_ERROR$/.test(codeOf(error) ?? '') ? 'database' : undefined;
}

export function refusal(name: string, text: string): ConstraintError {
  const reason = sentence(text.replace(/ at row \d+$/, ''));
  const [, plain, qualified] = /column (?:'(.+)'|`.*`\.`(.+)`)\.$/i.exec(reason) ?? [];
  const column = plain ?? qualified;
  return new ConstraintError(`MySQL (${name}) says: ${reason}`, {
    columns: column ? [column] : [],
    reason,
  });
}

export function statementFailure(name: string, error: unknown): Error {
  if (error instanceof RowloomError) return error;
  // The driver sends no file unless it is handed one, and only Rowloom's own loads hand it one.
  if (messageOf(error).startsWith('As a result of LOCAL INFILE'))
    return new RowloomError(
      'not-allowed',
      `LOAD DATA LOCAL is not allowed on MySQL (${name}). Read the file with a source on a folder connection.`,
    );
  const number = numberOf(error);
  if (
    !(error instanceof Error) ||
    !('sqlState' in error) ||
    ('fatal' in error && error.fatal) ||
    /^ER_(?:CONNECTION_KILLED|SERVER_SHUTDOWN)/.test(codeOf(error) ?? '')
  )
    return connectionLost(name, error);
  if (
    BLAMES_A_ROW.test(String(error.sqlState)) ||
    [CHECK_FAILED, NO_DEFAULT, WRONG_STRING].includes(number ?? 0)
  )
    return refusal(name, error.message);
  const message = `MySQL (${name}) says: ${sentence(messageOf(error))}`;
  return new RowloomError(number === LOCK_WAIT_TIMEOUT ? 'locked' : 'database', message);
}
