import type { Cell } from '@rowloom/values';

/** Rounding to six digits finds any shorter spelling too, except among the tiniest numbers. */
const SINGLE_DIGITS = [6, 7, 8, 9];
const LEAST_NORMAL = 2 ** -126;

export function binaryText(bytes: Buffer): string {
  return `\\x${bytes.toString('hex')}`;
}

export function doubleText(value: number): string {
  return Object.is(value, -0) ? '-0' : String(value);
}

/** A driver widens a single-precision number, and 1.1 then shows as 1.100000023841858. */
export function singleText(value: number): string {
  const tried = Math.abs(value) < LEAST_NORMAL ? [1, 2, 3, 4, 5, ...SINGLE_DIGITS] : SINGLE_DIGITS;
  const shortest = tried
    .map((digits) => Number(value.toPrecision(digits)))
    .find((near) => Math.fround(near) === value);
  return doubleText(shortest ?? value);
}

const NEEDS_QUOTES = /[",\r\n]/;

/** NULL is an empty field. */
export function csvField(cell: Cell): string {
  if (cell === null) return '';
  return cell === '' || NEEDS_QUOTES.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}

export function csvLine(row: readonly Cell[]): string {
  return row.map(csvField).join(',');
}
