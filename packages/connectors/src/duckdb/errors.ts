import { messageOf, RowloomError } from '@rowloom/values';
import { sentence } from '../connection-failure.ts';
import { ConstraintError } from '../connector.ts';

export function isLocked(error: unknown): boolean {
  return /Could not set lock on file|used by another process/.test(messageOf(error));
}

export function failureOf(name: string, error: unknown): Error {
  if (error instanceof RowloomError) return error;
  const [first = ''] = messageOf(error).split('\n');
  const [, kind = '', text = first] =
    /^(?:Failed to [^:]*: )?([A-Z][A-Za-z ]+) Error: (.*)/.exec(first) ?? [];
  const reason = sentence(text);
  if (/sqlite_scanner|in-memory database|not a valid DuckDB/.test(first)) {
    const what = first.includes('sqlite') ? 'a SQLite file' : 'another kind of file';
    return new RowloomError(
      'database',
      `Connection ${name}: this is ${what}, and not one of DuckDB.`,
    );
  }
  const message = `DuckDB (${name}) says: ${reason}`;
  if (/^(?:Constraint|Conversion|Out of Range)$/.test(kind))
    return new ConstraintError(message, { columns: [], reason });
  return new RowloomError(isLocked(error) ? 'locked' : 'database', message);
}
