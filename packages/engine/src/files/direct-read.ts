import type { ReadColumn } from '@rowloom/compiler';
import {
  asPlainFile,
  bindingOf,
  countPlainRows,
  type InputFile,
  type PlainFile,
} from '@rowloom/connectors';
import type { FileField, FileLayout } from '@rowloom/mapping';
import { duckdb, quotePath, quoteText } from '@rowloom/sql';
import { holds, present, STRING } from '@rowloom/values';
import type { OpenTable } from './open-table.ts';
import type { ParquetTable } from './parquet.ts';

/** DuckDB would otherwise fill a buffer of 32 MB for the first row. */
const SAMPLE_BUFFER = 'buffer_size = 2097152, max_line_size = 2097152, parallel = false';

/** A way for DuckDB to read a file by itself, which takes a file with no bad row and nothing to respell. */
export interface DirectRead {
  from(isSample: boolean): string;
  /** SQL for a field, by its place in the layout. */
  valueOf(field: number, column: ReadColumn): string;
  /** Whether the rows are fit for it, up to some number of them. Gives a test of the number that DuckDB read. */
  vouch(most?: number): Promise<((rows: number) => boolean) | undefined>;
}

function ofParquet(table: ParquetTable, fields: readonly FileField[]): DirectRead | undefined {
  const { from, columns } = table.parquet;
  const stored = bindingOf(table, fields).map((at) => columns[at]);
  const fits = fields.every(({ type, fileName }, at) => {
    const own = stored[at]?.type;
    return fileName || (own && holds(type.kind === 'string' ? STRING : type, own));
  });
  if (!fits) return undefined;
  return {
    from: () => from,
    valueOf: (field, { type }) => present(stored[field])[type.kind === 'string' ? 'text' : 'value'],
    vouch: () => Promise.resolve(() => true),
  };
}

function ofPlain(file: InputFile, plain: PlainFile): DirectRead {
  const columns = plain.types.map((type = STRING, at) => `c${at}: '${duckdb.valueType(type)}'`);
  const options = [
    `columns = {${columns.join(', ')}}, header = ${plain.hasHeader}, delim = ${quoteText(plain.delimiter)}`,
    `quote = '"', escape = '"', allow_quoted_nulls = ${plain.quotesNull}`,
    `auto_detect = false, compression = 'none', hive_partitioning = false`,
  ];
  return {
    from: (isSample) =>
      `read_csv(${[quotePath(file.path), ...options, ...(isSample ? [SAMPLE_BUFFER] : [])].join(', ')})`,
    valueOf: (field) => `c${plain.places[field]}`,
    async vouch(most) {
      const count = await countPlainRows(file, plain, most);
      return count === undefined ? undefined : (rows) => rows === count;
    },
  };
}

export async function directRead(
  file: InputFile,
  table: OpenTable,
  layout: FileLayout,
): Promise<DirectRead | undefined> {
  if ('parquet' in table) return ofParquet(table, layout.fields);
  const plain = await asPlainFile(file, table, layout);
  return plain && ofPlain(file, plain);
}
