import { existsSync } from 'node:fs';
import { FILE_LIMITS } from '@rowloom/mapping';
import { messageOf, RowloomError } from '@rowloom/values';
import { Draft } from './draft.ts';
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

async function* measured({ name, content }: Upload): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of content) {
    size += chunk.length;
    checkSize(name, size);
    yield chunk;
  }
}

/** Returns false if the name is taken. */
async function store(path: string, upload: Upload): Promise<boolean> {
  if (!upload.replaces && existsSync(path)) return false;
  const draft = new Draft(path, false);
  try {
    await draft.write(measured(upload));
    if (!upload.replaces) return await draft.commitIfNew();
    await draft.commit();
    return true;
  } finally {
    await draft.discard();
  }
}

/** Puts a file into a folder, whole or not at all. */
export async function receiveFile(folder: Folder, upload: Upload): Promise<void> {
  const { name, bytes = 0 } = upload;
  const path = folder.pathOf(name);
  checkSize(name, bytes);
  const isStored = await store(path, upload).catch((error) => {
    if (error instanceof RowloomError) throw error;
    throw new RowloomError('file', `${name} cannot be saved: ${messageOf(error)}`);
  });
  if (!isStored)
    throw new RowloomError('file-exists', `Connection ${folder.name} has a file ${name} already.`);
}
