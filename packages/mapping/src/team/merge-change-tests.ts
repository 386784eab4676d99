import { scan } from '@rowloom/expression';
import type { Graph } from '../files/mapping.ts';
import type { Association, DynamicSettings } from '../nodes/dynamic-lookup.ts';
import type { ExpressionNode } from '../nodes/expression.ts';
import { NEVER } from '../ports/change-test.ts';
import { differenceListIn, withRefusals } from '../ports/difference-list.ts';
import { isSameContent, type Versions } from './merge.ts';

/** It would be lost when the test is written anew. */
function hasComment(text: string): boolean {
  return scan(text).some(({ kind }) => kind === 'comment');
}

function without(all: readonly string[], others: readonly string[]): string[] {
  const left = new Set(others);
  return all.filter((one) => !left.has(one));
}

/** With what either has added, and without what either has removed. Undefined if they may have replaced one term. */
function joinTerms({ base, mine, theirs }: Versions<readonly string[]>): string[] | undefined {
  const [own, other] = [without(mine, base), without(theirs, base)];
  const isGoneForBoth = without(base, [...mine, ...theirs]).length > 0;
  if (isGoneForBoth && !isSameContent(own, other)) return undefined;
  return [...without(theirs, without(base, mine)), ...without(own, other)];
}

function joinTests(texts: Versions<string>): string | undefined {
  const all = [texts.base, texts.mine, texts.theirs];
  const lists = all.map(differenceListIn);
  if (all.some((text, at) => hasComment(text) || (!lists[at] && text !== NEVER))) return undefined;
  const [base, mine, theirs] = lists;
  const [comparisons, refusals] = (['comparisons', 'refusals'] as const).map((part) =>
    joinTerms({ base: base?.[part] ?? [], mine: mine?.[part] ?? [], theirs: theirs?.[part] ?? [] }),
  );
  if (!comparisons || !refusals) return undefined;
  const [kept, ...others] = [theirs, mine, base].filter((list) => list !== undefined);
  if (!kept || others.some(({ matches }) => !isSameContent(matches, kept.matches)))
    return undefined;
  return withRefusals(comparisons.length > 0 ? kept.replaced(comparisons) : NEVER, refusals);
}

function joinAssociations(lists: Versions<Association[]>): Association[] | undefined {
  const known = new Map<string, Association>();
  const termsOf = (list: readonly Association[]): string[] =>
    list.map((one) => {
      const term = [one.column, one.input, one.ignoreNull, one.ignoreInComparison].join(' ');
      known.set(term, one);
      return term;
    });
  const { base, mine, theirs } = lists;
  const terms = joinTerms({ base: termsOf(base), mine: termsOf(mine), theirs: termsOf(theirs) });
  const joined = terms?.flatMap((term) => known.get(term) ?? []);
  const hasEachOnce = new Set(joined?.map(({ column }) => column)).size === joined?.length;
  return hasEachOnce ? joined : undefined;
}

function outputsOf({ nodes }: Graph): Map<string, ExpressionNode['outputs'][number]> {
  return new Map(
    nodes.flatMap((node) =>
      node.kind === 'expression'
        ? node.outputs.map((output) => [`${node.name}.${output.name}`, output] as const)
        : [],
    ),
  );
}

function cachesOf({ nodes }: Graph): Map<string, DynamicSettings> {
  return new Map(
    nodes.flatMap((node) =>
      node.kind === 'lookup' && node.dynamic ? [[node.name, node.dynamic] as const] : [],
    ),
  );
}

/** Gives both versions the joined value of a field, in each of its holders that both have changed. */
function joinField<Content extends Graph, Holder, Field extends keyof Holder>(
  versions: Versions<Content>,
  holdersOf: (graph: Graph) => Map<string, Holder>,
  field: Field,
  join: (values: Versions<Holder[Field]>) => Holder[Field] | undefined,
): Versions<Content> {
  const [own, other] = [holdersOf(versions.mine), holdersOf(versions.theirs)];
  const joined = new Map<string, Holder[Field]>();
  for (const [place, holder] of holdersOf(versions.base)) {
    const base = holder[field];
    const [mine = base, theirs = base] = [own, other].map((all) => all.get(place)?.[field]);
    if (isSameContent(base, mine) || isSameContent(base, theirs) || isSameContent(mine, theirs))
      continue;
    const value = join({ base, mine, theirs });
    if (value !== undefined) joined.set(place, value);
  }
  if (joined.size === 0) return versions;
  const changed = (graph: Content): Content => {
    const copy = structuredClone(graph);
    for (const [place, holder] of holdersOf(copy))
      holder[field] = joined.get(place) ?? holder[field];
    return copy;
  };
  return { base: versions.base, mine: changed(versions.mine), theirs: changed(versions.theirs) };
}

/** Merges tests for changes, and what dynamic lookups compare, column by column. */
export function joinChangeTests<Content extends Graph>(
  versions: Versions<Content>,
): Versions<Content> {
  const tested = joinField(versions, outputsOf, 'expression', joinTests);
  return joinField(tested, cachesOf, 'associations', joinAssociations);
}
