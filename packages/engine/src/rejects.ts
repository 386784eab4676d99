import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type ChangeSet, FIELD } from '@rowloom/compiler';
import { fields } from '@rowloom/sql';
import type { Computation } from './computation.ts';

/** Keeps the rows that were flagged to reject, as one JSON object to a line. */
export async function keepRejects(
  computation: Computation,
  { instances }: ChangeSet,
  path: string,
): Promise<void> {
  async function* lines(): AsyncGenerator<string> {
    for (const { node, rejects } of instances) {
      if (!rejects) continue;
      const columns = fields(FIELD.row, ...rejects.columns.map(({ name }) => name));
      const query = computation.sql(rejects.rows, { columns, orderBy: fields(FIELD.row) });
      for await (const batch of computation.executor.stream(query)) {
        const records = batch.map(([row, ...cells]) => {
          const values = Object.fromEntries(
            rejects.columns.map(({ column }, index) => [column, cells[index]]),
          );
          return `${JSON.stringify({ target: node, row: Number(row), values })}\n`;
        });
        yield records.join('');
      }
    }
  }
  await mkdir(dirname(path), { recursive: true });
  await pipeline(lines, createWriteStream(path, { mode: 0o600 }));
}
