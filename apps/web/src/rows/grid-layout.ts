import type { Grid } from '@rowloom/mapping';
import { familyOf, parseType } from '@rowloom/values';
import type { Arrangement, GridRow } from './grid-view.ts';

const CHARACTER_WIDTH = 7.4;
const PADDING = 24;
/** For the sign of a sort, or the button of the menu. */
const HEADER_ROOM = 2;
const LEAST_FOR_PROFILE = 13;
const MEASURED_ROWS = 100;

export interface ColumnLayout {
  /** Its position among the values of a row. */
  readonly index: number;
  readonly name: string;
  readonly type: string;
  readonly isNumber: boolean;
  readonly width: number;
  /** Set if it is pinned: where it stays. */
  readonly left?: number;
}

function lengthOf({ values, old = {} }: GridRow, index: number): number {
  const own = values[index]?.length ?? 4;
  return index in old ? (old[index]?.length ?? 4) + 3 + own : own;
}

/** The columns that are shown, the pinned ones first. */
export function layoutOf(
  columns: Grid['columns'],
  rows: readonly GridRow[],
  { pinned, hidden, showsProfiles }: Pick<Arrangement, 'pinned' | 'hidden' | 'showsProfiles'>,
  { longest, start }: { readonly longest: number; readonly start: number },
): ColumnLayout[] {
  const changed = rows.filter(({ old }) => old).slice(0, MEASURED_ROWS);
  const measured = [...rows.slice(0, MEASURED_ROWS), ...changed];
  const most = changed.length > 0 ? longest * 1.4 : longest;
  const isHidden = new Set(hidden);
  const shown = columns.flatMap(({ name, type }, index): ColumnLayout[] => {
    if (isHidden.has(name)) return [];
    const head = Math.max(
      name.length * 1.05 + HEADER_ROOM,
      type.length * 0.8,
      showsProfiles ? LEAST_FOR_PROFILE : 0,
    );
    const characters = Math.min(
      Math.max(head, ...measured.map((row) => lengthOf(row, index))),
      most,
    );
    const parsed = parseType(type);
    const isNumber = parsed !== undefined && familyOf(parsed) === 'number';
    return [
      { index, name, type, isNumber, width: Math.ceil(characters * CHARACTER_WIDTH) + PADDING },
    ];
  });
  const fixed = pinned.flatMap((name) => shown.find((one) => one.name === name) ?? []);
  const before = (at: number): number =>
    fixed.slice(0, at).reduce((sum, { width }) => sum + width, start);
  return [
    ...fixed.map((one, at) => ({ ...one, left: before(at) })),
    ...shown.filter((one) => !fixed.includes(one)),
  ];
}
