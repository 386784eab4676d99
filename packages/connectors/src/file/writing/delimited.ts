import { isRespelled } from '@rowloom/compiler';
import type { FileOutput } from '@rowloom/mapping';
import { quoteText } from '@rowloom/sql';
import { RowloomError } from '@rowloom/values';
import {
  copied,
  csvOptions,
  type Field,
  type FileRows,
  inOnePart,
  linesOf,
  textOf,
} from './file-rows.ts';

/** DuckDB's writer gives the exact text of these by itself, and is quicker at it. */
function isWrittenExactly(field: Field): boolean {
  const { type } = field;
  if (isRespelled(type, field)) return false;
  if (type.kind === 'decimal') return !type.floating && type.precision > type.scale;
  return type.kind === 'timestamp'
    ? !type.zoned
    : ['integer', 'bigint', 'date'].includes(type.kind);
}

function isUsual({ format, quoting, fields }: FileOutput): boolean {
  const { delimiter = ',', quote = '"', escape: escaper, nullText } = format;
  const isPlain = quote === '"' && !escaper && !nullText && quoting === 'needed';
  return isPlain && fields.length > 1 && [',', ';', '\t', '|'].includes(delimiter);
}

function prefixed(text: string, marks: readonly string[], prefix: string): string {
  return [...new Set(marks)].reduce(
    (done, mark) => `replace(${done}, ${quoteText(mark)}, ${quoteText(prefix + mark)})`,
    text,
  );
}

function fieldOf(field: Field, { format, quoting, fields }: FileOutput): string {
  const { delimiter = ',', quote = '"', escape: escaper = '', nullText = '' } = format;
  const text = textOf(field);
  const breaking = [...delimiter, '\r', '\n'];
  if (quote === '') return escaper ? prefixed(text, [escaper, ...breaking], escaper) : text;
  const inner = prefixed(text, [escaper || quote, quote], escaper || quote);
  const quoted = `${quoteText(quote)} || ${inner} || ${quoteText(quote)}`;
  if (quoting === 'all' || (quoting === 'text' && field.type.kind === 'string')) return quoted;
  const needs = [...new Set([...breaking, quote, ...escaper])].map(
    (mark) => `contains(${text}, ${quoteText(mark)})`,
  );
  // A line of blanks would be taken for an empty one.
  if (fields.length === 1) needs.push(`regexp_full_match(${text}, '[\\s\\pZ]+')`);
  return `CASE WHEN ${text} IN ('', ${quoteText(nullText)}) OR ${needs.join(' OR ')} THEN ${quoted} ELSE ${text} END`;
}

/** A NULL in the only column would be an empty line, which readers skip. Without quotes, the format is that of a plain list. */
export async function refuseEmptyLines(
  name: string,
  rows: FileRows,
  { format }: FileOutput,
): Promise<void> {
  const [field, ...others] = rows.fields;
  const hasNoNull = format.kind === 'delimited' && !format.nullText && format.quote !== '';
  if (!field || others.length > 0 || !hasNoNull) return;
  const [found] = await rows.executor.rows(
    `SELECT 1 FROM (${inOnePart(rows).queries[0]}) WHERE ${field.id} IS NULL LIMIT 1`,
  );
  if (!found) return;
  const message = `${field.name} is the only column of ${name}, so its NULL would be an empty line, which readers skip. Give a text for NULL, or filter out those rows.`;
  throw new RowloomError('empty-line', message, { port: field.name });
}

export function delimitedLines(rows: FileRows, output: FileOutput): AsyncIterable<Buffer> {
  const { delimiter = ',', nullText = '', lineEnd } = output.format;
  if (isUsual(output)) {
    const values = rows.fields.map((field) => (isWrittenExactly(field) ? field.id : textOf(field)));
    return copied(rows, values, `${csvOptions(lineEnd)}, DELIMITER ${quoteText(delimiter)}`);
  }
  const texts = rows.fields.flatMap((field) => [
    quoteText(delimiter),
    `coalesce(${fieldOf(field, output)}, ${quoteText(nullText)})`,
  ]);
  return linesOf(rows, texts.slice(1), lineEnd);
}
