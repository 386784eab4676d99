import { type FileField, hasHeader } from '@rowloom/mapping';
import type { Cell } from '@rowloom/values';
import { dateReadings } from './dates.ts';
import { numberReadings } from './numbers.ts';
import { badFile, type Expectation, type InputFile, type Row } from './table.ts';

/** A header is looked for among so many rows. */
export const HEADING_ROWS = 100;

const NOTHING = /^\s*(?:|n\/?a|null|-)\s*$/i;

export interface Heading {
  /** Absent if the file has none. */
  readonly header?: Row;
  readonly names: string[];
  /** The rows up to this line are not data. */
  readonly lastLine: number;
  /** How well it fits: the number of expected columns that it has or, where none is expected, that of its own. */
  readonly score: number;
  /** A row above the header that is no title. */
  readonly stray?: Row;
}

/** The same for `order_id`, `ORDER ID` and `OrderId`. */
export function looseName(name: string): string {
  const folded = name.normalize('NFKC').toLowerCase();
  return folded.replace(/[\s_.-]+/g, '') || folded;
}

/** For each field, the place of its name or else of the only one that is spelled much like it, or -1. */
export function placesOf(fields: readonly FileField[], names: readonly string[]): number[] {
  const exact = new Map(names.map((name, at) => [name, at]));
  const claimed = new Set(fields.map(({ name }) => name));
  const loose = new Map<string, number>();
  for (const [at, name] of names.entries())
    if (!claimed.has(name)) loose.set(looseName(name), loose.has(looseName(name)) ? -1 : at);
  return fields.map(({ name, fileName }) =>
    fileName ? -1 : (exact.get(name) ?? loose.get(looseName(name)) ?? -1),
  );
}

/** The number of fields that are in the file. */
export function countStored(fields: readonly FileField[]): number {
  return fields.filter(({ fileName }) => !fileName).length;
}

export function unnamed(at: number): string {
  return `column${at + 1}`;
}

export function namesIn(cells: Row['cells']): string[] {
  const counts = new Map<string, number>();
  return Array.from(cells, (cell, at) => {
    const name = cell?.replace(/\s+/g, ' ').trim() || unnamed(at);
    const count = (counts.get(name.toLowerCase()) ?? 0) + 1;
    counts.set(name.toLowerCase(), count);
    return count > 1 ? `${name} (${count})` : name;
  });
}

function filledIn({ cells }: Row): number {
  return cells.filter((cell) => cell?.trim()).length;
}

export function isValue(cell: Cell | undefined): boolean {
  return Boolean(cell && (numberReadings(cell) ?? dateReadings(cell)));
}

function median(numbers: readonly number[]): number {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? 0;
}

/** Titles and notes fill fewer cells than the table does. */
function isNote(row: Row, usual: number): boolean {
  return filledIn(row) * 2 <= usual || (filledIn(row) < usual && /^#\s/.test(row.cells[0] ?? ''));
}

/** Whether a row names groups of the columns that the next names. One that lacks only its first name is that of an index. */
function namesGroups(row: Row, next: Row): boolean {
  const lacksIndex = !row.cells[0] && filledIn(row) === filledIn(next) - 1;
  return (
    filledIn(row) < filledIn(next) && !lacksIndex && ![...row.cells, ...next.cells].some(isValue)
  );
}

function firstOfTable(rows: readonly Row[]): Row | undefined {
  const usual = median(rows.map(filledIn));
  const [first, second] = rows.slice(rows.findIndex((row) => !isNote(row, usual)));
  if (!first || !second) return first;
  const hasValues = rows.some(({ line, cells }) => line > second.line && cells.some(isValue));
  return hasValues && namesGroups(first, second) ? second : first;
}

function strayAbove(header: Row, rows: readonly Row[]): Row | undefined {
  const above = rows.filter(({ line }) => line < header.line);
  return above.find(
    (row) => !isNote(row, filledIn(header)) && !(row === above.at(-1) && namesGroups(row, header)),
  );
}

/** Rows that were sorted or joined with their header would else be lost. */
export function refuseStray(file: InputFile, { stray, header }: Heading): void {
  if (stray && header)
    throw badFile(
      `Line ${stray.line} of ${file.name} looks like a row, but the header is in line ${header.line}. Move the header up, or set the lines to skip at the start (--skip-rows).`,
    );
}

/** The places of a row where all other rows have a number or a date. */
export function typedPlaces(row: Row, others: readonly Row[]): number[] {
  return [...row.cells.keys()].filter((at) => {
    const cells = others.flatMap(({ cells }) => cells[at] || []);
    return cells.length > 0 && cells.every(isValue);
  });
}

/** For each place where the others have a number or a date, and a row has anything, whether it has one too. */
export function likenessOf(row: Row, others: readonly Row[]): boolean[] {
  const cells = typedPlaces(row, others).map((at) => row.cells[at] ?? '');
  return cells.filter((cell) => !NOTHING.test(cell)).map(isValue);
}

function looksLikeData(first: Row, others: readonly Row[]): boolean {
  const likeness = likenessOf(first, others);
  return likeness.length > 0 && likeness.every(Boolean);
}

function withoutHeader(length: number, score = 0): Heading {
  return { names: Array.from({ length }, (_, at) => unnamed(at)), lastLine: 0, score };
}

function guessed(rows: readonly Row[], { settings }: Expectation): Heading {
  const first = settings.skipRows === undefined ? firstOfTable(rows) : rows[0];
  if (!first) return withoutHeader(0);
  const others = rows.filter(({ line }) => line > first.line);
  const width = first.cells.length;
  const alike = others.filter(({ cells, problem }) => cells.length === width && !problem);
  const isRegular = settings.kind === 'excel' || alike.length * 2 >= others.length;
  const score = first.problem ? 0 : isRegular ? filledIn(first) : Math.min(filledIn(first), 1.5);
  if (settings.header ?? !looksLikeData(first, others))
    return { header: first, names: namesIn(first.cells), lastLine: first.line, score };
  const widest = Math.max(...rows.map(({ cells }) => cells.length));
  const isRagged = settings.padShortRows || settings.kind === 'excel';
  const length = isRagged ? widest : median(rows.map(({ cells }) => cells.length));
  return withoutHeader(length, score);
}

/** Finds the header among the first rows: by the columns that are expected, or else by its looks. */
export function headingOf(head: readonly Row[], expected: Expectation): Heading {
  const rows = head.slice(0, HEADING_ROWS).filter((row) => filledIn(row) > 0);
  const { settings, fields } = expected;
  const wanted = countStored(fields);
  if (wanted === 0) return guessed(rows, expected);
  if (!hasHeader(settings)) {
    const length = Math.max(settings.rowLength ?? 0, ...fields.map((one) => one.position ?? 0));
    return withoutHeader(length);
  }
  let best: Heading | undefined;
  for (const header of rows) {
    const names = namesIn(header.cells);
    const score = placesOf(fields, names).filter((at) => at >= 0).length;
    if (score > (best?.score ?? -1)) best = { header, names, lastLine: header.line, score };
    if (score === wanted) break;
  }
  if (!best?.header) return withoutHeader(0);
  return { ...best, stray: strayAbove(best.header, rows) };
}
