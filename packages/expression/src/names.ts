import { FLAG_CODES } from '@rowloom/values';

export const CONSTANTS: ReadonlyMap<string, number> = new Map([
  ['TRUE', 1],
  ['FALSE', 0],
  ['DD_INSERT', FLAG_CODES.insert],
  ['DD_UPDATE', FLAG_CODES.update],
  ['DD_DELETE', FLAG_CODES.delete],
  ['DD_REJECT', FLAG_CODES.reject],
]);

/** Both are the one instant of the run, so that a version ends exactly where the next begins. */
export const CLOCK_NAMES: readonly string[] = ['SYSDATE', 'SESSSTARTTIME'];

export const RESERVED_WORDS: readonly string[] = [
  'AND',
  'OR',
  'NOT',
  'NULL',
  ...CONSTANTS.keys(),
  ...CLOCK_NAMES,
];

export const NAME_PATTERN = '[\\p{L}_][\\p{L}\\p{M}\\p{N}_$#]*';

/** Names ignore letter case. This is the form in which they are compared. */
export function foldName(name: string): string {
  return name.toUpperCase();
}

export function sameName(a: string, b: string): boolean {
  return foldName(a) === foldName(b);
}
