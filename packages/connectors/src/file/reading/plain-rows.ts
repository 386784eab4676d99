import { type FileLayout, hasHeader } from '@rowloom/mapping';
import type { DataType } from '@rowloom/values';
import { TOTALS } from './data-rows.ts';
import { bindingOf, recordsOf } from './records.ts';
import type { FileTable, InputFile } from './table.ts';
import { textOf } from './text.ts';
import { plainPattern } from './values.ts';

const MOST_COLUMNS = 1000;
/** Less than the longest line that DuckDB takes. */
const LONGEST_ROW = 512 * 1024;

/** A delimited file in which nothing needs explaining or respelling, so that DuckDB can read it by itself. */
export interface PlainFile {
  readonly delimiter: string;
  readonly hasHeader: boolean;
  /** `""` is NULL. */
  readonly quotesNull: boolean;
  /** That of each column of the file. Text, where absent. */
  readonly types: readonly (DataType | undefined)[];
  /** For each field, its column. */
  readonly places: readonly number[];
}

/** Undefined unless the settings and the start of the file allow it. `countPlainRows` must vouch for its rows. */
export async function asPlainFile(
  file: InputFile,
  table: FileTable,
  layout: FileLayout,
): Promise<PlainFile | undefined> {
  const { delimiter = ',', quote = '"', trim = 'none', ...others } = table.settings;
  const { length } = table.names;
  const isUsual = /^[,;\t|]$/.test(delimiter) && quote === '"' && trim === 'none';
  const isSpecial =
    others.nullText || others.escape || others.mergeDelimiters || others.skipLastRows;
  if (!table.isBare || !isUsual || isSpecial || length < 2 || length > MOST_COLUMNS)
    return undefined;
  if (layout.fields.some((field) => field.dateFormat ?? field.decimal ?? field.thousands))
    return undefined;
  const { habits } = await recordsOf(file, table, layout);
  const places = bindingOf(table, layout.fields);
  const types = table.names.map((_, at) => layout.fields[places.indexOf(at)]?.type);
  const isShared = places.some((at, index) => at >= 0 && places.indexOf(at) !== index);
  const hasFractions = types.some((type) => type?.kind === 'decimal' || type?.kind === 'double');
  if (isShared || (hasFractions && !habits.trustsPoints)) return undefined;
  const quotesNull = others.quotedEmpty === 'null';
  return { delimiter, hasHeader: hasHeader(table.settings), quotesNull, types, places };
}

/** Matches a row that RFC 4180 allows, that is neither empty nor totals, and whose values are plain. */
function rowPattern({ delimiter, quotesNull, types }: PlainFile): RegExp {
  const between = `[${delimiter}]`;
  const fields = types.map((type) => {
    if (!type || type.kind === 'string') return `(?:[^"${delimiter}\\r\\n]*|"[^"]*(?:""[^"]*)*")`;
    const plain = plainPattern(type) ?? '(?!)';
    return `(?:${plain}|"${plain}"|${quotesNull ? '""|' : ''})`;
  });
  const unusual = `(?:${between}|${quotesNull ? '""|' : ''}[^\\S\\r\\n])*[\\r\\n]|[${delimiter}"\\s]*${TOTALS}["\\s]*(?:${between}|\\n)`;
  return new RegExp(`(?:\\r?\\n)*(?!${unusual})${fields.join(between)}\\r?\\n`, 'y');
}

/**
 * The number of rows, or undefined if one is not plain. DuckDB would round such a value, or drop such a field.
 * @param most it looks no further
 */
export async function countPlainRows(
  file: InputFile,
  plain: PlainFile,
  most: number = Number.POSITIVE_INFINITY,
): Promise<number | undefined> {
  const row = rowPattern(plain);
  const header = rowPattern({ ...plain, types: plain.types.map(() => undefined) });
  let [count, rest] = [plain.hasHeader ? -1 : 0, ''];
  const take = (text: string): void => {
    let at = 0;
    while (count < most) {
      const pattern = count < 0 ? header : row;
      pattern.lastIndex = at;
      if (!pattern.test(text)) break;
      at = pattern.lastIndex;
      count++;
    }
    rest = text.slice(at);
  };
  // Another encoding may show only now.
  for await (const chunk of (await textOf(file)).chunks) {
    take(rest + chunk);
    if (count >= most) return count;
    if (rest.length > LONGEST_ROW) return undefined;
  }
  take(`${rest}\n`);
  return count >= most || /^[\r\n]*$/.test(rest) ? count : undefined;
}
