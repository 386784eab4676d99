import {
  type FileField,
  type FileFormat,
  findByName,
  isSameTable,
  type Mapping,
  type ProposedLayout,
  settleFile,
  type TableAddress,
  type TableColumn,
  type TableShape,
} from '@rowloom/mapping';
import { familyOf, formatType, RowloomError } from '@rowloom/values';
import type { Workspace } from './workspace.ts';

const SHOWN_NAMES = 5;

/** What a user says about the file that a new mapping reads. The rest is proposed. */
export interface FileChoices extends Partial<FileFormat> {
  /** Those of the columns of a fixed-width file. */
  readonly widths?: readonly number[];
  /** A column to add, for the name of each row's file. */
  readonly nameColumn?: string;
}

/** What looks like a number is read as it is written, if it goes to a column of text. Undefined if nothing does. */
function keptAsText(
  { settings, fields }: ProposedLayout,
  target: TableShape,
): TableColumn[] | undefined {
  const isCode = ({ name, type }: FileField): boolean =>
    familyOf(type) === 'number' && findByName(target.columns, name)?.type.kind === 'string';
  if (settings.kind === 'parquet' || !fields.some(isCode)) return undefined;
  return fields.map((field, at) => ({
    ...field,
    name: `port${at}`,
    column: field.name,
    type: isCode(field) ? 'string' : formatType(field.type),
  }));
}

/** Describes the source of a new mapping. A value that could be read in two ways must be settled first. */
export async function describeSource(
  workspace: Workspace,
  source: TableAddress,
  choices: FileChoices = {},
  target?: TableShape,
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
  const proposed = await workspace.describeTable({
    ...source,
    format,
    columns,
    widths,
    isSampled: true,
  });
  const texts = target && proposed.file && keptAsText(proposed.file, target);
  const shape = texts
    ? await workspace.describeTable({ ...source, format: proposed.file?.settings, columns: texts })
    : proposed;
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
  return readingNotes(source.table, file);
}

function readingNotes(
  name: string,
  { settings, fields, headerLine, isHeaderAssumed }: ProposedLayout,
): string[] {
  const { kind, sheet, rowsAt } = settings;
  const widths = fields.flatMap(({ width }) => width ?? []).join(',');
  const names = fields
    .slice(0, SHOWN_NAMES)
    .map((field) => field.name)
    .join(', ');
  const isUsual = headerLine === undefined || (headerLine === 1 && sheet === undefined);
  const ways = [
    kind === 'fixed' && `with the fixed widths ${widths}. To choose others, add --widths`,
    fields.some(({ position }) => position !== undefined) &&
      'without a header. If it has one, add --header',
    isHeaderAssumed
      ? `with line ${headerLine} as its header: ${names}. If that is a row, add --no-header`
      : !isUsual && `with the header in line ${headerLine}`,
    rowsAt !== undefined && `from its list ${rowsAt}`,
  ];
  const which = sheet === undefined ? name : `Sheet ${sheet} of ${name}`;
  return ways.flatMap((way) => (way ? `${which} is read ${way}.` : []));
}
