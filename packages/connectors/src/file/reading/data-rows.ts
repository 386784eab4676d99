import type { FileFormat } from '@rowloom/mapping';
import type { Cell } from '@rowloom/values';
import type { Batches, FileTable, Row } from './table.ts';

export const TOTALS = '(?:[Gg]rand |GRAND )?(?:[Tt]otals?|TOTALS?):?';
const IS_TOTALS = new RegExp(`^${TOTALS}$`);

/** The readers of text have seen to `nullText` already, since they know of quotes and padding. */
function tidied(row: Row, { kind, trim = 'none', nullText }: FileFormat): Row {
  const nothing = kind === 'delimited' || kind === 'fixed' ? undefined : nullText;
  if (trim === 'none' && nothing === undefined) return row;
  const cellOf = (cell: Cell | undefined): Cell | undefined => {
    if (!cell || cell === nothing) return cell && null;
    if (trim === 'none') return cell;
    return trim === 'both' ? cell.trim() : cell.trimEnd();
  };
  return { ...row, cells: row.cells.map(cellOf) };
}

function unlessTotals(row: Row): Row {
  if (row.cells.length < 2 || !IS_TOTALS.test(row.cells.find(Boolean)?.trim() ?? '')) return row;
  const advice = 'Set the rows to skip at the end (--skip-last-rows) to 1, or to 0 to load it';
  return { ...row, problem: `looks like totals. ${advice}` };
}

/** The rows that are data: not empty, and not skipped at the end. A last row of totals is bad, unless a setting speaks of it. */
export async function* dataRows({ settings, batches }: FileTable): Batches {
  const { kind, skipLastRows, keepEmptyRows } = settings;
  const isEmpty = ({ cells }: Row): boolean =>
    kind === 'delimited' &&
    !(keepEmptyRows && cells.length > 1) &&
    cells.every((cell) => cell === null);
  let held: Row[] = [];
  for await (const batch of batches) {
    for (const row of batch) if (!isEmpty(row)) held.push(tidied(row, settings));
    const ready = Math.max(0, held.length - (skipLastRows ?? 1));
    yield held.slice(0, ready);
    held = held.slice(ready);
  }
  if (skipLastRows === undefined)
    yield kind === 'delimited' || kind === 'excel' ? held.map(unlessTotals) : held;
}
