import { type FileFormat, hasHeader, isFlat } from '@rowloom/mapping';
import { readStored } from './appending.ts';

/** The rows that a file has now. */
export async function storedRows(path: string, format: FileFormat): Promise<number> {
  let count = 0;
  await readStored(path, format, async (chunks) => {
    for await (const chunk of chunks) count += chunk.toString('latin1').split('\n').length - 1;
  });
  return count - Number(isFlat(format.kind) && hasHeader(format));
}
