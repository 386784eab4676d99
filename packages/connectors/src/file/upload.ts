import { randomUUID } from 'node:crypto';
import { createWriteStream, existsSync } from 'node:fs';
import { link, mkdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { FILE_LIMITS } from '@rowloom/mapping';
import { codeOf, messageOf, RowloomError } from '@rowloom/values';
import type { Folder } from './folder.ts';
import { megabytes } from './reading/table.ts';

export interface Upload {
  readonly name: string;
  readonly content: AsyncIterable<Buffer>;
  /** As it was announced, so that too large a file is refused before it is sent. */
  readonly bytes?: number;
  readonly replaces?: boolean;
}

function checkSize(name: string, bytes: number): void {
  if (bytes <= FILE_LIMITS.uploadBytes) return;
  const message = `${name} is larger than ${megabytes(FILE_LIMITS.uploadBytes)}. Copy it into the folder instead.`;
  throw new RowloomError('too-large', message);
}

/** Puts a file into a folder, whole or not at all. */
export async function receiveFile(
  folder: Folder,
  { name, content, bytes = 0, replaces }: Upload,
): Promise<void> {
  const path = folder.pathOf(name);
  const taken = new RowloomError(
    'file-exists',
    `Connection ${folder.name} has a file ${name} already.`,
  );
  checkSize(name, bytes);
  if (!replaces && existsSync(path)) throw taken;
  async function* measured(): AsyncGenerator<Buffer> {
    let size = 0;
    for await (const chunk of content) {
      size += chunk.length;
      checkSize(name, size);
      yield chunk;
    }
  }
  const draft = join(dirname(path), `.${randomUUID()}.part`);
  try {
    await mkdir(dirname(path), { recursive: true });
    await pipeline(measured, createWriteStream(draft, { flags: 'wx' }));
    // Unlike a rename, a link fails if the name has been taken meanwhile.
    await (replaces ? rename(draft, path) : link(draft, path));
  } catch (error) {
    if (error instanceof RowloomError) throw error;
    throw codeOf(error) === 'EEXIST'
      ? taken
      : new RowloomError('file', `${name} cannot be saved: ${messageOf(error)}`);
  } finally {
    await rm(draft, { force: true });
  }
}
