import { type FileField, type FileFormat, hasHeader, placesOf } from '@rowloom/mapping';
import { type Cell, countOf } from '@rowloom/values';
import { PAD_ADVICE } from './delimited.ts';
import { isValue, looseName, namesIn, unnamed } from './heading.ts';
import {
  badFile,
  checkWidth,
  type Expectation,
  type FileTable,
  type InputFile,
  mapBatches,
  peek,
  type Row,
} from './table.ts';
import { type Line, linesOf, textOf } from './text.ts';

const JUDGED_LINES = 1000;

type Spans = NonNullable<FileTable['spans']>;

/** A character beyond the first 65,536 is two units of a string, and one place in a line. */
function placesIn(text: string): string | string[] {
  return /[\ud800-\udbff]/.test(text) ? [...text] : text;
}

function cut(places: string | string[], from: number, to?: number): string {
  const part = places.slice(from, to);
  return typeof part === 'string' ? part : part.join('');
}

/** A column starts wherever something follows a place that is blank in every line. */
function spansBetweenGaps(lines: readonly Line[]): Spans {
  const isUsed: boolean[] = [];
  let length = 0;
  for (const { text } of lines) {
    const places = [...text];
    length = Math.max(length, places.length);
    for (const [at, place] of places.entries()) isUsed[at] ||= place !== ' ';
  }
  const first = isUsed.indexOf(true);
  const starts = [
    0,
    ...isUsed.flatMap((used, at) => (used && at > first && !isUsed[at - 1] ? at : [])),
  ];
  return starts.map((offset, at) => ({ offset, width: (starts[at + 1] ?? length) - offset }));
}

function lengthOf(spans: Spans | undefined, { rowLength = 0 }: FileFormat): number {
  return Math.max(rowLength, ...(spans ?? []).map(({ offset, width }) => offset + width));
}

/** Those of a file without line ends. */
async function* recordsIn(
  file: InputFile,
  chunks: AsyncIterable<string>,
  length: number,
  gap = 0,
): AsyncGenerator<Line[]> {
  if (length === 0) throw badFile(`${file.name} has no line ends, so its columns need widths.`);
  let [rest, line] = ['', 0];
  for await (const chunk of chunks) {
    const [places, step] = [placesIn(rest + chunk), length + gap];
    const count = Math.floor(places.length / step);
    yield Array.from({ length: count }, (_, at) => ({
      line: ++line,
      text: cut(places, at * step, at * step + length),
    }));
    rest = cut(places, count * step);
  }
  if (rest.trim() !== '') yield [{ line: line + 1, text: cut(placesIn(rest), 0, length) }];
}

function cellsOf(text: string, spans: Spans, { nullText, trim }: FileFormat): Cell[] {
  const places = placesIn(text);
  return spans.map(({ offset, width }) => {
    const whole = cut(places, offset, offset + width);
    const bare = whole.trimEnd();
    if (nullText && bare.replaceAll(nullText, '') === '') return null;
    return (trim === 'none' ? whole : bare) || null;
  });
}

function misfitOf(
  text: string,
  length: number,
  { padShortRows, cutLongRows }: FileFormat,
): Pick<Row, 'problem' | 'isCut'> {
  const places = placesIn(text);
  const isShort = places.length < length;
  if (isShort ? padShortRows : cut(places, length).trim() === '') return {};
  if (!isShort && cutLongRows) return { isCut: true };
  const advice = isShort ? PAD_ADVICE : 'Check the widths of the columns';
  return { problem: `has ${countOf(places.length, 'character')}, and not ${length}. ${advice}` };
}

/** Its names may be cut to fit, or by other widths than they were read with. */
function checkHeader(file: InputFile, header: readonly Cell[], fields: readonly FileField[]): void {
  const [found, wanted] = [
    namesIn(header).map(looseName),
    fields.map(({ name }) => looseName(name)),
  ];
  const fits = found.map(
    (name, at) => wanted[at]?.startsWith(name) || name.startsWith(wanted[at] ?? ''),
  );
  if (fits.some(Boolean) && found.every((name, at) => fits[at] || !wanted.includes(name))) return;
  throw badFile(
    `The header of ${file.name} has ${namesIn(header).join(', ')}, and not ${fields.map(({ name }) => name).join(', ')}. If it is to be passed over, switch it off and skip a line at the start.`,
  );
}

export async function openFixedWidth(file: InputFile, expected: Expectation): Promise<FileTable> {
  const { settings } = expected;
  const { skipRows: skip = 0 } = settings;
  const { chunks } = await textOf(file, settings);
  const fields = expected.fields.filter(({ fileName }) => !fileName);
  const isKnown = fields.length > 0;
  const given = isKnown ? fields : expected.widths?.map((width) => ({ width }));
  const settled = given && placesOf(given);
  const lines =
    settings.lineEnd === 'none'
      ? recordsIn(file, chunks, lengthOf(settled, settings), settings.recordGap)
      : linesOf(file, chunks);
  const [batches, all] = await peek(lines, JUDGED_LINES + skip);
  const head = batches.flat().filter(({ line }) => line > skip);
  const spans = settled ?? spansBetweenGaps(head.slice(0, JUDGED_LINES));
  checkWidth(file, spans.length);
  const [first = [], second = []] = head
    .slice(0, 2)
    .map(({ text }) => cellsOf(text, spans, settings));
  const looksNamed =
    !isKnown && first.every((cell) => cell && !isValue(cell)) && second.some(isValue);
  const header = settings.header ?? (hasHeader(settings) || looksNamed);
  const headerLine = header ? head[0]?.line : undefined;
  if (isKnown && headerLine !== undefined) checkHeader(file, first, fields);
  const length = lengthOf(spans, settings);
  const rowOf = ({ line, text }: Line): Row => ({
    line,
    cells: cellsOf(text, spans, settings),
    ...misfitOf(text, length, settings),
  });
  return {
    settings: { ...settings, header: header || undefined, rowLength: length || undefined },
    unit: settings.lineEnd === 'none' ? 'Row' : 'Line',
    names: header ? namesIn(first) : spans.map((_, at) => unnamed(at)),
    header: headerLine === undefined ? undefined : { line: headerLine, cells: first },
    spans,
    batches: mapBatches(all, (lines) =>
      lines.filter(({ line }) => line > (headerLine ?? skip)).map(rowOf),
    ),
  };
}
