import { FILE_LIMITS } from '@rowloom/mapping';
import { formatCount, messageOf } from '@rowloom/values';
import { parse } from 'lossless-json';
import { isObject, JsonColumns } from './json-columns.ts';
import {
  type Batches,
  badFile,
  type Expectation,
  type FileTable,
  type InputFile,
  mapBatches,
  megabytes,
  peek,
  type Row,
} from './table.ts';
import { CHUNK_BYTES, LINE_END, lineFeedsIn, linesOf, textOf } from './text.ts';

const BATCH_ROWS = 2048;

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

async function documentOf(file: InputFile, chunks: AsyncIterable<string>): Promise<unknown> {
  let text = '';
  for await (const chunk of chunks) {
    text += chunk;
    if (text.length > FILE_LIMITS.heldCharacters)
      throw badFile(
        `${file.name} is a JSON document of more than ${megabytes(FILE_LIMITS.heldCharacters)}. JSON Lines may have any size.`,
      );
  }
  const result = parsed(text);
  if ('value' in result) return result.value;
  const line = formatCount(lineFeedsIn(text.slice(0, result.at)) + 1);
  throw badFile(`Line ${line} of ${file.name} ${result.problem}.`);
}

/** The rows are the document, or the one list of objects in it. */
function listIn(file: InputFile, document: unknown, key?: string): [unknown[], key?: string] {
  if (Array.isArray(document)) return [document, key];
  const lists = Object.entries(isObject(document) ? document : {}).flatMap(([name, value]) =>
    Array.isArray(value) && (key === undefined ? isObject(value[0]) : name === key)
      ? [{ name, value }]
      : [],
  );
  const [only, other] = lists;
  if (only && !other) return [only.value, only.name];
  if (key !== undefined) throw badFile(`${file.name} has no list under the key ${key}.`);
  if (!only) return [[document]];
  const names = lists.map(({ name }) => name).join(', ');
  throw badFile(`${file.name} has the lists ${names}. Say which has the rows, with --rows-at.`);
}

export async function openJson(file: InputFile, expected: Expectation): Promise<FileTable> {
  const { settings, fields } = expected;
  const [head, chunks] = await peek((await textOf(file, settings.encoding)).chunks, CHUNK_BYTES);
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
  const [items, rowsAt] = listIn(file, await documentOf(file, chunks), settings.rowsAt);
  async function* batches(): Batches {
    for (let from = 0; from < items.length; from += BATCH_ROWS)
      yield items
        .slice(from, from + BATCH_ROWS)
        .map((one, at) => columns.rowOf(from + at + 1, one));
  }
  return {
    settings: { ...settings, kind: 'json', rowsAt },
    unit: 'Item',
    names,
    batches: batches(),
  };
}
