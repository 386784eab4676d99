import { type DataType, familyOf, present } from '@rowloom/values';
import { typeOf } from '../files/names.ts';
import type { ReadSettings, TableColumn } from '../nodes/table-settings.ts';
import {
  type FieldSettings,
  type FileFormat,
  fieldSettings,
  formatOf,
  placesOf,
} from './file-format.ts';

const MEGABYTE = 2 ** 20;

export const FILE_LIMITS = {
  uploadBytes: 2048 * MEGABYTE,
  /** What is packed may grow to so many times its size, or to `unpackedBytes` if that is more. */
  unpackedRatio: 200,
  unpackedBytes: 256 * MEGABYTE,
  /** Of the texts of a workbook, which are held in memory. */
  heldCharacters: 256 * MEGABYTE,
  lineCharacters: 16 * MEGABYTE,
  columns: 4096,
  nesting: 64,
} as const;

export type DecimalMark = NonNullable<FileFormat['decimal']>;
export type DateOrder = NonNullable<FileFormat['dateOrder']>;

export interface FileField extends Readonly<FieldSettings> {
  readonly name: string;
  readonly type: DataType;
}

/** How to read a file, and what to take from it. */
export interface FileLayout {
  readonly settings: FileFormat;
  readonly fields: readonly FileField[];
}

/** A layout, with what came to light in proposing it. */
export interface ProposedLayout extends FileLayout {
  /** The first value that can be read in two ways, and how to say which. */
  readonly doubt?: string;
  readonly headerLine?: number;
  /** Nothing but its place tells the header from a row. */
  readonly isHeaderAssumed?: boolean;
  readonly sheets?: readonly string[];
}

/** With every key, so that it also takes away what a column said before. */
function fieldSettingsIn(field: FieldSettings = {}): FieldSettings {
  const given = new Map(Object.entries(field));
  return Object.fromEntries(Object.keys(fieldSettings).map((key) => [key, given.get(key)]));
}

/** One for each column of the file, however many ports read it, with its place filled in. */
export function fileFieldsOf(columns: readonly TableColumn[]): FileField[] {
  const fields = new Map<string, FileField>();
  for (const port of columns) {
    const [name, type] = [port.column ?? port.name, typeOf(port.stored ?? port.type)];
    if (!fields.has(name)) fields.set(name, { ...fieldSettingsIn(port), name, type });
  }
  const places = placesOf([...fields.values()]);
  let position = 0;
  return [...fields.values()].map((field, at) => {
    if (field.fileName) return field;
    position = field.position ?? position + 1;
    return { ...field, position, offset: present(places[at]).offset };
  });
}

/** A field has a date format only if it is read by one. */
export function fileLayoutOf(node: ReadSettings): FileLayout {
  const settings = formatOf(node);
  const fields = fileFieldsOf(node.columns).map((field) => ({
    ...field,
    dateFormat:
      familyOf(field.type) === 'date' ? (field.dateFormat ?? settings.dateFormat) : undefined,
  }));
  return { settings, fields };
}

/** Saves in a node how its file is read. Without a layout, it reads no file. */
export function settleFile(node: ReadSettings, layout: FileLayout | undefined): void {
  if (!layout && !node.format) return;
  node.format = layout?.settings;
  const fields = new Map(layout?.fields.map((field) => [field.name, field]));
  for (const port of node.columns)
    Object.assign(port, fieldSettingsIn(fields.get(port.column ?? port.name)));
}
