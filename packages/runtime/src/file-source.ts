import {
  type FileFormat,
  isSameTable,
  type Mapping,
  settleFile,
  type TableAddress,
  type TableColumn,
  type TableShape,
} from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';
import type { Workspace } from './workspace.ts';

/** What a user says about the file that a new mapping reads. The rest is proposed. */
export interface FileChoices extends Partial<FileFormat> {
  /** Those of the columns of a fixed-width file. */
  readonly widths?: readonly number[];
  /** A column to add, for the name of each row's file. */
  readonly nameColumn?: string;
}

/** Describes the source of a new mapping. A value that could be read in two ways must be settled first. */
export async function describeSource(
  workspace: Workspace,
  source: TableAddress,
  choices: FileChoices = {},
): Promise<TableShape> {
  const { widths, nameColumn, ...settings } = choices;
  const isFile = workspace.connections.settings(source.connection).kind === 'file';
  if (!isFile && Object.values(choices).some((choice) => choice !== undefined))
    throw new RowloomError(
      'template',
      `Options for files were given, but ${source.connection} is not a folder.`,
    );
  const format: Partial<FileFormat> = widths ? { ...settings, kind: 'fixed' } : settings;
  const columns: TableColumn[] = nameColumn
    ? [{ name: 'file', column: nameColumn, type: 'string', fileName: true }]
    : [];
  const shape = await workspace.describeTable({ ...source, format, columns, widths });
  if (shape.file?.doubt) throw new RowloomError('ambiguous', shape.file.doubt);
  return shape;
}

/** Tells each node that reads a file how to. Returns a note on what was taken for granted. */
export function settleFileReads(
  { nodes }: Mapping,
  source: TableAddress,
  { file }: TableShape,
): string[] {
  if (!file) return [];
  for (const node of nodes)
    if ((node.kind === 'source' || node.kind === 'lookup') && isSameTable(node, source))
      settleFile(node, file);
  const { kind, sheet } = file.settings;
  const which = sheet === undefined ? source.table : `Sheet ${sheet} of ${source.table}`;
  if (kind === 'fixed') {
    const widths = file.fields.flatMap(({ width }) => width ?? []).join(',');
    return [`${which} is read with the fixed widths ${widths}. To choose others, add --widths.`];
  }
  if (file.fields.some(({ position }) => position !== undefined))
    return [`${which} is read without a header. If it has one, add --header.`];
  if (file.headerLine === undefined || (file.headerLine === 1 && sheet === undefined)) return [];
  return [`${which} is read with the header in line ${file.headerLine}.`];
}
