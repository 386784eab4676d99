import { RowloomError } from '@rowloom/values';

export interface TableName {
  readonly schema?: string;
  readonly name: string;
}

function quote(text: string, mark: string): string {
  // Drivers pass SQL on as C strings, which would end at this character.
  if (text.includes('\0'))
    throw new RowloomError('nul-in-sql', 'SQL cannot hold the character U+0000.');
  return `${mark}${text.replaceAll(mark, mark + mark)}${mark}`;
}

export function quoteName(name: string): string {
  return quote(name, '"');
}

export function quoteNames(names: readonly string[]): string {
  return names.map(quoteName).join(', ');
}

/** Backslashes are ordinary characters; connectors make sure that their sessions agree. */
export function quoteText(text: string): string {
  return quote(text, "'");
}

export function quoteTable({ schema, name }: TableName): string {
  return schema === undefined ? quoteName(name) : `${quoteName(schema)}.${quoteName(name)}`;
}

/** For DuckDB, which takes every path that it reads for a pattern. */
export function quotePath(path: string): string {
  return quoteText(path.replace(/[*?[]/g, '[$&]'));
}
