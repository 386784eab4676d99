import type { LetterCases } from '@rowloom/sql';
import type { Executor } from '../executor.ts';

/** No later character has another case. */
const LAST_CASED = 0x1_e9_43;

/** How the embedded engine changes the case of letters, for another to do the same. */
export async function letterCasesOf(executor: Executor): Promise<LetterCases> {
  const all = `SELECT chr(CAST(range AS INTEGER)) AS one, range AS code FROM range(1, ${LAST_CASED + 1}) WHERE range NOT BETWEEN 55296 AND 57343`;
  const pairsOf = async (name: keyof LetterCases): Promise<LetterCases['upper']> => {
    const [[from, to] = []] = await executor.rows(
      `SELECT string_agg(one, '' ORDER BY code), string_agg(${name}(one), '' ORDER BY code) FROM (${all}) WHERE ${name}(one) <> one`,
    );
    return { from: from ?? '', to: to ?? '' };
  };
  return { upper: await pairsOf('upper'), lower: await pairsOf('lower') };
}
