import type { LetterCases } from '@rowloom/sql';
import type { Executor } from '../executor.ts';

/** The characters before and after the surrogates. No later one has another case. */
const RANGES = [
  [1, 0xd800],
  [0xe000, 0x20000],
];

/** How the embedded engine changes the case of letters, for another to do the same. */
export async function letterCasesOf(executor: Executor): Promise<LetterCases> {
  const all = `SELECT chr(CAST(range AS INTEGER)) AS one, range AS code FROM (${RANGES.map(([from, to]) => `FROM range(${from}, ${to})`).join(' UNION ALL ')})`;
  const pairsOf = async (name: keyof LetterCases): Promise<LetterCases['upper']> => {
    const [[from, to] = []] = await executor.rows(
      `SELECT string_agg(one, '' ORDER BY code), string_agg(${name}(one), '' ORDER BY code) FROM (${all}) WHERE ${name}(one) <> one`,
    );
    return { from: from ?? '', to: to ?? '' };
  };
  return { upper: await pairsOf('upper'), lower: await pairsOf('lower') };
}
