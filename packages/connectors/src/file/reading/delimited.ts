import { type FileFormat, hasHeader } from '@rowloom/mapping';
import { countOf, formatCount } from '@rowloom/values';
import { DelimitedParser, type Punctuation } from './delimited-parser.ts';
import { countStored, type Heading, headingOf, refuseStray } from './heading.ts';
import {
  type Batches,
  badFile,
  checkWidth,
  type Expectation,
  type FileTable,
  type InputFile,
  mapBatches,
  peek,
  type Row,
} from './table.ts';
import { CHUNK_BYTES, checkLineLength, LINE_END, textOf } from './text.ts';

const USUAL_DELIMITERS = [',', ';', '\t', '|'];
export const PAD_ADVICE = 'If that is as it should be, set the source to pad short rows';

interface Attempt extends Heading {
  readonly punctuation: Punctuation;
  /** The header as it is written. */
  readonly written: string;
  /** The first rows below it. */
  readonly rows: readonly Row[];
}

function attempt(start: string, delimiter: string, expected: Expectation): Attempt {
  const punctuation = { ...expected.settings, delimiter };
  const all = new DelimitedParser(punctuation).push(`${start}\n`);
  const heading = headingOf(all, expected);
  const { line = 0, cells = [] } = heading.header ?? {};
  const written = start.split(LINE_END, line)[line - 1] ?? '';
  const isSpaced = cells.length > 1 && written.split(`${delimiter} `).length >= cells.length;
  // The last may be cut short.
  const rows = all.filter((row) => row.line > line && row.cells.length >= cells.length);
  return { ...heading, written, rows, punctuation: { ...punctuation, isSpaced } };
}

/** What quotes even its header, and leaves no field empty, has no other way to write a missing value. */
function quotedEmptyOf({ header, written, rows, punctuation }: Attempt): FileFormat['quotedEmpty'] {
  const { quote = '"', quotedEmpty, nullText, delimiter } = punctuation;
  if (quotedEmpty) return quotedEmpty;
  const isQuoted = written === header?.cells.map((name) => quote + name + quote).join(delimiter);
  const hasNull = nullText !== undefined || rows.some(({ cells }) => cells.includes(null));
  if (quote && isQuoted && !hasNull) return 'null';
  return isQuoted || rows.some(({ cells }) => cells.includes('')) ? 'text' : undefined;
}

/** A header with the expected names proves a delimiter, even if it is not the one that was saved. */
function bestAttempt(start: string, expected: Expectation): Attempt {
  const { settings } = expected;
  const wanted = countStored(expected.fields);
  const isSettled = wanted > 0 ? !hasHeader(settings) : settings.delimiter !== undefined;
  let best = attempt(start, settings.delimiter ?? ',', expected);
  for (const delimiter of isSettled ? [] : USUAL_DELIMITERS) {
    if (wanted > 0 && best.score === wanted) break;
    if (delimiter === best.punctuation.delimiter || !start.includes(delimiter)) continue;
    const other = attempt(start, delimiter, expected);
    // A semicolon is rarely part of a value, and a comma often is.
    const winsTie = wanted === 0 && other.score > 1 && other.score === best.score;
    if (other.score > best.score || (winsTie && best.punctuation.delimiter === ',')) best = other;
  }
  return best;
}

async function* rowsOf(
  file: InputFile,
  chunks: AsyncIterable<string>,
  punctuation: Punctuation,
): Batches {
  const parser = new DelimitedParser(punctuation);
  for await (const chunk of chunks) {
    yield parser.push(chunk);
    checkLineLength(file, parser.line, parser.rest.length, ' A quote may not be closed.');
  }
  yield parser.push('\n');
  if (parser.rest !== '')
    throw badFile(
      `A quote on line ${formatCount(parser.line)} of ${file.name} is never closed. If quotes are ordinary text in it, set the quote to none.`,
    );
}

/** Some programs end each row with a delimiter, but not the header. */
function endsInDelimiter({ rows, names }: Attempt): boolean {
  return (
    rows.length > 1 &&
    rows.every(({ cells }) => cells.length === names.length + 1 && cells.at(-1) === null)
  );
}

function measured(row: Row, width: number, { padShortRows, cutLongRows }: FileFormat): Row {
  const { length } = row.cells;
  if (length === width || row.problem || (padShortRows && length < width)) return row;
  if (cutLongRows && length > width)
    return {
      ...row,
      cells: row.cells.slice(0, width),
      isCut: row.cells.slice(width).some(Boolean),
    };
  const advice = length < width ? PAD_ADVICE : 'A value with the delimiter in it needs quotes';
  return { ...row, problem: `has ${countOf(length, 'field')}, and not ${width}. ${advice}` };
}

export async function openDelimited(file: InputFile, expected: Expectation): Promise<FileTable> {
  const { settings } = expected;
  const text = await textOf(file, settings);
  const [head, chunks] = await peek(text.chunks, CHUNK_BYTES / 2);
  const best = bestAttempt(head.join(''), expected);
  const { header, names, lastLine, written } = best;
  const punctuation = { ...best.punctuation, quotedEmpty: quotedEmptyOf(best) };
  if (header?.cells.some((cell) => cell?.includes('\0')))
    throw badFile(`${file.name} is not delimited text. Set its format or its encoding.`);
  checkWidth(file, names.length);
  refuseStray(file, best);
  const { delimiter, isSpaced, skipRows, quotedEmpty } = punctuation;
  const hasSpare = header !== undefined && endsInDelimiter(best);
  const trimmed = (row: Row): Row =>
    hasSpare && row.cells.at(-1) === null ? { ...row, cells: row.cells.slice(0, -1) } : row;
  return {
    settings: {
      ...settings,
      delimiter,
      quotedEmpty,
      header: header ? undefined : names.length === 0,
    },
    unit: 'Line',
    names,
    header,
    quotesSparingly: header && !written.startsWith(settings.quote || '"'),
    isBare: text.encoding === 'utf-8' && !file.isPacked && !isSpaced && !skipRows && lastLine <= 1,
    batches: mapBatches(rowsOf(file, chunks, punctuation), (rows) =>
      rows
        .filter(({ line }) => line > lastLine)
        .map((row) => measured(trimmed(row), names.length, settings)),
    ),
  };
}
