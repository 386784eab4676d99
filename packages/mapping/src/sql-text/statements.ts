import { RowloomError } from '@rowloom/values';
import type { ConnectionKind } from '../files/connection.ts';
import { SqlCursor } from './cursor.ts';
import { lexisOf } from './lexis.ts';

const ENDS_TRANSACTION =
  /^(?:begin|start|commit|end|rollback|abort|savepoint|release|prepare\s+transaction)\b/i;
/** The body of a SQLite trigger, or of a standard function, has semicolons of its own. */
const OPENS_BLOCK = /^create\b(?:\s+\w+)?\s+trigger\b.*\bbegin\b|\bbegin\s+atomic\b/is;

const ENDS_WITHIN_BLOCK = /\b(?:commit|rollback|savepoint|(?:begin|save)\s+tran(?:saction)?)\b/i;

function refuseEnding(verb: string | undefined): void {
  if (!verb) return;
  const message = `${verb.toUpperCase()} is not allowed here. Rowloom runs this in one transaction, and commits it.`;
  throw new RowloomError('ends-transaction', message);
}

/** The statements of a script that is to run within one transaction, which none of them may end. */
export function statementsOf(script: string, kind?: ConnectionKind): string[] {
  const whole = withoutProse(script, kind);
  if (lexisOf(kind).blockStart?.test(whole)) {
    refuseEnding(ENDS_WITHIN_BLOCK.exec(whole)?.[0]);
    return whole.trim() === '' ? [] : [script.replace(/^\/\s*$(?![\s\S])/m, '').trim()];
  }
  const cursor = new SqlCursor(`${script}\n;`, kind);
  const statements: string[] = [];
  let [start, code] = [0, ''];
  while (cursor.at < cursor.text.length) {
    const wasInCode = cursor.isInCode;
    const piece = cursor.step();
    if (piece !== ';' || !wasInCode) {
      code += wasInCode && !cursor.isInComment ? piece : ' ';
      continue;
    }
    const isLast = cursor.at === cursor.text.length;
    const bare = code.trim();
    if (!isLast && OPENS_BLOCK.test(bare) && !/;\s*end$/i.test(bare)) {
      code += piece;
      continue;
    }
    refuseEnding(ENDS_TRANSACTION.exec(bare)?.[0]);
    if (bare !== '') statements.push(cursor.text.slice(start, cursor.at - 1).trim());
    [start, code] = [cursor.at, ''];
  }
  if (start < cursor.text.length)
    throw new RowloomError('unclosed-sql', 'A quote or a comment in this SQL is not closed.');
  return statements;
}

/** SQL with blanks in place of its comments and texts. A text in a body between dollars stays, since that may run it. */
export function withoutProse(sql: string, kind?: ConnectionKind): string {
  const cursor = new SqlCursor(sql, kind);
  const isProse = (): boolean =>
    cursor.isInComment || (cursor.closer?.endsWith("'") === true && cursor.body === undefined);
  let code = '';
  while (cursor.at < sql.length) {
    const [wasProse, piece] = [isProse(), cursor.step()];
    code += wasProse || isProse() ? ' ' : piece;
  }
  return code;
}
