import {
  isDeclarable,
  MENTION,
  type Parameters,
  type ParameterValue,
  parameterNamed,
  textOfParameter,
} from '@rowloom/expression';
import { familyOf, RowloomError } from '@rowloom/values';
import type { ConnectionKind } from '../files/connection.ts';
import { undeclared, withFragments } from '../parameters/resolve.ts';
import { SqlCursor } from './cursor.ts';

const AT_CURSOR = new RegExp(MENTION, 'iuy');

function quoted(text: string, mark: string): string {
  return mark + text.replaceAll(mark, mark + mark) + mark;
}

/** A plain name stays without quotes, so that the database folds its letter case as it would any other's. */
function nameInSql(name: string): string {
  const parts = name.split('.');
  return parts.map((part) => (/^[\p{L}\p{N}_]+$/u.test(part) ? part : quoted(part, '"'))).join('.');
}

function escaped(text: string, hasEscapes: boolean | undefined): string {
  return hasEscapes ? text.replaceAll('\\', '\\\\') : text;
}

function inCode({ use, type, value }: ParameterValue, cursor: SqlCursor, before: string): string {
  if (value === null) return 'NULL';
  if (use === 'name') return nameInSql(value);
  if (type.kind === 'boolean')
    return cursor.lexis.hasPostgresMarks ? (value === '1' ? 'TRUE' : 'FALSE') : value;
  // After a minus sign, a second one would start a comment.
  if (familyOf(type) === 'number') return value.startsWith('-') ? `(${value})` : value;
  // Right after a letter, an & or another quote, a quote has another meaning.
  const gap = /[\p{L}\p{N}_$&']/u.test(before) ? ' ' : '';
  return (
    gap +
    (cursor.lexis.textPrefix ?? '') +
    quoted(escaped(value, cursor.hasEscapes || cursor.lexis.escapesTexts), "'")
  );
}

/** A body between dollars, a name in brackets and a raw text have no way to escape. */
function checkPlace({ name }: ParameterValue, text: string, { body, closer }: SqlCursor): void {
  const [unsafe] =
    (closer === ']' && /[^\p{L}\p{M}\p{N}_#. ]/u.exec(text)) ||
    (body && /\$/.exec(text)) ||
    (closer?.[1] && /'/.exec(text)) ||
    [];
  if (unsafe === undefined) return;
  const message = `The value of ${name} has a ${unsafe}, which cannot be kept as text at this place.`;
  throw new RowloomError('unsafe-value', message);
}

/** @param before the last character of the SQL so far */
function spelled(parameter: ParameterValue, cursor: SqlCursor, before: string): string {
  const { closer } = cursor;
  const text = textOfParameter(parameter);
  checkPlace(parameter, text, cursor);
  if (closer === undefined) return inCode(parameter, cursor, before);
  return closer.length > 1 ? text : quoted(escaped(text, cursor.hasEscapes), closer).slice(1, -1);
}

export function mentionAt({ text, at, isInComment }: SqlCursor): string | undefined {
  if (isInComment || !'$&@'.includes(text.charAt(at))) return undefined;
  AT_CURSOR.lastIndex = at;
  return AT_CURSOR.exec(text)?.[0];
}

/** The mentions within single quotes. */
export function quotedMentions(sql: string): string[] {
  const cursor = new SqlCursor(sql);
  const found: string[] = [];
  while (cursor.at < sql.length) {
    const mention = mentionAt(cursor);
    if (mention === undefined) cursor.step();
    else cursor.at += mention.length;
    if (mention !== undefined && cursor.closer === "'") found.push(mention);
  }
  return found;
}

/**
 * Puts parameters into a database's own SQL. A fragment is pasted as it is; any other value is quoted as
 * its place needs, and so stays a value.
 */
export function spliceSql(written: string, parameters: Parameters, kind?: ConnectionKind): string {
  const cursor = new SqlCursor(withFragments(written, parameters), kind);
  const { text } = cursor;
  const lastDollars = [...text.matchAll(/\$\$(?![\p{L}_{])/gu)].at(-1)?.index ?? -1;
  const pieces: string[] = [];
  while (cursor.at < text.length) {
    const mention = mentionAt(cursor) ?? '';
    const parameter = mention === '' ? undefined : parameterNamed(parameters, mention);
    if (parameter) {
      pieces.push(spelled(parameter, cursor, pieces.at(-1)?.at(-1) ?? ''));
      cursor.at += mention.length;
      continue;
    }
    // `$$BEGIN` may also open a body that a later `$$` closes.
    if (isDeclarable(mention) && cursor.isInCode && cursor.at > lastDollars)
      throw new RowloomError('unknown-parameter', undeclared(mention, parameters));
    pieces.push(cursor.step());
  }
  return pieces.join('');
}
