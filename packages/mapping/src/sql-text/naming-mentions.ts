import { type Parameters, type ParameterValue, parameterNamed } from '@rowloom/expression';
import { familyOf } from '@rowloom/values';
import type { ConnectionKind } from '../files/connection.ts';
import { withFragments } from '../parameters/resolve.ts';
import { SqlCursor } from './cursor.ts';
import { mentionAt } from './splice.ts';
import { TablePlaces } from './table-places.ts';

const ENDS_A_NAME = /[\p{L}\p{M}\p{N}_$#@.]$/u;
const CARRIES_ON_A_NAME = /^[\p{L}\p{M}\p{N}_$#.]/u;

/** @param cursor just past the mention */
function isName(
  { type }: ParameterValue,
  { closer, lexis, text, at }: SqlCursor,
  before: string,
  places: TablePlaces,
): boolean {
  if (closer !== undefined && !closer.endsWith("'")) return true;
  const isBare = closer === undefined;
  // A number has no quotes, and so joins what it touches, as in `sales_$$YEAR`.
  if (isBare && (ENDS_A_NAME.test(before) || CARRIES_ON_A_NAME.test(text.charAt(at)))) return true;
  if (isBare && familyOf(type) === 'number') return false;
  return lexis.takesTextAsName === true && places.isAtName;
}

/**
 * The mentions in some SQL whose values may name a table, a column or a file, whatever their types.
 * Where the SQL runs a text as code, that is all of them.
 */
export function namingMentions(
  written: string,
  parameters: Parameters,
  kind: ConnectionKind,
): string[] {
  const cursor = new SqlCursor(withFragments(written, parameters), kind);
  const places = new TablePlaces();
  const [all, naming, code]: [string[], string[], string[]] = [[], [], []];
  while (cursor.at < cursor.text.length) {
    const mention = mentionAt(cursor) ?? '';
    const parameter = mention === '' ? undefined : parameterNamed(parameters, mention);
    if (parameter) {
      const before = cursor.text.charAt(cursor.at - 1);
      cursor.at += mention.length;
      all.push(mention);
      places.read(' ');
      if (isName(parameter, cursor, before, places)) naming.push(mention);
      continue;
    }
    const wasCode = !cursor.isInComment && cursor.closer === undefined;
    const mark = cursor.step();
    const piece = wasCode && !cursor.isInComment && cursor.closer === undefined ? mark : ' ';
    code.push(piece);
    places.read(piece);
  }
  return cursor.lexis.obeysTexts.test(code.join('')) ? all : naming;
}
