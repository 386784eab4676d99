import { isAscii } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { FILE_LIMITS, type FileFormat } from '@rowloom/mapping';
import { formatCount } from '@rowloom/values';
import { badFile, checkUnpacked, type InputFile, megabytes, peek } from './table.ts';

export const CHUNK_BYTES = 256 * 1024;
/** Other code pages cannot be told apart reliably, and must be named. */
const WESTERN = 'windows-1252';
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

/** Western text is hardly ever UTF-8 by chance. A few bad bytes among good characters are damage, and no other encoding. */
function encodingOf(bytes: Buffer, named?: string): string {
  const strange = new TextDecoder().decode(bytes, { stream: true }).replace(/[\0-~]+/g, '');
  const bad = strange.split('\ufffd').length - 1;
  if (named === undefined) return bad * 2 > strange.length ? WESTERN : 'utf-8';
  const isWestern = /^(?:windows-1252|iso-8859-15?)$/.test(named);
  return isWestern && /^[\u00a0-\u017f\u2000-\u2122]+$/.test(strange) ? 'utf-8' : named;
}

/** The encoding is settled by the first bytes that are not ASCII, wherever they are. */
export async function textOf(
  file: InputFile,
  { encoding: named, exactEncoding }: Partial<FileFormat> = {},
): Promise<Text> {
  const encodings = await import('@exodus/bytes/encoding.js');
  const [[start = Buffer.alloc(0)], bytes] = await peek(bytesOf(file), 1);
  const marked = encodings.getBOMEncoding(start);
  const decoderFor = (chunk: Buffer): InstanceType<typeof encodings.TextDecoder> => {
    const label = marked ?? (exactEncoding && named ? named : encodingOf(chunk, named));
    if (!encodings.normalizeEncoding(label))
      throw badFile(`${file.name} cannot be read in ${label}. Save it as UTF-8.`);
    return new encodings.TextDecoder(label, { fatal: true });
  };
  // The web's decoder takes this name for Windows-1252.
  const isLatin1 = exactEncoding && named === 'iso-8859-1' && !marked;
  const isPlain = (bytes: Buffer): boolean => isLatin1 || isAscii(bytes);
  let decoder = isPlain(start) && !named?.startsWith('utf') ? undefined : decoderFor(start);
  const decode = async (chunk?: Buffer): Promise<string> => {
    if (chunk && !decoder && !isPlain(chunk)) decoder = decoderFor(chunk);
    if (!decoder) return chunk?.toString('latin1') ?? '';
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      const line = formatCount(await firstUnreadableLine(file, decoder.encoding));
      throw badFile(
        `Line ${line} of ${file.name} is not text in ${decoder.encoding}, as the rest is. Mend that line, or set the file's encoding (--encoding).`,
      );
    }
  };
  async function* chunks(): AsyncGenerator<string> {
    for await (const chunk of bytes) yield await decode(chunk);
    yield await decode();
  }
  return { encoding: decoder?.encoding ?? named ?? 'utf-8', chunks: chunks() };
}

/** MS-DOS ends a file with Ctrl+Z. */
export function isBlank(line: string): boolean {
  return line.trim() === '' || line === '\x1a';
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
    texts.map((text) => ({ line: ++line, text })).filter(({ text }) => !isBlank(text));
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
