import { FILE_LIMITS, type FileField } from '@rowloom/mapping';
import type { Cell } from '@rowloom/values';
import { LosslessNumber, stringify } from 'lossless-json';
import { looseName } from './heading.ts';
import { checkWidth, type InputFile, type Row } from './table.ts';

type Entry = readonly [name: string, value: unknown];

function isObject(value: unknown): value is object {
  const isPlain = !Array.isArray(value) && !(value instanceof LosslessNumber);
  return typeof value === 'object' && value !== null && isPlain;
}

function isDeeperThan(value: unknown, levels: number): boolean {
  if (!isObject(value) && !Array.isArray(value)) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(inner, levels - 1));
}

function cellOf(value: unknown): Cell {
  return value === null || typeof value === 'string' ? value : (stringify(value) ?? null);
}

/** Gives each key a place among the cells. The keys of an inner object are named `outer.inner`. */
export class JsonColumns {
  readonly names: string[] = [];
  readonly #file: InputFile;
  readonly #wanted: ReadonlySet<string>;
  readonly #places = new Map<string, number>();

  constructor(file: InputFile, fields: readonly FileField[]) {
    this.#file = file;
    this.#wanted = new Set(fields.map(({ name }) => name));
  }

  rowOf(line: number, item: unknown): Row {
    if (!isObject(item)) return { line, cells: [], problem: 'is not an object' };
    if (isDeeperThan(item, FILE_LIMITS.nesting))
      return { line, cells: [], problem: `is nested more than ${FILE_LIMITS.nesting} deep` };
    const entries = this.#entriesOf(item, '');
    const [cells, numeric]: [Cell[], boolean[]] = [[], []];
    for (const [name, value] of entries) {
      const at = this.#places.get(name) ?? this.#newPlace(name, entries);
      if (at in cells) return { line, cells, problem: `has two values for ${this.names[at]}` };
      cells[at] = cellOf(value);
      numeric[at] = value instanceof LosslessNumber;
    }
    return { line, cells, numeric };
  }

  #entriesOf(item: object, prefix: string): Entry[] {
    const entries: Entry[] = [];
    for (const [key, value] of Object.entries(item)) {
      const name = prefix + key;
      if (!isObject(value) || this.#wanted.has(name)) entries.push([name, value]);
      if (isObject(value))
        for (const inner of this.#entriesOf(value, `${name}.`)) entries.push(inner);
    }
    return entries;
  }

  /** A key that earlier rows spelled another way is the same column. */
  #newPlace(name: string, entries: readonly Entry[]): number {
    checkWidth(this.#file, Math.max(entries.length, this.#places.size + 1));
    const loose = looseName(name);
    const isFree = (at: number): boolean => entries.every(([key]) => this.#places.get(key) !== at);
    const known = this.names.findIndex((one, at) => looseName(one) === loose && isFree(at));
    const place = known >= 0 ? known : this.names.push(name) - 1;
    this.#places.set(name, place);
    return place;
  }
}
