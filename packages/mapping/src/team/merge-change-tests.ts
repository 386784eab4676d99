import type { Graph } from '../files/mapping.ts';
import type { ExpressionNode } from '../nodes/expression.ts';
import { NEVER } from '../ports/change-test.ts';
import { type DifferenceList, differenceListIn, withRefusals } from '../ports/difference-list.ts';
import { isSameContent, type Versions } from './merge.ts';

type Terms = Pick<DifferenceList, 'comparisons' | 'refusals'>;

function without(all: Terms, known: Terms): Terms {
  const others = (part: keyof Terms): string[] => {
    const taken = new Set(known[part]);
    return all[part].filter((one) => !taken.has(one));
  };
  return { comparisons: others('comparisons'), refusals: others('refusals') };
}

function grown(list: DifferenceList, { comparisons, refusals }: Terms): string {
  return withRefusals(list.extended(comparisons), refusals);
}

/** `into` with the comparisons that `from` has added to `base`. Undefined if `from` has changed anything else. */
function withAdditions(into: string, from: string, base: string): string | undefined {
  const [own, other, before] = [into, from, base].map(differenceListIn);
  if (!own || !other) return undefined;
  const added = before ? without(other, before) : other;
  const onlyAdds = before
    ? grown(before, added) === from
    : base === NEVER && isSameContent(own.matches, other.matches);
  return onlyAdds ? grown(own, without(added, own)) : undefined;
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

function withExpressions<Content extends Graph>(
  graph: Content,
  expressions: ReadonlyMap<string, string>,
): Content {
  if (expressions.size === 0) return graph;
  const copy = structuredClone(graph);
  for (const [place, output] of outputsOf(copy))
    output.expression = expressions.get(place) ?? output.expression;
  return copy;
}

/**
 * Gives both versions a test for changes with the comparisons that either has added.
 * As a clash, it would leave the loser's column loaded and not compared.
 */
export function joinChangeTests<Content extends Graph>(
  versions: Versions<Content>,
): Versions<Content> {
  const [own, other] = [outputsOf(versions.mine), outputsOf(versions.theirs)];
  const joined = new Map<string, string>();
  for (const [place, { expression: base }] of outputsOf(versions.base)) {
    const [mine = base, theirs = base] = [own, other].map((all) => all.get(place)?.expression);
    if (new Set([base, mine, theirs]).size < 3) continue;
    const text = withAdditions(theirs, mine, base) ?? withAdditions(mine, theirs, base);
    if (text !== undefined) joined.set(place, text);
  }
  return {
    base: versions.base,
    mine: withExpressions(versions.mine, joined),
    theirs: withExpressions(versions.theirs, joined),
  };
}
