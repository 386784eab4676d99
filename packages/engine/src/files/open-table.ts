import { existsSync } from 'node:fs';
import {
  type Expectation,
  type FileTable,
  type Folder,
  type InputFile,
  openDelimited,
  openExcel,
  openFixedWidth,
  openJson,
  realPathOf,
  withFile,
} from '@rowloom/connectors';
import type { FormatKind } from '@rowloom/mapping';
import type { Environment } from '../environment.ts';
import { openParquet, type ParquetTable } from './parquet.ts';

export type OpenTable = FileTable | ParquetTable;

const OPENERS: Record<FormatKind, (file: InputFile, expected: Expectation) => Promise<OpenTable>> =
  {
    delimited: openDelimited,
    fixed: openFixedWidth,
    excel: openExcel,
    parquet: openParquet,
    json: openJson,
    jsonl: openJson,
  };

export function withTable<T>(
  folder: Folder,
  name: string,
  expected: Expectation,
  work: (file: InputFile, table: OpenTable) => Promise<T>,
): Promise<T> {
  return withFile(folder, name, async (file) =>
    work(file, await OPENERS[expected.settings.kind](file, expected)),
  );
}

/** The folders of a job's connections, which its executor may read. */
export function foldersOf({ connections }: Pick<Environment, 'connections'>): string[] {
  return Object.values(connections).flatMap((settings) =>
    settings.kind === 'file' && existsSync(settings.path) ? realPathOf(settings.path) : [],
  );
}
