import type { Read, ReadColumn } from '@rowloom/compiler';
import {
  csvField,
  type FileRecord,
  type Folder,
  filesNamed,
  type InputFile,
  recordsOf,
} from '@rowloom/connectors';
import type { FileLayout } from '@rowloom/mapping';
import { quoteText } from '@rowloom/sql';
import { type Cell, codeOf, present } from '@rowloom/values';
import { type Landing, UnreadableValue } from '../landing.ts';
import { directRead } from './direct-read.ts';
import { type OpenTable, withTable } from './open-table.ts';

export interface FileFetch {
  readonly read: Read;
  readonly folder: Folder;
  readonly landing: Landing;
  /** Of the rows of all the files together. */
  readonly limit?: number;
  /** Hears of each piece, by its size. */
  onBytes(count: number): Promise<void>;
}

interface OneFile extends FileFetch {
  readonly file: InputFile;
  readonly table: OpenTable;
  readonly layout: FileLayout;
  /** For each column of the read, the place of its field in the layout. */
  readonly fields: readonly number[];
}

function cellIn(record: FileRecord, { remark }: ReadColumn, field: number): Cell | undefined {
  if (remark === undefined) return record.values[field];
  if (remark === 'cut') return record.isCut ? '1' : null;
  return remark === 'problem' ? record.problem : record.complaints[field];
}

async function landRecords({
  read,
  landing,
  limit,
  onBytes,
  file,
  table,
  layout,
  fields,
}: OneFile): Promise<void> {
  const fillers = Array.from({ length: landing.fillers }, () => '0');
  const lineOf = (record: FileRecord): string =>
    read.columns
      .map((column, at) => csvField(cellIn(record, column, fields[at] ?? -1) ?? null))
      .concat(fillers)
      .join(',');
  let room = limit ?? Number.POSITIVE_INFINITY;
  try {
    for await (const records of (await recordsOf(file, table, layout)).batches) {
      if (records.length === 0) continue;
      const chunk = Buffer.from(`${records.slice(0, room).map(lineOf).join('\n')}\n`);
      await landing.append(chunk);
      await onBytes(chunk.length);
      room -= records.length;
      if (room <= 0) break;
    }
  } finally {
    await landing.finish();
  }
}

/** DuckDB reads the file while its rows are being checked. If either fails, the job reads it again as records. */
async function landDirectly({
  read,
  landing,
  limit,
  onBytes,
  file,
  table,
  layout,
  fields,
}: OneFile): Promise<void> {
  const direct = await directRead(file, table, layout);
  if (direct) {
    const values = read.columns.map((column, at) => {
      const field = present(fields[at]);
      return layout.fields[field]?.fileName ? quoteText(file.name) : direct.valueOf(field, column);
    });
    const from = limit === undefined ? direct.from(false) : `${direct.from(true)} LIMIT ${limit}`;
    await onBytes(file.bytes);
    const [rows, isRight] = await Promise.all([
      landing.insert(values, from).catch((error) => {
        if (codeOf(error) !== 'engine') throw error;
      }),
      direct.vouch(limit),
    ]);
    if (typeof rows === 'number' && isRight?.(rows)) return;
  }
  throw new UnreadableValue('unreadable', `${file.name} cannot be read as it stands.`, {
    node: read.node,
  });
}

/** Brings the rows of a read's files into its table, one file after another. */
export async function landFiles(fetch: FileFetch): Promise<void> {
  const { read, folder, landing, limit } = fetch;
  const { name, layout, isDirect } = present(read.file);
  const fields = read.columns.map(({ column }) =>
    layout.fields.findIndex((one) => one.name === column),
  );
  const land = isDirect ? landDirectly : landRecords;
  for (const one of await filesNamed(folder, name, layout.settings)) {
    const room = limit === undefined ? undefined : limit - landing.rows;
    if (room === 0) return;
    await withTable(folder, one, layout, (file, table) =>
      land({ ...fetch, limit: room, file, table, layout, fields }),
    );
  }
}
