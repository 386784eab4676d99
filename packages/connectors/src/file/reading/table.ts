import { FILE_LIMITS, type FileFormat, type FileLayout } from '@rowloom/mapping';
import { type Cell, type DataType, formatCount, RowloomError } from '@rowloom/values';

/** A file that is open for reading. */
export interface InputFile {
  /** Within its folder. */
  readonly name: string;
  readonly path: string;
  readonly bytes: number;
  /** With gzip, whatever its name. */
  readonly isPacked: boolean;
  /** What to do once the reading is over, whether or not it came to the end. */
  readonly closers: (() => unknown)[];
}

export interface Row {
  /** Where it starts, from 1. */
  readonly line: number;
  readonly cells: readonly (Cell | undefined)[];
  /** Marks the cells that the format holds as numbers, whose spelling is thus beyond doubt. */
  readonly numeric?: readonly boolean[];
  /** Marks the cells that have a spreadsheet's error in place of a value. */
  readonly failed?: readonly boolean[];
  /** Why it is a bad row, to follow "Line 3 of a.csv". */
  readonly problem?: string;
  /** It had more than its columns take. */
  readonly isCut?: boolean;
}

export type Batches = AsyncIterable<readonly Row[]>;

/** What a reader knows beforehand. With no fields, it finds out what the file has. */
export interface Expectation extends FileLayout {
  /** Those of fixed-width columns that have no fields yet. */
  readonly widths?: readonly number[];
}

/** The rows of a file of any format, as text. */
export interface FileTable {
  /** Those that fit this file. */
  readonly settings: FileFormat;
  /** What a row's `line` counts. */
  readonly unit: 'Line' | 'Row' | 'Item';
  /** Those of the cells. In JSON, they grow as rows come. */
  readonly names: readonly string[];
  readonly batches: Batches;
  readonly header?: Row;
  /** It is delimited UTF-8 that starts with its header or its rows, and has no blanks after delimiters. */
  readonly isBare?: boolean;
  /** Its fields have quotes only where they need them, so `""` is surely text and not a missing value. */
  readonly quotesSparingly?: boolean;
  /** Where the format declares them. */
  readonly types?: readonly DataType[];
  readonly spans?: readonly { readonly offset: number; readonly width: number }[];
  readonly sheets?: readonly string[];
}

export function badFile(message: string): RowloomError {
  return new RowloomError('bad-file', message, { field: 'table' });
}

export function checkWidth({ name }: InputFile, columns: number): void {
  if (columns > FILE_LIMITS.columns)
    throw badFile(`${name} has more than ${formatCount(FILE_LIMITS.columns)} columns.`);
}

export function megabytes(bytes: number): string {
  return `${formatCount(Math.round(bytes / 2 ** 20))} MB`;
}

export function checkUnpacked({ name, bytes }: InputFile, unpacked: number): void {
  const most = Math.max(FILE_LIMITS.unpackedBytes, bytes * FILE_LIMITS.unpackedRatio);
  if (unpacked > most)
    throw badFile(`${name} unpacks to more than ${megabytes(most)}, the limit for its size.`);
}

/** The first parts of a stream, up to some size, and then all of it again. */
export async function peek<Part extends { readonly length: number }>(
  source: AsyncIterable<Part>,
  size: number,
): Promise<[head: Part[], all: AsyncIterable<Part>]> {
  const parts = source[Symbol.asyncIterator]();
  const head: Part[] = [];
  for (let seen = 0; seen < size; ) {
    const next = await parts.next();
    if (next.done) break;
    head.push(next.value);
    seen += next.value.length;
  }
  async function* all(): AsyncGenerator<Part> {
    yield* head;
    yield* { [Symbol.asyncIterator]: () => parts };
  }
  return [head, all()];
}

export async function* mapBatches<Part>(
  source: AsyncIterable<readonly Part[]>,
  change: (batch: readonly Part[]) => readonly Row[],
): Batches {
  for await (const batch of source) yield change(batch);
}
