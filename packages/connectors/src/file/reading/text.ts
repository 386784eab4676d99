import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { FILE_LIMITS } from '@rowloom/mapping';
import { formatCount } from '@rowloom/values';
import { badFile, checkUnpacked, type InputFile, megabytes, peek } from './table.ts';

export const CHUNK_BYTES = 256 * 1024;
const JUDGED_BYTES = 64 * 1024;
/** Other code pages cannot be told apart reliably, and must be named. */
const USUAL_ENCODINGS = ['UTF-8', 'windows-1252', 'ISO-8859-1'];
export const LINE_END = /\r\n|\n|\r/;

export interface Text {
  readonly encoding: string;
  readonly chunks: AsyncIterable<string>;
}

export interface Line {
  readonly line: number;
  readonly text: string;
}

async function* bytesOf(file: InputFile): AsyncGenerator<Buffer> {
  const stored = createReadStream(file.path, { highWaterMark: CHUNK_BYTES });
  const bytes = file.isPacked
    ? pipeline(stored, createGunzip({ chunkSize: CHUNK_BYTES }), () => {})
    : stored;
  file.closers.push(() => bytes.destroy());
  let size = 0;
  for await (const chunk of bytes) {
    size += chunk.length;
    if (file.isPacked) checkUnpacked(file, size);
    yield chunk;
  }
}

export function lineFeedsIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** Reads a file again, to say where it stops being text. */
async function firstUnreadableLine(file: InputFile, encoding: string): Promise<number> {
  const { TextDecoder } = await import('@exodus/bytes/encoding.js');
  const decoder = new TextDecoder(encoding);
  let line = 1;
  for await (const chunk of bytesOf(file)) {
    const [good = '', bad] = decoder.decode(chunk, { stream: true }).split('\ufffd', 2);
    line += lineFeedsIn(good);
    if (bad !== undefined) break;
  }
  return line;
}

export async function textOf(file: InputFile, named?: string): Promise<Text> {
  const { getBOMEncoding, normalizeEncoding, TextDecoder } = await import(
    '@exodus/bytes/encoding.js'
  );
  const [head, bytes] = await peek(bytesOf(file), JUDGED_BYTES);
  const start = Buffer.concat(head).subarray(0, JUDGED_BYTES);
  const label = getBOMEncoding(start) ?? named ?? (await usualEncodingOf(start));
  const encoding = normalizeEncoding(label);
  if (!encoding) throw badFile(`${file.name} cannot be read in ${label}. Save it as UTF-8.`);
  const decoder = new TextDecoder(encoding, { fatal: true });
  const decode = async (chunk?: Buffer): Promise<string> => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      const line = formatCount(await firstUnreadableLine(file, encoding));
      throw badFile(
        `Line ${line} of ${file.name} is not text in ${encoding}. Set the file's encoding, as with --encoding windows-1252.`,
      );
    }
  };
  async function* chunks(): AsyncGenerator<string> {
    for await (const chunk of bytes) yield await decode(chunk);
    yield await decode();
  }
  return { encoding, chunks: chunks() };
}

async function usualEncodingOf(start: Buffer): Promise<string> {
  const { analyse } = await import('chardet');
  const possible: readonly string[] = analyse(start).map(({ name }) => name);
  return USUAL_ENCODINGS.find((name) => possible.includes(name)) ?? 'UTF-8';
}

export function checkLineLength(file: InputFile, line: number, length: number, hint = ''): void {
  if (length <= FILE_LIMITS.lineCharacters) return;
  const most = megabytes(FILE_LIMITS.lineCharacters);
  throw badFile(`Line ${formatCount(line)} of ${file.name} is longer than ${most}.${hint}`);
}

/** The lines that are not blank. */
export async function* linesOf(
  file: InputFile,
  chunks: AsyncIterable<string>,
): AsyncGenerator<Line[]> {
  let [rest, line, endedInReturn] = ['', 0, false];
  const numbered = (texts: readonly string[]): Line[] =>
    texts.map((text) => ({ line: ++line, text })).filter(({ text }) => text.trim() !== '');
  for await (const chunk of chunks) {
    const fresh = endedInReturn && chunk.startsWith('\n') ? chunk.slice(1) : chunk;
    if (chunk !== '') endedInReturn = chunk.endsWith('\r');
    const texts = fresh.split(LINE_END);
    texts[0] = rest + texts[0];
    checkLineLength(file, line + 1, texts[0].length);
    rest = texts.pop() ?? '';
    yield numbered(texts);
  }
  yield numbered([rest]);
}
