import { statSync } from 'node:fs';
import type { Folder } from '@rowloom/connectors';
import { type FileOutput, hasHeader } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import { withTable } from '../files/open-table.ts';

/** The rows that a file has now. One that cannot be read in the target's format is taken to have one. */
export async function rowsInFile(
  folder: Folder,
  name: string,
  { format, fields }: FileOutput,
): Promise<number> {
  if (statSync(folder.pathOf(name)).size === 0) return 0;
  const settings = { ...format, header: hasHeader(format) };
  return withTable(
    folder,
    name,
    { settings, fields: format.kind === 'fixed' ? fields : [] },
    async (_, { batches }) => {
      let count = 0;
      for await (const { length } of batches) count += length;
      return count;
    },
  ).catch((error) => (error instanceof RowloomError ? 1 : Promise.reject(error)));
}
