import { PassThrough, Readable } from 'node:stream';
import { type FileOutput, hasHeader, usualWidthOf } from '@rowloom/mapping';
import { formatCount, RowloomError } from '@rowloom/values';
import { cellOf, LINE, lastCellOf, numberFormatOf, STYLE } from './excel-cells.ts';
import { SHEET_END, SHEET_PART, sheetStart, workbookParts } from './excel-parts.ts';
import { type FileRows, headerRow, inOnePart, linesOf } from './file-rows.ts';

const MOST_LINES = 1_048_576;
const WIDEST_COLUMN = 30;
/** Higher levels take twice the time, and save a tenth of the size. */
const COMPRESSION = { compressionLevel: 2 };

export function checkSheetRows(count: number, { format }: FileOutput): void {
  const most = MOST_LINES - Number(hasHeader(format));
  if (format.kind !== 'excel' || count <= most) return;
  const message = `A sheet of Excel holds ${formatCount(most)} rows, and there are ${formatCount(count)}. Filter them, or write CSV or Parquet.`;
  throw new RowloomError('too-many-rows', message);
}

function sheetRows(
  rows: FileRows,
  before: number,
  formats: readonly string[],
  text: number,
): AsyncIterable<Buffer> {
  const cells = rows.fields.map((field, at) => {
    const format = numberFormatOf(field.type);
    return cellOf(field, at, {
      text,
      number: format ? STYLE.firstFormat + formats.indexOf(format) : STYLE.plain,
    });
  });
  const queries = inOnePart(rows).queries.map(
    (query) =>
      `SELECT *, CAST(${before} + row_number() OVER () AS TEXT) AS ${LINE} FROM (${query})`,
  );
  return linesOf({ ...rows, queries }, ["'<row r=\"'", LINE, "'\">'", ...cells, "'</row>'"]);
}

async function* sheetOf(
  rows: FileRows,
  output: FileOutput,
  formats: readonly string[],
): AsyncGenerator<Buffer> {
  const headers = Number(hasHeader(output.format));
  const widths = rows.fields.map(
    ({ name, type }) => Math.min(WIDEST_COLUMN, Math.max(name.length, usualWidthOf(type), 6)) + 2,
  );
  yield Buffer.from(
    sheetStart(lastCellOf(widths.length, rows.count + headers), widths, headers > 0),
  );
  if (headers > 0) yield* sheetRows(headerRow(rows, output), 0, formats, STYLE.header);
  yield* sheetRows(rows, headers, formats, STYLE.text);
  yield Buffer.from(SHEET_END);
}

export async function* workbook(rows: FileRows, output: FileOutput): AsyncGenerator<Buffer> {
  const { ZipFile } = await import('yazl');
  const formats = [...new Set(rows.fields.flatMap(({ type }) => numberFormatOf(type) ?? []))];
  const [zip, bytes] = [new ZipFile(), new PassThrough()];
  for (const [name, xml] of Object.entries(workbookParts(output.format.sheet ?? 'Sheet1', formats)))
    zip.addBuffer(Buffer.from(xml), name);
  const sheet = Readable.from(sheetOf(rows, output, formats), { objectMode: false });
  zip.addReadStream(sheet, SHEET_PART, COMPRESSION);
  zip.end();
  // The zip passes on neither its own failure nor that of a part.
  sheet.on('error', (error) => bytes.destroy(error));
  zip.on('error', (error) => bytes.destroy(error));
  try {
    yield* zip.outputStream.pipe(bytes);
  } finally {
    sheet.destroy();
  }
}
