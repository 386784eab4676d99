import { foldName } from '@rowloom/expression';
import type { PortPair } from '../nodes/wire.ts';

/** What the names of one side have around those of the other. */
export interface Affix {
  readonly prefix: string;
  readonly suffix: string;
}

export const NO_AFFIX: Affix = { prefix: '', suffix: '' };

function bare(name: string, affix: Affix): string {
  const [whole = '', prefix = '', suffix = ''] = [name, affix.prefix, affix.suffix].map(foldName);
  const rest = whole.startsWith(prefix) ? whole.slice(prefix.length) : whole;
  return suffix && rest.endsWith(suffix) ? rest.slice(0, -suffix.length) : rest;
}

/** Pairs each input with its namesake, or else with the output that is one without the affix. */
export function matchNames(
  outputs: readonly string[],
  inputs: readonly string[],
  affix: Affix = NO_AFFIX,
): PortPair[] {
  const exact = new Map(outputs.map((name) => [foldName(name), name]));
  const stripped = new Map(outputs.map((name) => [bare(name, affix), name]));
  return inputs.flatMap((input) => {
    const stem = bare(input, affix);
    const output = exact.get(foldName(input)) ?? exact.get(stem) ?? stripped.get(stem);
    return output === undefined ? [] : [{ output, input }];
  });
}

/** The affix by which most of the longer names differ from one of the shorter. */
export function commonAffix(
  shorter: readonly string[],
  longer: readonly string[],
): Affix & { count: number } {
  const stems = new Set(shorter.map(foldName));
  const votes = new Map<string, Affix & { count: number }>();
  let best = { ...NO_AFFIX, count: 0 };
  for (const name of longer.filter((one) => !stems.has(foldName(one)))) {
    const cuts = [...name.matchAll(/(?<=_)|(?=_)|(?<=\p{Ll})(?=\p{Lu})/gu)].map((cut) => cut.index);
    for (const start of new Set([0, ...cuts]))
      for (const end of new Set([...cuts, name.length])) {
        if (!stems.has(foldName(name.slice(start, end)))) continue;
        const affix = { prefix: name.slice(0, start), suffix: name.slice(end) };
        const key = foldName(`${affix.prefix} ${affix.suffix}`);
        const vote = { ...affix, count: (votes.get(key)?.count ?? 0) + 1 };
        votes.set(key, vote);
        if (vote.count > best.count) best = vote;
      }
  }
  return best;
}

/** The affix to ignore, whichever side has it. */
export function proposeAffix(outputs: readonly string[], inputs: readonly string[]): Affix {
  const [added, dropped] = [commonAffix(outputs, inputs), commonAffix(inputs, outputs)];
  const { prefix, suffix } = added.count >= dropped.count ? added : dropped;
  return { prefix, suffix };
}
