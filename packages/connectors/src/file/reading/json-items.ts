import { FILE_LIMITS } from '@rowloom/mapping';
import { lineFeedsIn } from './text.ts';

const TEXT = String.raw`"[^"\\]*(?:\\[^][^"\\]*)*"`;
const UP_TO_BRACKET = new RegExp(String.raw`(?:[^"[\]{}]+|${TEXT})*`, 'y');
const UP_TO_COMMA = new RegExp(String.raw`(?:[^"[\]{},]+|${TEXT})*`, 'y');
const LAST_KEY = new RegExp(String.raw`(?:^|,)\s*(${TEXT})\s*:\s*[[{]$`);
const LONGEST_KEY = 1000;

export interface JsonList {
  /** The keys that lead to it, as they are written, with their quotes. */
  readonly path: readonly string[];
  /** Its first item, if it has any. */
  first?: string;
}

export interface JsonItem {
  readonly list: JsonList;
  readonly text: string;
  /** That on which its text starts. */
  readonly line: number;
}

/** Cuts the items out of the outermost lists of a document, piece by piece, so that no list is held whole. */
export class ItemCutter {
  readonly lists: JsonList[] = [];
  /** The document without those items. */
  frame = '';
  /** What is not yet known to be either. */
  rest = '';
  /** That on which `rest` starts. */
  line = 1;
  #scanned = 0;
  #depth = 0;
  /** Those of the objects that are open, up to any list. */
  readonly #keys: string[] = [];
  #open: { readonly list: JsonList; readonly depth: number } | undefined;

  get isInList(): boolean {
    return this.#open !== undefined;
  }

  push(piece: string): JsonItem[] {
    const text = this.rest + piece;
    const items: JsonItem[] = [];
    let [start, at] = [0, this.#scanned];
    const take = (end: number): string => {
      const taken = text.slice(start, end);
      this.line += lineFeedsIn(taken);
      start = end;
      return taken;
    };
    for (; ; at++) {
      const list = this.#open?.depth === this.#depth ? this.#open.list : undefined;
      const skip = list ? UP_TO_COMMA : UP_TO_BRACKET;
      skip.lastIndex = at;
      skip.test(text);
      at = skip.lastIndex;
      const mark = text[at];
      if (mark === undefined || mark === '"') break;
      if (mark === '[' || mark === '{') {
        if (++this.#depth > FILE_LIMITS.nesting || this.#open) continue;
        const opening = take(at + 1);
        this.frame += opening;
        this.#enter(opening);
        continue;
      }
      if (mark !== ',') this.#depth--;
      if (!list) continue;
      const item = { list, line: this.line, text: take(at) };
      if (mark === ',' || list.first !== undefined || item.text.trim() !== '') items.push(item);
      list.first ??= item.text;
      if (mark === ',') start++;
      else this.#open = undefined;
    }
    [this.rest, this.#scanned] = [text.slice(start), at - start];
    return items;
  }

  #enter(opening: string): void {
    this.#keys.length = Math.max(0, this.#depth - 2);
    const key = LAST_KEY.exec(opening.slice(-LONGEST_KEY))?.[1];
    if (key !== undefined) this.#keys.push(key);
    if (opening.endsWith('{')) return;
    const list = { path: this.#keys.filter(Boolean) };
    this.lists.push(list);
    this.#open = { list, depth: this.#depth };
  }
}
