import { codeOf, messageOf, RowloomError } from '@rowloom/values';
import { connectionLost, type Refused, sentence } from '../connection-failure.ts';
import { ConstraintError } from '../connector.ts';

/** A unique key, NULL, a number or a text that is too large, a check, a foreign key, a lost character, and bad numbers or dates. */
const BLAMES_A_ROW =
  /^ORA-(?:00001|0140[07]|01426|01438|01461|12899|0229[0-2]|12713|01722|018[3-7]\d|20\d{3})$/;
const LOCKED = /^ORA-(?:00054|30006)$/;
const LOST = /^(?:NJS-(?:003|040|5\d\d)|ORA-(?:00028|01012|0311[34]|03135))$/;

export function refusedBy(error: unknown): Refused {
  const code = codeOf(error) ?? '';
  if (/^(?:ORA-0100[45]|ORA-01017|NJS-101)$/.test(code)) return 'login';
  return /^(?:NJS-51[89]|ORA-12514)$/.test(code) ? 'database' : undefined;
}

export function statementFailure(name: string, error: unknown): Error {
  if (error instanceof RowloomError) return error;
  const code = codeOf(error) ?? '';
  if (LOST.test(code)) return connectionLost(name, error);
  const [first = ''] = messageOf(error).split('\n');
  const reason = sentence(first);
  const message = `Oracle (${name}) says: ${reason}`;
  if (!BLAMES_A_ROW.test(code))
    return new RowloomError(LOCKED.test(code) ? 'locked' : 'database', message);
  const column = /"[^"]+"\."[^"]+"\."([^"]+)"/.exec(reason)?.[1];
  return new ConstraintError(message, { columns: column ? [column] : [], reason });
}
