import { type Folder, filesNamed, recordsOf } from '@rowloom/connectors';
import type { FileLayout } from '@rowloom/mapping';
import type { Cell } from '@rowloom/values';
import { withTable } from './open-table.ts';

export interface RowRange {
  readonly offset: number;
  readonly limit: number;
  /** Rows beyond this many are not counted. */
  readonly countsUpTo: number;
}

/** Some rows of some files, with a cell for each field. A value that cannot be read is as it is written. */
export async function readFileRows(
  folder: Folder,
  name: string,
  layout: FileLayout,
  { offset, limit, countsUpTo }: RowRange,
): Promise<{ rows: Cell[][]; total: number }> {
  const rows: Cell[][] = [];
  let total = 0;
  for (const one of await filesNamed(folder, name, layout.settings)) {
    await withTable(folder, one, layout, async (file, table) => {
      for await (const records of (await recordsOf(file, table, layout)).batches) {
        for (const { values } of records)
          if (total++ >= offset && rows.length < limit) rows.push([...values]);
        if (total > countsUpTo) return;
      }
    });
    if (total > countsUpTo) break;
  }
  return { rows, total };
}
