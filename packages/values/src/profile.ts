import { orderOf } from './cell-order.ts';
import type { DataType } from './data-type.ts';
import { familyOf } from './type-rules.ts';

const BINS = 12;
/** With no more values than this, each has a bar of its own. */
const FEW_VALUES = 8;

export interface Bar {
  /** The one value that it counts, or the least and the greatest. */
  readonly label: string;
  readonly count: number;
}

/** What the values of a column are like. */
export interface Profile {
  readonly nulls: number;
  readonly empties: number;
  readonly distinct: number;
  readonly least?: string;
  readonly greatest?: string;
  /** Ranges of equal width or else the commonest values. */
  readonly bars: readonly Bar[];
}

/** Only the place of a value on the axis is rounded. */
function placeOf(text: string, type: DataType): number {
  if (familyOf(type) === 'number') return Number(text);
  return Date.parse(`${text.slice(0, 10)}T${text.slice(11, 19) || '00:00:00'}Z`);
}

function ranges(sorted: readonly (readonly [string, number])[], type: DataType): Bar[] | undefined {
  const places = sorted.map(([text]) => placeOf(text, type));
  const [start = 0, end = 0] = [places[0], places.at(-1)];
  if (!places.every(Number.isFinite) || start === end) return undefined;
  const bins = Array.from({ length: BINS }, () => ({ first: '', last: '', count: 0 }));
  for (const [at, [text, count]] of sorted.entries()) {
    const share = ((places[at] ?? 0) - start) / (end - start);
    const bin = bins[Math.min(BINS - 1, Math.floor(share * BINS))];
    if (bin) Object.assign(bin, { first: bin.first || text, last: text, count: bin.count + count });
  }
  return bins.map(({ first, last, count }) => ({
    label: first === last ? first : `${first} to ${last}`,
    count,
  }));
}

export function profileOf(values: readonly (string | null)[], type: DataType | undefined): Profile {
  const counts = new Map<string, number>();
  for (const value of values) if (value !== null) counts.set(value, (counts.get(value) ?? 0) + 1);
  const order = orderOf(type);
  const sorted = [...counts].sort(([a], [b]) => order(a, b));
  const hasAxis = type && ['number', 'date'].includes(familyOf(type)) && counts.size > FEW_VALUES;
  const commonest = (): Bar[] =>
    sorted
      .toSorted(([, a], [, b]) => b - a)
      .slice(0, FEW_VALUES)
      .map(([label, count]) => ({ label, count }));
  return {
    nulls: values.filter((value) => value === null).length,
    empties: counts.get('') ?? 0,
    distinct: counts.size,
    least: sorted[0]?.[0],
    greatest: sorted.at(-1)?.[0],
    bars: (hasAxis && ranges(sorted, type)) || commonest(),
  };
}
