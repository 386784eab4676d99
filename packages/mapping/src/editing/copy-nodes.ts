import { foldName, sameName } from '@rowloom/expression';
import type { Analysis } from '../analysis/resolved.ts';
import {
  emptyMapping,
  type Mapping,
  mappingSchema,
  type Note,
  type Position,
} from '../files/mapping.ts';
import { freeName } from '../files/names.ts';
import { parseEnd } from '../links.ts';
import type { MappingNode } from '../nodes/index.ts';
import { isUnconnected } from '../nodes/lookup.ts';
import { textsOf } from '../parameters/bind.ts';
import { parametersIn } from '../parameters/resolve.ts';
import { renameNodes } from './edit-nodes.ts';

function textsIn(node: MappingNode): string[] {
  const own = textsOf(node).map(({ text }) => text);
  // A mapplet's parameter values may mention those of the mapping.
  return node.kind === 'mapplet' ? [...own, JSON.stringify(node)] : own;
}

/** Some nodes as the text of a mapping of their own, with the lookups that they call and their parameters. */
export function copyNodes(
  mapping: Mapping,
  analysis: Analysis,
  names: readonly string[],
  notes: readonly Note[] = [],
): string {
  const taken = new Set(names);
  for (const name of taken) {
    const { calls = [], searches = [] } = analysis.nodes.get(name) ?? {};
    for (const used of [...calls, ...searches]) taken.add(used);
  }
  const nodes = mapping.nodes.filter(({ name }) => taken.has(name));
  const used = new Set(
    parametersIn(nodes.flatMap(textsIn), analysis.parameters).map(({ name }) => foldName(name)),
  );
  const part: Mapping = {
    ...emptyMapping(),
    parameters: mapping.parameters?.filter(({ name }) => used.has(foldName(`$$${name}`))),
    nodes,
    links: mapping.links.filter(({ from, to }) =>
      [from, to].every((end) => taken.has(parseEnd(end).node)),
    ),
    layout: Object.fromEntries(Object.entries(mapping.layout).filter(([name]) => taken.has(name))),
    notes: [...notes],
  };
  return JSON.stringify(part, undefined, 2);
}

/** What `copyNodes` wrote, or a whole mapping file. Absent if the text is neither. */
export function readCopied(text: string): Mapping | undefined {
  try {
    const part = mappingSchema.parse(JSON.parse(text));
    const names = new Set(part.nodes.map(({ name }) => name));
    const isWhole = part.links.every(({ from, to }) =>
      [from, to].every((end) => names.has(parseEnd(end).node)),
    );
    return isWhole && names.size === part.nodes.length ? part : undefined;
  } catch {
    return undefined;
  }
}

/** A lookup that came along only because it is called is not needed twice. */
function withoutKnownLookups(part: Mapping, mapping: Mapping): MappingNode[] {
  if (part.nodes.every(isUnconnected)) return part.nodes;
  const known = new Set(mapping.nodes.filter(isUnconnected).map(canonical));
  return part.nodes.filter((node) => !isUnconnected(node) || !known.has(canonical(node)));
}

/** The schema gives keys one order. */
function canonical(node: MappingNode): string {
  return JSON.stringify(mappingSchema.shape.nodes.safeParse([node]).data ?? node);
}

/** Adds copied nodes, which it uses up, with their top left corner at a place. Returns their new names. */
export function pasteNodes(mapping: Mapping, part: Mapping, at: Position): string[] {
  part.nodes = withoutKnownLookups(part, mapping);
  const present = mapping.nodes.map(({ name }) => name);
  const taken = [...present, ...part.nodes.map(({ name }) => name)];
  const renamed = new Map<string, string>();
  for (const { name } of part.nodes.filter((one) =>
    present.some((other) => sameName(other, one.name)),
  ))
    renamed.set(name, freeName(name, [...taken, ...renamed.values()]));
  renameNodes(part, renamed);
  const placeOf = (name: string, index: number): Position =>
    (Object.hasOwn(part.layout, name) && part.layout[name]) || { x: index * 210, y: 0 };
  const places = [
    ...part.nodes.map(({ name }, index) => placeOf(name, index)),
    ...(part.notes ?? []),
  ];
  const [left, top] = [
    Math.min(...places.map(({ x }) => x)),
    Math.min(...places.map(({ y }) => y)),
  ];
  const moved = ({ x, y }: Position): Position => ({
    x: Math.round(x - left + at.x),
    y: Math.round(y - top + at.y),
  });
  for (const [index, { name }] of part.nodes.entries())
    mapping.layout[name] = moved(placeOf(name, index));
  mapping.nodes.push(...part.nodes);
  mapping.links = [...mapping.links, ...part.links];
  for (const note of part.notes ?? [])
    mapping.notes = [...(mapping.notes ?? []), { ...note, ...moved(note) }];
  for (const parameter of part.parameters ?? [])
    if (!mapping.parameters?.some(({ name }) => sameName(name, parameter.name)))
      mapping.parameters = [...(mapping.parameters ?? []), parameter];
  return part.nodes.map(({ name }) => name);
}
