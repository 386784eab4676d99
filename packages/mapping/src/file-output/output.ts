import { type DataType, familyOf } from '@rowloom/values';
import { typeOf } from '../files/names.ts';
import {
  type FileFormat,
  type FormatKind,
  formatOf,
  placesOf,
  type Spelling,
  spellingOf,
} from '../formats/file-format.ts';
import { columnName, type TableColumn } from '../nodes/table-settings.ts';
import type { TargetNode } from '../nodes/target.ts';
import type { Alignment, Quoting } from './settings.ts';

export interface OutputField extends Readonly<Spelling> {
  readonly name: string;
  readonly type: DataType;
  readonly offset: number;
  readonly width: number;
  readonly align: Alignment;
}

/** All that decides the bytes of a target's file. */
export interface FileOutput {
  readonly format: FileFormat;
  readonly fields: readonly OutputField[];
  readonly append: boolean;
  readonly quoting: Quoting;
  readonly hashHeader: boolean;
  readonly nameTimeZone?: string;
  /** The column that names the file of each row. */
  readonly nameColumn?: string;
  /** What its encoding has, as the inside of a character class. Absent if that is everything. */
  readonly repertoire?: string;
}

/** The formats of lines, in an encoding of the user's choice. */
export function isFlat(kind: FormatKind): boolean {
  return kind === 'delimited' || kind === 'fixed';
}

export function isJson(kind: FormatKind): boolean {
  return kind === 'json' || kind === 'jsonl';
}

export function canAppend(kind: FormatKind): boolean {
  return isFlat(kind) || kind === 'jsonl';
}

export function writtenFormatOf(node: TargetNode): FileFormat {
  const { format, delimiter, header } = node;
  if (format) return formatOf(node);
  return {
    ...formatOf(node),
    ...(delimiter && { delimiter }),
    ...(header === false && { header }),
  };
}

export function writtenColumnsOf({ columns, namePort }: TargetNode): TableColumn[] {
  return columns.filter(({ name }) => name !== namePort);
}

export function alignmentOf({ align, type }: TableColumn): Alignment {
  return align ?? (familyOf(typeOf(type)) === 'number' ? 'right' : 'left');
}

/** Settings that do not apply to the format are left out. */
export function outputOf(node: TargetNode): FileOutput {
  const given = writtenFormatOf(node);
  const { kind, gzip, header, sheet } = given;
  const columns = writtenColumnsOf(node);
  const places = placesOf(columns);
  const spelling = (column: TableColumn): Spelling => {
    const own = spellingOf(given, column);
    return isFlat(kind) ? own : { dateFormat: isJson(kind) ? own.dateFormat : undefined };
  };
  const naming = node.columns.find(({ name }) => name === node.namePort);
  return {
    format: isFlat(kind) ? given : { kind, gzip, header, sheet },
    fields: columns.map((column, at) => ({
      name: columnName(column),
      type: typeOf(column.type),
      offset: places[at]?.offset ?? 0,
      width: places[at]?.width ?? 0,
      align: alignmentOf(column),
      ...spelling(column),
    })),
    append: node.append === true,
    quoting: node.quoting ?? 'needed',
    hashHeader: node.hashHeader === true,
    nameTimeZone: node.nameTimeZone,
    nameColumn: naming && columnName(naming),
  };
}

/** UTF-16 has one unless it is switched off, since few programs know it without. */
export function hasByteOrderMark({ encoding = 'utf-8', byteOrderMark }: FileFormat): boolean {
  return encoding.startsWith('utf') && (byteOrderMark ?? encoding !== 'utf-8');
}
