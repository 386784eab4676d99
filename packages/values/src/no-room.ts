import { codeOf, messageOf, RowloomError } from './diagnostic.ts';

/** DuckDB gives the system's words, and no code. */
const CAUSES = [
  { code: 'ENOSPC', words: 'No space left on device', cause: 'the disk is full' },
  { code: 'EDQUOT', words: 'quota exceeded', cause: 'the quota is used up' },
  { code: 'EFBIG', words: 'File too large', cause: 'a file may not be so large' },
];

/** Explains a failure to write to a scratch folder for want of room. Any other stays as it is. */
export function explainNoRoom(error: unknown, folder: string): unknown {
  const text = messageOf(error);
  const { cause } =
    CAUSES.find(
      ({ code, words }) =>
        code === codeOf(error) || (text.includes(folder) && text.includes(words)),
    ) ?? {};
  if (cause === undefined) return error;
  const message = `There is no room for the rows in ${folder}: ${cause}. Free some space, and run again.`;
  return new RowloomError('no-room', message);
}
