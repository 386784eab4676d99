import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import {
  type Batches,
  badFile,
  checkWidth,
  type Expectation,
  type FileTable,
  type InputFile,
} from '@rowloom/connectors';
import { typeOf } from '@rowloom/mapping';
import { quoteName, quotePath } from '@rowloom/sql';
import { type DataType, familyOf, messageOf, present } from '@rowloom/values';
import { Executor } from '../executor.ts';
import { portTypeOf } from '../sandbox.ts';

export interface ParquetColumn {
  readonly type: DataType;
  /** SQL for its values in that type, which fails if that would change one. */
  readonly value: string;
  /** SQL for their exact text. */
  readonly text: string;
}

export interface ParquetTable extends FileTable {
  readonly parquet: { readonly from: string; readonly columns: readonly ParquetColumn[] };
}

function columnOf(name: string, declared: string): ParquetColumn {
  const column = quoteName(name);
  const type = typeOf(declared === 'TIMESTAMP_NS' ? 'timestamp' : portTypeOf(declared));
  const plain = (value: string): ParquetColumn => ({ type, value, text: `CAST(${value} AS TEXT)` });
  if (/\]$|^(?:STRUCT|MAP|VARIANT)/.test(declared))
    return plain(`CAST(to_json(${column}) AS TEXT)`);
  if (declared === 'TIMESTAMP WITH TIME ZONE') return plain(`timezone('UTC', ${column})`);
  if (declared === 'FLOAT') return plain(`CAST(${column} AS TEXT)`);
  if (type.kind === 'binary') return { ...plain(column), text: `'\\x' || lower(hex(${column}))` };
  if (declared !== 'TIMESTAMP_NS') return plain(column);
  const value = `if(epoch_ns(${column}) % 1000 <> 0, error('nanoseconds'), ${column})`;
  return { ...plain(column), value };
}

/** A file has a DuckDB of its own, so that it can be described and browsed without a job's. */
async function executorFor(file: InputFile): Promise<Executor> {
  const scratch = await mkdtemp(join(tmpdir(), 'rowloom-parquet-'));
  file.closers.push(() => rm(scratch, { recursive: true, force: true }));
  const executor = await Executor.open(scratch, 1, [dirname(file.path)]);
  file.closers.unshift(() => executor.close());
  return executor;
}

export async function openParquet(
  file: InputFile,
  { settings }: Expectation,
): Promise<ParquetTable> {
  const executor = await executorFor(file);
  const damaged = (error: unknown): Error =>
    badFile(
      `${file.name} cannot be read as Parquet: ${messageOf(error).replace(/^.*Error: /, '')}`,
    );
  const from = `read_parquet(${quotePath(file.path)}, hive_partitioning = false)`;
  const described = await executor
    .rows(`DESCRIBE FROM ${from}`)
    .catch((error) => Promise.reject(damaged(error)));
  checkWidth(file, described.length);
  const columns = described.map(([name, type]) => columnOf(present(name), present(type)));
  const numeric = columns.map(({ type }) => familyOf(type) === 'number');
  async function* batches(): Batches {
    const texts = columns.map(({ text }, at) => `${text} AS c${at}`);
    let line = 0;
    try {
      for await (const rows of executor.stream(`SELECT ${texts.join(', ')} FROM ${from}`))
        yield rows.map((cells) => ({ line: ++line, cells, numeric }));
    } catch (error) {
      throw damaged(error);
    }
  }
  const rows = batches()[Symbol.asyncIterator]();
  file.closers.unshift(() => rows.return?.());
  return {
    settings,
    unit: 'Row',
    names: described.map(([name]) => present(name)),
    types: columns.map(({ type }) => type),
    batches: { [Symbol.asyncIterator]: () => rows },
    parquet: { from, columns },
  };
}
