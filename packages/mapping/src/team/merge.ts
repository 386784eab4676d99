type Fields = Readonly<Record<string, unknown>>;

/** A file as it was, and what two people have made of it. */
export interface Versions<Content> {
  readonly base: Content;
  readonly mine: Content;
  readonly theirs: Content;
}

export interface Merged<Content> {
  readonly content: Content;
  /** The places that both changed, such as `exp_total › outputs › TOTAL › expression`. */
  readonly clashes: readonly string[];
}

export type Side = 'mine' | 'theirs';

export function otherSide(side: Side): Side {
  return side === 'mine' ? 'theirs' : 'mine';
}

/** Where two people have put one card is nothing to ask them about. */
const LAYOUT = 'layout';

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function ownOf(fields: Fields, key: string): unknown {
  return Object.hasOwn(fields, key) ? fields[key] : undefined;
}

function keysOf(...all: readonly Fields[]): string[] {
  return [...new Set(all.flatMap((fields) => Object.keys(fields)))];
}

/** As JSON would have it, where a field that is undefined is absent. */
export function isSameContent(one: unknown, other: unknown): boolean {
  if (one === other) return true;
  if (Array.isArray(one) && Array.isArray(other))
    return one.length === other.length && one.every((item, at) => isSameContent(item, other[at]));
  if (!isFields(one) || !isFields(other)) return false;
  return keysOf(one, other).every((key) => isSameContent(ownOf(one, key), ownOf(other, key)));
}

/** What an item of a list is known by. A port takes one link, and a task many. */
function identityOf(item: unknown): string | undefined {
  if (!isFields(item)) return undefined;
  const { name, from, to, x, y } = item;
  if (typeof name === 'string') return name;
  if (typeof to === 'string') return to.includes('.') ? to : `${from} → ${to}`;
  return x === undefined ? undefined : `at ${x}, ${y}`;
}

/** Undefined for a list whose items are known only by their places. */
function byIdentity(list: unknown): Map<string, unknown> | undefined {
  if (!Array.isArray(list)) return undefined;
  const items = new Map<string, unknown>();
  for (const item of list) {
    const identity = identityOf(item);
    if (identity === undefined || items.has(identity)) return undefined;
    items.set(identity, item);
  }
  return items;
}

/** The order of `leading`, with each name that only `other` has after the one that it follows there. */
function interleave(leading: readonly string[], other: readonly string[]): string[] {
  const followers = new Map<string | undefined, string[]>(
    [undefined, ...leading].map((name) => [name, []]),
  );
  let last = followers.get(undefined);
  for (const name of other) {
    if (followers.has(name)) last = followers.get(name);
    else last?.push(name);
  }
  return [...followers].flatMap(([name, after]) => (name === undefined ? after : [name, ...after]));
}

class Merger {
  readonly clashes: string[] = [];
  readonly #winner: Side;

  constructor(winner: Side) {
    this.#winner = winner;
  }

  /** What only the other has changed keeps its identity, so that little is drawn again. */
  value(versions: Versions<unknown>, path: readonly string[]): unknown {
    const { base, mine, theirs } = versions;
    if (isSameContent(base, theirs) || isSameContent(mine, theirs)) return mine;
    if (isFields(mine) && isFields(theirs) && this.#areAlike(base, mine, theirs, path))
      return this.#fields({ base: isFields(base) ? base : {}, mine, theirs }, path);
    const [before, own, other] = [base ?? [], mine, theirs].map(byIdentity);
    if (before && own && other)
      return this.#items({ base: before, mine: own, theirs: other }, path);
    if (isSameContent(base, mine)) return theirs;
    this.#noteClash(path);
    return versions[this.#winner];
  }

  /** Two items that were added under one name, or are of different kinds, are not one item. */
  #areAlike(base: unknown, mine: Fields, theirs: Fields, path: readonly string[]): boolean {
    const isItem = identityOf(mine) !== undefined;
    return mine.kind === theirs.kind && (isFields(base) || !isItem || path.length === 0);
  }

  #fields({ base, mine, theirs }: Versions<Fields>, path: readonly string[]): Fields {
    const entries = keysOf(mine, theirs).map((key) => {
      const own = { base: ownOf(base, key), mine: ownOf(mine, key), theirs: ownOf(theirs, key) };
      return [key, this.value(own, [...path, key])] as const;
    });
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  }

  #items(lists: Versions<Map<string, unknown>>, path: readonly string[]): unknown[] {
    const { base, mine, theirs } = lists;
    const items = this.#order(lists, path).map((name) =>
      this.value({ base: base.get(name), mine: mine.get(name), theirs: theirs.get(name) }, [
        ...path,
        name,
      ]),
    );
    return items.filter((item) => item !== undefined);
  }

  /** The order of ports and variables has a meaning, so it merges like a setting. */
  #order(lists: Versions<Map<string, unknown>>, path: readonly string[]): string[] {
    const { base, mine, theirs } = lists;
    const common = (list: Map<string, unknown>): string[] =>
      [...list.keys()].filter((name) => base.has(name) && mine.has(name) && theirs.has(name));
    const orders = { base: common(base), mine: common(mine), theirs: common(theirs) };
    const isMine = this.value(orders, [...path, 'their order']) === orders.mine;
    const [leading, other] = isMine ? [mine, theirs] : [theirs, mine];
    const isUnchanged = isSameContent([...leading.keys()], [...base.keys()]);
    return isUnchanged
      ? interleave([...other.keys()], [...leading.keys()])
      : interleave([...leading.keys()], [...other.keys()]);
  }

  #noteClash([first = 'the whole file', ...rest]: readonly string[]): void {
    if (first === LAYOUT) return;
    const isPlain = rest.length > 0 && ['nodes', 'tasks'].includes(first);
    this.clashes.push((isPlain ? rest : [first, ...rest]).join(' › '));
  }
}

/**
 * Takes the changes of both. Nodes, ports, tasks and links are matched by their names.
 * @param winner whose change counts where both have changed one setting
 */
export function mergeVersions<Content>(versions: Versions<Content>, winner: Side): Merged<Content>;
export function mergeVersions(versions: Versions<unknown>, winner: Side): Merged<unknown> {
  const merger = new Merger(winner);
  return { content: merger.value(versions, []), clashes: merger.clashes };
}
