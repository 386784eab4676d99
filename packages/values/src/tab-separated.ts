const NUMBER = /^[+-]?\d+(?:\.\d+)?(?:e[+-]?\d+)?$/i;

function fieldOf(cell: string | null): string {
  if (cell === null) return '';
  const text = /^[=+\-@\t\r]/.test(cell) && !NUMBER.test(cell) ? `'${cell}` : cell;
  return /["\t\n\r]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Cells as a spreadsheet takes them from the clipboard. Text that it would take for a formula gets an apostrophe. */
export function tabSeparated(rows: readonly (readonly (string | null)[])[]): string {
  return rows.map((cells) => cells.map(fieldOf).join('\t')).join('\n');
}
