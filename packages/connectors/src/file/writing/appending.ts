import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import type { FileFormat } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import { decoded } from './encoding.ts';

const HEAD_BYTES = 4 * 1024 * 1024;
/** A whole number of units in every encoding. */
const TAIL_BYTES = 2;

/** How rows continue a file. */
export interface Continuation {
  readonly lineEnd: FileFormat['lineEnd'];
  /** The line end that its last line lacks. */
  readonly start: string;
}

async function endsOf(chunks: AsyncIterable<Buffer>): Promise<{ head: Buffer; tail: Buffer }> {
  let [head, tail] = [Buffer.alloc(0), Buffer.alloc(0)];
  for await (const chunk of chunks) {
    if (head.length < HEAD_BYTES) head = Buffer.concat([head, chunk]);
    tail = Buffer.concat([tail, chunk.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
  }
  return { head, tail };
}

/** Absent if the file has no text. Fails if the rows would not go with those that it has. */
export async function continuationOf(
  path: string,
  format: FileFormat,
  header: string,
): Promise<Continuation | undefined> {
  const refuse = (why: string): never => {
    throw new RowloomError(
      'cannot-append',
      `Rows cannot be appended to ${basename(path)}, since ${why}.`,
    );
  };
  const file = createReadStream(path, { highWaterMark: HEAD_BYTES });
  const { head, tail } = await (format.gzip
    ? pipeline(file, createGunzip({ chunkSize: HEAD_BYTES }), endsOf)
    : endsOf(file));
  const [text, last] = [await decoded(head, format), await decoded(tail, format)];
  if (text === '') return undefined;
  if (head[0] === 0x1f && head[1] === 0x8b) refuse('it is compressed, and they are not');
  const { encoding = 'utf-8' } = format;
  if (encoding === 'utf-8' && !isUtf8(head.subarray(0, head.lastIndexOf('\n') + 1)))
    refuse('it is not in utf-8');
  if (format.lineEnd === 'none') return { lineEnd: 'none', start: '' };
  const plain = (line: string): string =>
    line
      .replaceAll(format.quote ?? '"', '')
      .replaceAll('\r', '')
      .toLowerCase();
  if (!plain(`${text}\n`).startsWith(plain(header))) refuse(`its header is not ${header.trim()}`);
  const lineEnd = format.lineEnd ?? (/^[^\n]*\r\n/.test(text) ? 'crlf' : 'lf');
  const ending = lineEnd === 'crlf' ? '\r\n' : '\n';
  return { lineEnd, start: last.endsWith('\n') ? '' : ending };
}
