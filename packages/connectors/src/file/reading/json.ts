import { FILE_LIMITS } from '@rowloom/mapping';
import { formatCount, messageOf } from '@rowloom/values';
import { parse } from 'lossless-json';
import { JsonColumns } from './json-columns.ts';
import { ItemCutter, type JsonItem, type JsonList } from './json-items.ts';
import {
  badFile,
  type Expectation,
  type FileTable,
  type InputFile,
  mapBatches,
  peek,
  type Row,
} from './table.ts';
import { CHUNK_BYTES, checkLineLength, LINE_END, lineFeedsIn, linesOf, textOf } from './text.ts';

/** Numbers keep their digits. */
function parsed(text: string): { value: unknown } | { problem: string; at: number } {
  try {
    return { value: parse(text) };
  } catch (error) {
    if (error instanceof RangeError)
      return { problem: `is nested more than ${FILE_LIMITS.nesting} deep`, at: 0 };
    const [reason, at = 0] = messageOf(error).split(' at position ');
    return { problem: `is not JSON: ${reason?.slice(0, 200)}`, at: Number(at) };
  }
}

/** The content decides, since both forms are saved under both endings. */
function hasRowOnEachLine(start: string, { settings }: Expectation): boolean {
  const [first = '', second] = start.trim().split(LINE_END, 2);
  if (first.startsWith('[') || first.trim() === '{') return false;
  return settings.kind === 'jsonl' || (second !== undefined && 'value' in parsed(first));
}

function parsedAt(file: InputFile, text: string, line: number): unknown {
  const result = parsed(text);
  if ('value' in result) return result.value;
  const place = formatCount(line + lineFeedsIn(text.slice(0, result.at)));
  throw badFile(`Line ${place} of ${file.name} ${result.problem}.`);
}

/** Ends by checking what is around the items. */
async function* itemsOf(
  file: InputFile,
  chunks: AsyncIterable<string>,
  cutter: ItemCutter,
): AsyncGenerator<JsonItem[]> {
  for await (const chunk of chunks) {
    yield cutter.push(chunk);
    const held = cutter.rest.length + cutter.frame.length;
    checkLineLength(file, cutter.line, held, ' A bracket or a quote may not be closed.');
  }
  if (cutter.isInList) {
    parsedAt(file, cutter.rest, cutter.line);
    throw badFile(`${file.name} ends within its list. It may have been cut short.`);
  }
  parsedAt(file, cutter.frame + cutter.rest, cutter.line - lineFeedsIn(cutter.frame));
}

function keyOf({ path }: JsonList): string | undefined {
  const result = parsed(`[${path.join()}]`);
  return path.length > 0 && 'value' in result && Array.isArray(result.value)
    ? result.value.join('.')
    : undefined;
}

/** The key of the one list of objects in a document, if it has any. This reads all of it. */
async function keyOfRows(
  file: InputFile,
  chunks: AsyncIterable<string>,
): Promise<string | undefined> {
  const cutter = new ItemCutter();
  for await (const _ of itemsOf(file, chunks, cutter));
  const lists = cutter.lists.filter(({ first }) => first?.trim().startsWith('{'));
  const outermost = lists.reduce((least, { path }) => Math.min(least, path.length), Infinity);
  const keys = lists.filter(({ path }) => path.length === outermost).map(keyOf);
  if (keys.length < 2) return keys[0];
  throw badFile(
    `${file.name} has the lists ${keys.join(', ')}. Say which has the rows, with --rows-at.`,
  );
}

/** The items of the list under a key, or of the one that the document is. */
async function* listIn(
  file: InputFile,
  chunks: AsyncIterable<string>,
  key: string | undefined,
): AsyncGenerator<unknown[]> {
  const cutter = new ItemCutter();
  let wanted: JsonList | undefined;
  for await (const items of itemsOf(file, chunks, cutter)) {
    wanted ??= cutter.lists.find((list) => keyOf(list) === key);
    yield items.flatMap(({ list, text, line }) =>
      list === wanted ? [parsedAt(file, text, line)] : [],
    );
  }
  if (!wanted) throw badFile(`${file.name} has no list under the key ${key}.`);
}

async function* onlyItem(
  file: InputFile,
  chunks: AsyncIterable<string>,
): AsyncGenerator<unknown[]> {
  let text = '';
  for await (const chunk of chunks) {
    text += chunk;
    checkLineLength(file, 1, text.length);
  }
  yield [parsedAt(file, text, 1)];
}

export async function openJson(file: InputFile, expected: Expectation): Promise<FileTable> {
  const { settings, fields } = expected;
  const [head, chunks] = await peek((await textOf(file, settings)).chunks, CHUNK_BYTES);
  const columns = new JsonColumns(file, fields);
  const { names } = columns;
  if (hasRowOnEachLine(head.join(''), expected)) {
    const batches = mapBatches(linesOf(file, chunks), (lines) =>
      lines
        .filter(({ line }) => line > (settings.skipRows ?? 0))
        .map(({ line, text }): Row => {
          const result = parsed(text);
          return 'value' in result
            ? columns.rowOf(line, result.value)
            : { line, cells: [], problem: result.problem };
        }),
    );
    return { settings: { ...settings, kind: 'jsonl' }, unit: 'Line', names, batches };
  }
  const isList = head.join('').trimStart().startsWith('[');
  const again = async (): Promise<AsyncIterable<string>> => (await textOf(file, settings)).chunks;
  const rowsAt = settings.rowsAt ?? (isList ? undefined : await keyOfRows(file, await again()));
  const items =
    isList || rowsAt !== undefined
      ? listIn(file, chunks, isList ? undefined : rowsAt)
      : onlyItem(file, chunks);
  let number = 0;
  return {
    settings: { ...settings, kind: 'json', rowsAt },
    unit: 'Item',
    names,
    batches: mapBatches(items, (batch) => batch.map((item) => columns.rowOf(++number, item))),
  };
}
