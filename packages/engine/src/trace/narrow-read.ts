import { keyFormOf, type Read } from '@rowloom/compiler';
import { isRunning, typedParts } from '@rowloom/expression';
import {
  type Analysis,
  columnName,
  defaultFlag,
  downstreamOf,
  findByName,
  generatedKeyPort,
  kindOf,
  MAIN_GROUP,
  type PortRef,
  type ResolvedNode,
  type SourceNode,
  typeOf,
} from '@rowloom/mapping';
import { present } from '@rowloom/values';
import { keysAmong } from '../narrowing.ts';
import { makersAt } from '../preview/target-columns.ts';
import type { Trial } from '../preview/trial.ts';
import type { Clue } from './wanted-row.ts';

/** Whether a node takes a value that counts the rows before: that of a sequence, or a generated key. */
export function takesCounted({ nodes }: Analysis, { inputs }: ResolvedNode): boolean {
  const isCounted = ({ node: name, port }: PortRef): boolean => {
    const node = nodes.get(name)?.node;
    if (node?.kind !== 'normalizer') return node?.kind === 'sequence';
    return node.fields.some((field) => generatedKeyPort(field.name) === port);
  };
  return inputs.some(({ ports }) => ports.some(({ from }) => from && isCounted(from)));
}

/** The ports that some inputs are made of, where a lookup's column stands for what it was found by. */
function decidersOf(analysis: Analysis, node: string, ports: readonly string[]): PortRef[] {
  const inputs = present(analysis.nodes.get(node)).inputs.flatMap((group) => group.ports);
  return inputs
    .flatMap(({ name, from }) => (from && ports.includes(name) ? from : []))
    .flatMap((from) => makersAt(analysis, from, from.port))
    .flatMap((maker) => {
      const made = analysis.nodes.get(maker.node)?.node;
      if (made?.kind !== 'lookup') return maker;
      const equal = made.conditions.filter(({ operator }) => operator === '=');
      return decidersOf(
        analysis,
        made.name,
        equal.map(({ input }) => input),
      );
    });
}

/** Whether two rows of a source may change one row of a target. */
function mayFold(analysis: Analysis, { node, flags }: ResolvedNode, source: SourceNode): boolean {
  if (node.kind !== 'target') return false;
  const all = flags ?? new Set([defaultFlag(node)]);
  if (!all.has('update') && !all.has('delete')) return false;
  const keyOf = ({ columns }: Pick<SourceNode, 'columns'>): string[] =>
    columns.flatMap(({ name, key }) => (key ? name : []));
  const deciders = decidersOf(analysis, node.name, keyOf(node));
  const isKept = (port: string): boolean =>
    deciders.some(
      (one) => one.node === source.name && one.group === MAIN_GROUP && one.port === port,
    );
  return keyOf(source).length === 0 || !keyOf(source).every(isKept);
}

function heedsOtherRows(analysis: Analysis, resolved: ResolvedNode, source: SourceNode): boolean {
  const { node, variables = [], expressions } = resolved;
  return (
    kindOf(node).seesAllRows === true ||
    variables.length > 0 ||
    [...expressions.values()].some((typed) => [...typedParts(typed)].some(isRunning)) ||
    (node.kind === 'lookup' && node.dynamic !== undefined) ||
    (node.kind !== 'target' && takesCounted(analysis, resolved)) ||
    mayFold(analysis, resolved, source)
  );
}

/** Asks a source for just the rows with these values, if no other row of it can change what becomes of them. */
export function narrowingTo(
  { analysis, catalogue }: Trial,
  clues: readonly Clue[],
  nodes: ReadonlySet<string>,
): ((read: Read) => Promise<Read>) | undefined {
  const tests = clues.flatMap(({ value, makers: [maker, ...others] }) => {
    const source = maker && others.length === 0 ? analysis.nodes.get(maker.node)?.node : undefined;
    if (source?.kind !== 'source' || source.joins?.length) return [];
    const port = present(source.columns.find(({ name }) => name === maker?.port));
    const column = findByName(catalogue.get(source.name)?.columns ?? [], columnName(port));
    const form = column && keyFormOf(column, typeOf(port.type));
    const test = form && keysAmong(column.name, form, [value]);
    const later = [...downstreamOf(analysis, { node: source.name })].filter((name) =>
      nodes.has(name),
    );
    const isExact =
      (port.key || !source.uniqueKey) &&
      !later.some((name) => heedsOtherRows(analysis, present(analysis.nodes.get(name)), source));
    return test && isExact ? { node: source.name, test } : [];
  });
  if (tests.length === 0) return undefined;
  return (read) => {
    const own = tests.flatMap(({ node, test }) =>
      node === read.node && read.role === 'source' ? test : [],
    );
    return Promise.resolve({ ...read, where: [...read.where, ...own] });
  };
}
