import { RowloomError } from '@rowloom/values';
import { sameName } from './names.ts';
import { type Token, tokenise } from './tokens.ts';

/** Rewrites the uses of a port, and leaves texts, comments and function names alone. */
export function renamePortIn(text: string, from: string, to: string): string {
  const tokens = readableTokens(text);
  const uses = tokens.filter(
    (token, index) =>
      token.kind === 'name' && sameName(token.text, from) && tokens[index + 1]?.text !== '(',
  );
  return uses.reduceRight(
    (result, { start, end }) => result.slice(0, start) + to + result.slice(end),
    text,
  );
}

/** An expression that is still being typed is renamed as far as it can be read. */
function readableTokens(text: string): Token[] {
  const tokens: Token[] = [];
  try {
    for (const token of tokenise(text)) tokens.push(token);
  } catch (error) {
    if (!(error instanceof RowloomError)) throw error;
  }
  return tokens;
}
