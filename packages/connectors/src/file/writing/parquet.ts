import { quoteName } from '@rowloom/sql';
import { copied, type Field, type FileRows, inOnePart } from './file-rows.ts';

function storedValue({ id, type }: Field): string {
  if (type.kind === 'timestamp' && type.zoned) return `make_timestamptz(epoch_us(${id}))`;
  if (type.kind === 'integer') return `CAST(${id} AS ${type.small ? 'SMALLINT' : 'INTEGER'})`;
  return id;
}

export function parquetFile(rows: FileRows): AsyncIterable<Buffer> {
  const values = rows.fields.map((field) => `${storedValue(field)} AS ${quoteName(field.name)}`);
  return copied(inOnePart(rows), values, 'FORMAT parquet');
}
