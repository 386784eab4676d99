import { countOf, tabSeparated } from '@rowloom/values';
import { copyText } from '../shell/clipboard.ts';
import { HEADER, type Range } from './grid-cursor.ts';
import type { ColumnLayout } from './grid-layout.ts';
import type { GridRow } from './grid-view.ts';

export function copyCells(
  layout: readonly Pick<ColumnLayout, 'name' | 'index'>[],
  rows: readonly GridRow[],
  { top, bottom, left, right }: Range = {
    top: HEADER,
    bottom: rows.length,
    left: 0,
    right: layout.length,
  },
): void {
  const columns = layout.slice(left, right + 1);
  const lines = rows
    .slice(Math.max(0, top), bottom + 1)
    .map(({ values }) => columns.map(({ index }) => values[index] ?? null));
  const text = tabSeparated(top === HEADER ? [columns.map(({ name }) => name), ...lines] : lines);
  copyText(text, `Copied ${countOf(lines.length * columns.length, 'cell')}.`);
}
