import type { Span } from '@rowloom/values';
import { mistake } from './mistake.ts';
import { NAME_PATTERN } from './names.ts';

export interface Token extends Span {
  readonly kind: 'number' | 'string' | 'name' | 'symbol' | 'end';
  readonly text: string;
}

const PATTERNS: readonly (readonly [Token['kind'] | 'blank', RegExp])[] = [
  ['blank', /\s+|(?:--|\/\/)[^\r\n]*/y],
  ['number', /(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?/y],
  ['string', /'[^'\0]*'/y],
  ['name', new RegExp(NAME_PATTERN, 'uy')],
  ['symbol', /\|\||<>|!=|\^=|<=|>=|[-+*/%<>=(),]/y],
];

const ADVICE: readonly (readonly [RegExp, string])[] = [
  [/'/, "This text is not closed. End it with a single quote (')."],
  [/"/, 'Text takes single quotes, and port names take none.'],
  [/[‘’“”]/, "This is a typographic quote. Replace it with a straight one (')."],
  [/[–—−]/, 'This is a long dash. Replace it with a minus sign (-).'],
];

/** The tokens of an expression, without blanks and comments. The last one is of kind `end`. */
export function* tokenise(text: string): Generator<Token> {
  let start = 0;
  while (start < text.length) {
    const [kind, match] = matchAt(text, start);
    const end = start + match.length;
    if (kind !== 'blank') yield { kind, text: match, start, end };
    start = end;
  }
  yield { kind: 'end', text: '', start, end: start };
}

function matchAt(text: string, start: number): [Token['kind'] | 'blank', string] {
  for (const [kind, pattern] of PATTERNS) {
    pattern.lastIndex = start;
    const match = pattern.exec(text);
    if (match) return [kind, match[0]];
  }
  const [character = ''] = text.slice(start, start + 2);
  const advice = ADVICE.find(([pattern]) => pattern.test(character))?.[1];
  const message = advice ?? `The character ${JSON.stringify(character)} cannot be used here.`;
  return mistake('syntax', message, { start, end: start + character.length });
}
