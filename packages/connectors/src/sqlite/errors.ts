import { codeOf, messageOf, RowloomError } from '@rowloom/values';
import { ConstraintError } from '../connector.ts';

export function failureOf(name: string, error: unknown): Error {
  if (error instanceof RowloomError) return error;
  const code = codeOf(error) ?? '';
  // knex puts the statement before the database's words.
  const reason = messageOf(error).replace(/^SELECT [\s\S]* - /, '');
  const message = `SQLite (${name}) says: ${reason}.`;
  if (!/^SQLITE_(CONSTRAINT|MISMATCH)/.test(code)) {
    return new RowloomError(code.startsWith('SQLITE_BUSY') ? 'locked' : 'database', message);
  }
  const named = /^(?:UNIQUE|NOT NULL) constraint failed: (.*)/.exec(reason)?.[1]?.split(', ') ?? [];
  const columns = named.map((column) => column.slice(column.indexOf('.') + 1));
  return new ConstraintError(message, { columns, reason: `${reason}.` });
}
