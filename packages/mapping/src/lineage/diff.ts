import type { Graph, Link } from '../files/mapping.ts';
import { type Edge, edgesOf } from '../links.ts';
import type { KindName } from '../nodes/index.ts';

export type DiffState = 'added' | 'removed' | 'changed' | 'same';

export interface SettingChange {
  /** Such as `outputs.total.expression`. */
  readonly setting: string;
  readonly before?: string;
  readonly after?: string;
}

export interface GraphDiff {
  readonly settings: readonly SettingChange[];
  readonly nodes: readonly {
    name: string;
    kind: KindName;
    state: DiffState;
    changes: SettingChange[];
  }[];
  readonly wires: readonly (Omit<Edge, 'links'> & {
    state: DiffState;
    added: Link[];
    removed: Link[];
  })[];
}

function entriesOf(value: unknown): Map<string, unknown> | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  if (!Array.isArray(value)) return new Map(Object.entries(value));
  const named = new Map<string, unknown>(value.map((item) => [item?.name, item]));
  return named.size === value.length && value.every((item) => item?.name) ? named : undefined;
}

function textOf(value: unknown): string | undefined {
  if (value === undefined) return undefined;
  if (Array.isArray(value)) return value.map(textOf).join('; ');
  const entries = [...(entriesOf(value) ?? [])].filter(([, item]) => item !== undefined);
  if (entries.length === 0) return String(value);
  return entries
    .sort(([a], [b]) => a.localeCompare(b, 'en'))
    .map(([key, item]) => `${key}: ${textOf(item)}`)
    .join(', ');
}

function changesOf(before: unknown, after: unknown, path: readonly string[]): SettingChange[] {
  const setting = path.join('.');
  const isList = Array.isArray(before ?? after);
  const [old, now] = [before, after].map((value) => entriesOf(value ?? (isList ? [] : undefined)));
  if (!old || !now) {
    const change = { setting, before: textOf(before), after: textOf(after) };
    const isSame = change.before === change.after && (before === null) === (after === null);
    return isSame ? [] : [change];
  }
  const order = [
    [...old.keys()].filter((key) => now.has(key)),
    [...now.keys()].filter((key) => old.has(key)),
  ];
  return [
    ...[...new Set([...old.keys(), ...now.keys()])].flatMap((key) =>
      changesOf(old.get(key), now.get(key), [...path, key]),
    ),
    ...(isList ? changesOf(order[0]?.join(', '), order[1]?.join(', '), [...path, '(order)']) : []),
  ];
}

function stateOf(before: unknown, after: unknown, changes: number): DiffState {
  if (!before) return 'added';
  if (!after) return 'removed';
  return changes > 0 ? 'changed' : 'same';
}

function paired<Item>(
  before: readonly Item[],
  after: readonly Item[],
  keyOf: (item: Item) => string,
): { item: Item; old?: Item; now?: Item }[] {
  const [old, now] = [before, after].map((items) => new Map(items.map((one) => [keyOf(one), one])));
  return [...new Map([...(old ?? []), ...(now ?? [])])].map(([key, item]) => ({
    item,
    old: old?.get(key),
    now: now?.get(key),
  }));
}

type Described = Graph & { readonly description?: string };

/** What differs in meaning. Places on the canvas, notes and the order of nodes and links do not count. */
export function diffGraphs(before: Described, after: Described): GraphDiff {
  const nodes = paired(before.nodes, after.nodes, ({ name }) => name).map(({ item, old, now }) => {
    const bare = { name: item.name, kind: item.kind };
    const all = changesOf(old ?? bare, now ?? bare, []);
    // The wires of a node that comes or goes say which plain inputs it has.
    const isPlainInput = ({ setting, before, after }: SettingChange): boolean =>
      setting === `inputs.${(before ?? after)?.replace('name: ', '')}`;
    const changes = old && now ? all : all.filter((one) => !isPlainInput(one));
    return { ...bare, state: stateOf(old, now, changes.length), changes };
  });
  const wires = paired(edgesOf(before.links), edgesOf(after.links), ({ id }) => id).map(
    ({ item: { id, from, to }, old, now }) => {
      const links = paired(old?.links ?? [], now?.links ?? [], (link) => `${link.from}>${link.to}`);
      const added = links.flatMap((one) => (one.old ? [] : one.item));
      const removed = links.flatMap((one) => (one.now ? [] : one.item));
      return {
        id,
        from,
        to,
        added,
        removed,
        state: stateOf(old, now, added.length + removed.length),
      };
    },
  );
  const own = ({ description, savedAs, parameters }: Described): object => ({
    description,
    savedAs,
    parameters,
  });
  return { settings: changesOf(own(before), own(after), []), nodes, wires };
}

export function hasChanges({ settings, nodes, wires }: GraphDiff): boolean {
  return settings.length > 0 || [...nodes, ...wires].some(({ state }) => state !== 'same');
}
