import {
  type FileField,
  type FileFormat,
  type FileLayout,
  hasHeader,
  type ProposedLayout,
} from '@rowloom/mapping';
import { familyOf } from '@rowloom/values';
import { dataRows } from './data-rows.ts';
import { type Habits, habitsOf } from './habits.ts';
import { HEADING_ROWS, isValue, likenessOf, typedPlaces, unnamed } from './heading.ts';
import {
  type Family,
  familyIn,
  formattedType,
  proposedType,
  type Sample,
} from './proposed-type.ts';
import { aboutValue, bindingOf, isJson, placeOf } from './records.ts';
import { badFile, type FileTable, type InputFile, peek, type Row } from './table.ts';
import { dateIn, numberIn } from './values.ts';

/** Types are proposed from so many values, or a few more. */
const JUDGED_CELLS = 200_000;

interface Column {
  readonly at: number;
  readonly name: string;
  readonly sample: Sample;
  readonly family: Family;
  readonly known?: FileField;
}

function sampleOf(rows: readonly Row[], at: number, isTyped: boolean): Sample {
  const [texts, numbers] = [new Set<string>(), new Set<string>()];
  for (const { cells, numeric, failed } of rows) {
    const cell = cells[at];
    if (cell?.trim() && !failed?.[at]) (numeric?.[at] ? numbers : texts).add(cell);
  }
  return { texts: [...texts], numbers: [...numbers], isTyped };
}

function familyOfField(field: FileField): Family {
  const family = familyOf(field.type);
  const isSpelledOut = field.dateFormat ?? field.decimal;
  return (family === 'number' || family === 'date') && !isSpelledOut ? family : 'string';
}

/** A column with neither a name nor values is the margin of a sheet, or follows a last delimiter. */
function columnsOf(table: FileTable, rows: readonly Row[], known: readonly FileField[]): Column[] {
  const places = bindingOf(table, known);
  const isTyped = isJson(table) || table.settings.kind === 'excel';
  return table.names.flatMap((name, at) => {
    const [sample, field] = [sampleOf(rows, at, isTyped), known[places.indexOf(at)]];
    const isEmpty = sample.texts.length + sample.numbers.length === 0;
    if (!field && isEmpty && name === unnamed(at) && table.header) return [];
    const isText =
      table.types || (table.quotesSparingly && rows.some(({ cells }) => cells[at] === ''));
    const isSettled = isText || formattedType(sample, table.settings);
    const family = field
      ? familyOfField(field)
      : isSettled
        ? 'string'
        : familyIn(sample, table.settings);
    return { at, name: field?.name ?? name, sample, family, known: field };
  });
}

/** A row of units below the header would make every column text. Left out here, it is a bad row later. */
function withoutUnits(rows: readonly Row[]): readonly Row[] {
  const [first, ...others] = rows;
  const typed = first ? typedPlaces(first, others.slice(0, HEADING_ROWS)) : [];
  const cells = typed.map((at) => first?.cells[at]);
  return others.length > 1 && typed.length > 1 && cells.some(Boolean) && !cells.some(isValue)
    ? others
    : rows;
}

function firstDoubt(
  columns: readonly Column[],
  rows: readonly Row[],
  habits: Habits,
): [Row, text: string, reason: string] | undefined {
  for (const { at, family, sample } of columns) {
    if (family !== 'number' && family !== 'date') continue;
    const read = family === 'number' ? numberIn : dateIn;
    for (const text of sample.texts.filter((one) => !/^\d+$|^\d{4}-/.test(one))) {
      const value = read(text, habits);
      if (typeof value === 'string' || !value.isDoubt) continue;
      const row = rows.find(({ cells }) => cells[at] === text);
      if (row) return [row, text, value.reason];
    }
  }
  return undefined;
}

/**
 * The settings and the fields that fit a file.
 * @param given what is settled already, and stays as it is
 */
export async function propose(
  file: InputFile,
  table: FileTable,
  given: FileLayout,
): Promise<ProposedLayout> {
  const wanted = JUDGED_CELLS / Math.max(table.names.length, isJson(table) ? 10 : 1);
  const [head] = await peek(dataRows(table), table.types ? 0 : wanted);
  const rows = withoutUnits(head.flat().filter(({ problem }) => !problem));
  const columns = columnsOf(table, rows, given.fields);
  if (columns.length === 0) {
    const [bad] = head.flat();
    throw badFile(
      bad?.problem ? `${placeOf(file, table, bad)} ${bad.problem}.` : `${file.name} is empty.`,
    );
  }
  const textsOf = (wantedFamily: Family): string[] =>
    columns.flatMap(({ family, sample }) => (family === wantedFamily ? sample.texts : []));
  const numbers = textsOf('number');
  const own = { ...given.settings, delimiter: table.settings.delimiter };
  const habits = habitsOf(own, table.settings, { numbers, dates: textsOf('date') });
  const isPlaced = !table.spans && !table.types && !isJson(table) && !hasHeader(table.settings);
  const settings: FileFormat = {
    ...table.settings,
    ...(isPlaced && { rowLength: table.names.length }),
    decimal:
      own.decimal ?? (numbers.some((text) => text.includes(',')) ? habits.decimal : undefined),
    dateOrder: habits.dateOrder,
  };
  const fields = columns.map(
    ({ at, name, sample, family, known }): FileField => ({
      ...known,
      position: undefined,
      offset: undefined,
      name,
      type:
        known?.type ??
        table.types?.[at] ??
        formattedType(sample, table.settings) ??
        proposedType(sample, family, habits),
      ...(isPlaced && { position: at + 1 }),
      ...table.spans?.[at],
      ...(isJson(table) && rows.some(({ cells }) => !(at in cells)) && { optional: true }),
    }),
  );
  const [row, text = '', reason = ''] = firstDoubt(columns, rows, habits) ?? [];
  return {
    settings,
    fields: [...fields, ...given.fields.filter(({ fileName }) => fileName)],
    doubt: row && `${aboutValue(placeOf(file, table, row), text, reason)}.`,
    headerLine: table.header?.line,
    isHeaderAssumed:
      table.header && likenessOf(table.header, rows.slice(0, HEADING_ROWS)).every(Boolean),
    sheets: table.sheets,
  };
}
