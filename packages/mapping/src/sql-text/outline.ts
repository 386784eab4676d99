import type { ConnectionKind } from '../files/connection.ts';
import { SqlCursor } from './cursor.ts';

/** What some databases must know of a user's query before it can stand within another. */
export interface QueryOutline {
  readonly text: string;
  readonly selectAt?: number;
  readonly isOrdered: boolean;
}

/** The query with blanks in place of all that is in brackets, quotes or comments. */
function outermost(text: string, kind: ConnectionKind | undefined): string {
  const cursor = new SqlCursor(text, kind);
  let [code, depth] = ['', 0];
  while (cursor.at < text.length) {
    const [wasInCode, piece] = [cursor.isInCode, cursor.step()];
    const isCode = wasInCode && cursor.isInCode;
    if (isCode) depth += Number(piece === '(') - Number(piece === ')');
    code += isCode && depth === 0 ? piece : ' '.repeat(piece.length);
  }
  return code;
}

export function outlineOfQuery(text: string, kind: ConnectionKind | undefined): QueryOutline {
  const code = outermost(text, kind);
  const selectAt = /^[\s;]*with\b/i.test(code) ? /\bselect\b/i.exec(code)?.index : undefined;
  const isOrdered = /\border\s+by\b/i.test(code) && !/\b(?:limit|offset|fetch|top)\b/i.test(code);
  return { text, selectAt, isOrdered };
}
