import { closest, distance } from 'fastest-levenshtein';
import { foldName } from './names.ts';

/** A sentence to append to a message, or nothing if no candidate is close. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  const spellings = new Map([...candidates].map((candidate) => [foldName(candidate), candidate]));
  if (spellings.size === 0) return '';
  const wanted = foldName(name);
  const best = closest(wanted, [...spellings.keys()]);
  const isClose = distance(wanted, best) <= Math.max(1, Math.round(wanted.length / 3));
  return isClose ? ` Did you mean ${spellings.get(best)}?` : '';
}
