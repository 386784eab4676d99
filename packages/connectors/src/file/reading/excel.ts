import type { Cell } from '@rowloom/values';
import { countStored, HEADING_ROWS, type Heading, headingOf, refuseStray } from './heading.ts';
import { lookOf, sheetNumber } from './sheet-numbers.ts';
import {
  type Batches,
  badFile,
  checkWidth,
  type Expectation,
  type FileTable,
  type InputFile,
  mapBatches,
  peek,
  type Row,
} from './table.ts';
import { type Listener, unescaped, Workbook } from './workbook.ts';

interface OpenRow {
  readonly line: number;
  readonly cells: Cell[];
  readonly numeric: boolean[];
  failed?: boolean[];
  problem?: string;
}

interface OpenCell {
  readonly at: number;
  readonly kind: string;
  readonly style: number;
  text?: string;
  hasFormula?: boolean;
  isPhonetic?: boolean;
}

/** 0 for A7, and 26 for AA7. */
function columnOf(reference: string): number {
  const letters = [...reference.replace(/\d+$/, '')];
  return letters.reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}

function sheetListener(file: InputFile, workbook: Workbook, onRow: (row: Row) => void): Listener {
  const looks = workbook.formats.map(lookOf);
  let row: OpenRow = { line: 0, cells: [], numeric: [] };
  let cell: OpenCell = { at: -1, kind: '', style: 0 };
  const contentOf = ({ kind, style }: OpenCell, text: string): [Cell, boolean] => {
    if (kind === 's') return [workbook.texts[Number(text)] ?? null, false];
    if (kind === 'b') return [String(text === '1'), false];
    if (kind !== 'n') return [unescaped(text), false];
    return sheetNumber(text, looks[style] ?? 'number', workbook.startsIn1904);
  };
  const finishCell = (): void => {
    const text = cell.kind === 'n' && cell.text === '' ? undefined : cell.text;
    if (text !== undefined) {
      checkWidth(file, cell.at + 1);
      [row.cells[cell.at], row.numeric[cell.at]] = contentOf(cell, text);
      if (cell.kind === 'e') row.failed = Object.assign(row.failed ?? [], { [cell.at]: true });
    } else if (cell.hasFormula)
      row.problem ??= `has a formula without a result in column ${cell.at + 1}. Open the workbook in Excel, and save it`;
  };
  return {
    open(name, { r, t = 'n', s = '0' }) {
      if (name === 'c') cell = { at: r ? columnOf(r) : cell.at + 1, kind: t, style: Number(s) };
      else if (name === 'f') cell.hasFormula = true;
      else if (name === 'rPh') cell.isPhonetic = true;
      else if (name === 'row') {
        row = { line: r ? Number(r) : row.line + 1, cells: [], numeric: [] };
        cell = { ...cell, at: -1 };
      }
    },
    close(name, text) {
      if (name === 'v' || (name === 't' && !cell.isPhonetic)) cell.text = (cell.text ?? '') + text;
      else if (name === 'c') finishCell();
      else if (name === 'row' && (row.problem || row.cells.some(Boolean))) onRow(row);
    },
  };
}

async function* rowsOf(file: InputFile, workbook: Workbook, part: string, skip = 0): Batches {
  const rows: Row[] = [];
  const listener = sheetListener(file, workbook, (row) => row.line > skip && rows.push(row));
  for await (const _ of workbook.listen(part, listener)) yield rows.splice(0);
}

/** Without a sheet in the settings, it reads the first that has the expected columns, or that has a table. */
export async function openExcel(file: InputFile, expected: Expectation): Promise<FileTable> {
  const { settings, fields } = expected;
  const workbook = await Workbook.open(file);
  const sheets = workbook.sheets.map(({ name }) => name);
  const candidates = workbook.sheets.filter(({ name, isHidden }) =>
    settings.sheet === undefined ? !isHidden : name.toLowerCase() === settings.sheet.toLowerCase(),
  );
  const enough = countStored(fields) || 2;
  let best: (Heading & { table: FileTable }) | undefined;
  for (const { name, part } of candidates) {
    const [head, all] = await peek(rowsOf(file, workbook, part, settings.skipRows), HEADING_ROWS);
    const heading = headingOf(head.flat(), expected);
    const { header, names, lastLine, score } = heading;
    if (best && score <= best.score) continue;
    const sheet = sheets.length > 1 ? name : settings.sheet;
    const table: FileTable = {
      settings: { ...settings, sheet, header: header ? undefined : names.length === 0 },
      unit: 'Row',
      names,
      sheets,
      header,
      batches: mapBatches(all, (rows) => rows.filter(({ line }) => line > lastLine)),
    };
    best = { ...heading, table };
    if (score >= enough) break;
  }
  if (!best)
    throw badFile(
      `${file.name} has no sheet ${settings.sheet ?? 'that is shown'}. It has ${sheets.join(', ')}.`,
    );
  refuseStray(file, best);
  return best.table;
}
