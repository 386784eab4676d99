import type { Grid, PlannedRow } from '@rowloom/mapping';
import { orderOf, parseType } from '@rowloom/values';
import { useDeferredValue, useMemo, useState } from 'react';

export type GridRow = Pick<PlannedRow, 'values' | 'old' | 'unknown'>;

/** How the user has arranged a grid. Columns go by their names, and so outlast a refresh. */
export interface Arrangement {
  readonly search: string;
  readonly sort?: { readonly column: string; readonly descending: boolean };
  readonly pinned: readonly string[];
  readonly hidden: readonly string[];
  readonly showsProfiles: boolean;
  /** A column to scroll to. */
  readonly sought?: { readonly column: string };
}

export interface GridView extends Arrangement {
  set(changed: Partial<Arrangement>): void;
  toggle(list: 'pinned' | 'hidden', column: string): void;
}

const PLAIN: Arrangement = { search: '', pinned: [], hidden: [], showsProfiles: false };
const remembered = new Map<string, Arrangement>();

/** @param subject names the grid, which is found as it was left, apart from its search */
export function useGridView(subject?: string): GridView {
  const [own, setOwn] = useState(() => (subject && remembered.get(subject)) || PLAIN);
  const set: GridView['set'] = (changed) => {
    const next = { ...own, ...changed };
    if (subject) remembered.set(subject, { ...next, search: '', sought: undefined });
    setOwn(next);
  };
  const toggle: GridView['toggle'] = (list, column) =>
    set({
      [list]: own[list].includes(column)
        ? own[list].filter((one) => one !== column)
        : [...own[list], column],
    });
  return { ...own, set, toggle };
}

function hasText({ values, old = {} }: GridRow, wanted: string): boolean {
  const has = (value: string | null): boolean => value?.toLowerCase().includes(wanted) === true;
  return values.some(has) || Object.values(old).some(has);
}

/** The rows that the search finds, in the chosen order. NULL comes last either way. */
export function useArranged<Row extends GridRow>(
  columns: Grid['columns'],
  rows: readonly Row[],
  { search, sort }: Arrangement,
): readonly Row[] {
  const wanted = useDeferredValue(search.toLowerCase());
  return useMemo(() => {
    const found = wanted ? rows.filter((row) => hasText(row, wanted)) : rows;
    const at = columns.findIndex(({ name }) => name === sort?.column);
    if (at < 0) return found;
    const order = orderOf(parseType(columns[at]?.type ?? ''));
    return found.toSorted((first, second) => {
      const [a = null, b = null] = [first.values[at], second.values[at]];
      if (a === null || b === null) return Number(a === null) - Number(b === null);
      return sort?.descending ? order(b, a) : order(a, b);
    });
  }, [columns, rows, wanted, sort]);
}
