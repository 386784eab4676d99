import { didYouMean } from '@rowloom/expression';
import { type ColumnShape, findByName, type TableShape } from '@rowloom/mapping';
import { RowloomError } from '@rowloom/values';

export type Both<T> = readonly [new: T, old: T];

export interface Pairing {
  readonly pairs: readonly Both<ColumnShape>[];
  /** The places of the key among the pairs. */
  readonly key: readonly number[];
  /** The names of the columns that only one side has. */
  readonly lone: Both<string[]>;
}

export interface Choices {
  /** The primary key of either side, when absent. Without any, whole rows are compared. */
  readonly key?: readonly string[];
  readonly ignore?: readonly string[];
}

/** PowerCenter starts a header with #. */
function folded(name: string): string {
  return name.toLowerCase().replace(/^#|[\s_.-]/g, '');
}

export function isPlaced({ file }: TableShape): boolean {
  return (
    file !== undefined &&
    file.headerLine === undefined &&
    /^(?:delimited|fixed|excel)$/.test(file.settings.kind)
  );
}

function partnerOf(
  column: ColumnShape,
  at: number,
  [own, other]: Both<TableShape>,
): ColumnShape | undefined {
  return isPlaced(own) || isPlaced(other) ? other.columns[at] : namesakeOf(column, other);
}

export function namesakeOf(column: ColumnShape, other: TableShape): ColumnShape | undefined {
  const alike = other.columns.filter(({ name }) => folded(name) === folded(column.name));
  return findByName(other.columns, column.name) ?? (alike.length === 1 ? alike[0] : undefined);
}

/** Pairs columns by their names, or by their places if a file has no header. */
export function pairingOf(shapes: Both<TableShape>, { key, ignore = [] }: Choices): Pairing {
  const all = shapes.flatMap(({ columns }) => columns);
  const named = (name: string): ColumnShape[] => {
    const exact = all.filter((one) => one.name === name);
    const found = exact.length > 0 ? exact : all.filter((one) => folded(one.name) === folded(name));
    if (found.length > 0) return found;
    const hint = didYouMean(
      name,
      all.map((one) => one.name),
    );
    throw new RowloomError('unknown-column', `Neither side has a column ${name}.${hint}`);
  };
  const taken = new Set<ColumnShape>();
  const paired = shapes[0].columns.flatMap((column, at): Both<ColumnShape>[] => {
    const partner = partnerOf(column, at, shapes);
    if (!partner || taken.has(partner)) return [];
    taken.add(column).add(partner);
    return [[column, partner]];
  });
  const ignored = new Set(ignore.flatMap(named));
  const pairs = paired.filter((pair) => !pair.some((column) => ignored.has(column)));
  if (pairs.length === 0) throw new RowloomError('no-columns', 'The two have no column in common.');
  const placeOf = (name: string): number => {
    const columns = named(name);
    return pairs.findIndex((pair) => pair.some((column) => columns.includes(column)));
  };
  const lacking = key?.find((name) => placeOf(name) < 0);
  if (lacking !== undefined)
    throw new RowloomError(
      'unknown-column',
      `The key ${lacking} must be in both, and not be ignored.`,
    );
  const usable = shapes
    .map(({ primaryKey }) => primaryKey.map(placeOf))
    .find((places) => places.length > 0 && !places.includes(-1));
  const loneIn = ({ columns }: TableShape): string[] =>
    columns.flatMap((column) => (taken.has(column) || ignored.has(column) ? [] : column.name));
  return {
    pairs,
    key: key?.map(placeOf) ?? usable ?? [],
    lone: [loneIn(shapes[0]), loneIn(shapes[1])],
  };
}
