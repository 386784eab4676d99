import { type FileField, type FileLayout, hasHeader } from '@rowloom/mapping';
import { type Cell, familyOf, formatCount, RowloomError, STRING } from '@rowloom/values';
import { dataRows } from './data-rows.ts';
import { type Habits, habitsOf, habitsOfField } from './habits.ts';
import { placesOf } from './heading.ts';
import { badFile, type FileTable, type InputFile, peek, type Row } from './table.ts';
import { valueReader } from './values.ts';

/** The habits of a file are judged by at least so many of its rows. */
const JUDGED_ROWS = 1000;
const SHOWN_CHARACTERS = 200;

/** A row, with a value for each field. */
export interface FileRecord {
  /** In their exact text forms, except those with a complaint or a date format. */
  readonly values: readonly Cell[];
  /** Why a value cannot be read. For a field with a date format: what to say if it does not fit that. */
  readonly complaints: readonly (string | undefined)[];
  readonly problem?: string;
  readonly isCut?: boolean;
}

export interface Records {
  readonly habits: Habits;
  readonly batches: AsyncIterable<readonly FileRecord[]>;
}

export function placeOf(file: InputFile, { unit }: FileTable, { line }: Row): string {
  return `${unit} ${formatCount(line)} of ${file.name}`;
}

export function aboutValue(place: string, text: string, reason: string): string {
  return `${place}: '${text.slice(0, SHOWN_CHARACTERS)}' ${reason}`;
}

export function isJson({ settings }: Pick<FileTable, 'settings'>): boolean {
  return settings.kind === 'json' || settings.kind === 'jsonl';
}

/** For each field, the place of its cell in a row, or -1. */
export function bindingOf(table: FileTable, fields: readonly FileField[]): number[] {
  const stored = fields.filter(({ fileName }) => !fileName);
  if (table.spans) return fields.map((field) => stored.indexOf(field));
  const isNamed = isJson(table) || table.types || hasHeader(table.settings);
  return isNamed ? placesOf(fields, table.names) : fields.map(({ position = 0 }) => position - 1);
}

function checkColumns(file: InputFile, table: FileTable, fields: readonly FileField[]): void {
  const places = bindingOf(table, fields);
  const missing = fields.filter(
    ({ fileName, optional }, at) => !fileName && !(optional && isJson(table)) && places[at] === -1,
  );
  if (missing.length === 0) return;
  if (table.names.length === 0) throw badFile(`${file.name} is empty.`);
  const names = missing.map(({ name }) => name).join(', ');
  throw new RowloomError('unknown-column', `${file.name} has no column ${names}.`, {
    field: 'columns',
  });
}

function habitsIn(
  table: FileTable,
  { settings, fields }: FileLayout,
  head: readonly Row[],
): Habits {
  const places = bindingOf(table, fields);
  const textsOf = (family: string): string[] =>
    fields.flatMap((field, index) => {
      const at = places[index] ?? -1;
      if (familyOf(field.type) !== family || field.dateFormat !== undefined) return [];
      return head.flatMap((row) => (!row.problem && !row.numeric?.[at] && row.cells[at]) || []);
    });
  return habitsOf(settings, table.settings, { numbers: textsOf('number'), dates: textsOf('date') });
}

function errorIn(
  { failed, cells }: Row,
  places: readonly number[],
  fields: readonly FileField[],
): string | undefined {
  const index = failed ? places.findIndex((at) => failed[at]) : -1;
  return index < 0
    ? undefined
    : `has the error ${cells[places[index] ?? -1]} in ${fields[index]?.name}`;
}

/** Binds the fields to the columns of a file, and reads their values. */
export async function recordsOf(
  file: InputFile,
  table: FileTable,
  layout: FileLayout,
): Promise<Records> {
  const { fields } = layout;
  if (!isJson(table)) checkColumns(file, table, fields);
  const [head, rows] = await peek(dataRows(table), JUDGED_ROWS);
  const habits = habitsIn(table, layout, head.flat());
  const readers = fields.map((field) =>
    valueReader(field.dateFormat !== undefined ? STRING : field.type, habitsOfField(habits, field)),
  );
  const recordOf = (row: Row, places: readonly number[]): FileRecord => {
    const complaints: string[] = [];
    const values = fields.map((field, index): Cell => {
      const at = places[index] ?? -1;
      const text = field.fileName ? file.name : (row.cells[at] ?? null);
      if (text === null || row.problem) return text;
      const isFormatted = field.dateFormat !== undefined;
      if (isFormatted && text.trim() === '') return null;
      const value = isFormatted
        ? { reason: `is not a date in the form ${field.dateFormat}` }
        : readers[index]?.(text, row.numeric?.[at] === true);
      if (typeof value === 'string' || !value) return value ?? null;
      complaints[index] = aboutValue(placeOf(file, table, row), text, value.reason);
      return text;
    });
    const problem = row.problem ?? errorIn(row, places, fields);
    return {
      values,
      complaints,
      isCut: row.isCut,
      problem: problem && `${placeOf(file, table, row)} ${problem}`,
    };
  };
  async function* batches(): AsyncGenerator<FileRecord[]> {
    for await (const batch of rows) {
      const places = bindingOf(table, fields);
      yield batch.map((row) => recordOf(row, places));
    }
    // Any row of JSON may be the first to have a key.
    if (table.names.length > 0) checkColumns(file, table, fields);
  }
  return { habits, batches: batches() };
}
