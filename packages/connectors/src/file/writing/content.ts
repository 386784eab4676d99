import { text } from 'node:stream/consumers';
import { type FileOutput, type FormatKind, hasHeader, isFlat } from '@rowloom/mapping';
import { present } from '@rowloom/values';
import { delimitedLines } from './delimited.ts';
import { workbook } from './excel.ts';
import { type FileRows, headerRow } from './file-rows.ts';
import { fixedLines } from './fixed-width.ts';
import { jsonArray, jsonLines } from './json.ts';
import { parquetFile } from './parquet.ts';

const BODIES: Record<FormatKind, (rows: FileRows, output: FileOutput) => AsyncIterable<Buffer>> = {
  delimited: delimitedLines,
  fixed: fixedLines,
  excel: workbook,
  parquet: parquetFile,
  json: jsonArray,
  jsonl: jsonLines,
};

/** The line that comes before the rows, if there is one. */
export async function headerOf(rows: FileRows, output: FileOutput): Promise<string> {
  const { format } = output;
  if (!isFlat(format.kind) || !hasHeader(format)) return '';
  const names = await text(BODIES[format.kind](headerRow(rows, output), output));
  if (!output.hashHeader) return names;
  if (format.kind === 'delimited') return `#${names}`;
  // A record keeps its length, so the first name has a character less.
  const { offset, width } = present(output.fields[0]);
  return ['#', ...[...names].toSpliced(offset > 0 ? 0 : width - 1, 1)].join('');
}

/**
 * What a file is to hold, with text in UTF-8, and not yet compressed.
 * @param start what comes before the rows in place of the header
 */
export async function* fileContent(
  rows: FileRows,
  output: FileOutput,
  start?: string,
): AsyncGenerator<Buffer> {
  yield Buffer.from(start ?? (await headerOf(rows, output)));
  yield* BODIES[output.format.kind](rows, output);
}
