import { formatCount, present, type Span } from '@rowloom/values';
import { mistake } from './mistake.ts';
import { foldName } from './names.ts';
import { type Token, tokenise } from './tokens.ts';

export const MAX_LENGTH = 200_000;
export const MAX_NESTING = 200;

export type Syntax = Span & { readonly depth: number } & (
    | { readonly kind: 'number' | 'string' | 'name'; readonly text: string }
    /** Prefix operators have one operand. AND, OR and `||` have two or more; the rest have two. */
    | { readonly kind: 'operator'; readonly operator: string; readonly operands: Syntax[] }
    | { readonly kind: 'call'; readonly name: Token; readonly operands: Syntax[] }
  );

/** Loosest first. Prefix operators bind tightest, so `NOT a = b` is `(NOT a) = b`. */
const LEVELS: readonly (readonly string[])[] = [
  ['OR'],
  ['AND'],
  ['=', '<>', '!=', '^='],
  ['<', '<=', '>', '>='],
  ['||'],
  ['+', '-'],
  ['*', '/', '%'],
];
const PRECEDENCE = new Map(
  LEVELS.flatMap((operators, level) => operators.map((one) => [one, level])),
);
const PREFIXES = ['+', '-', 'NOT'];
const CHAINED = ['OR', 'AND', '||'];

const SQL_HABITS = new Map([
  ['IS', 'Write ISNULL(port) in place of IS NULL.'],
  ['IN', 'Write IN(port, a, b) in place of port IN (a, b).'],
  ['BETWEEN', 'Write port >= a AND port <= b in place of BETWEEN.'],
  ['WHEN', 'Write IIF or DECODE in place of CASE.'],
]);

export function parse(text: string): Syntax {
  if (text.length > MAX_LENGTH) {
    const message = `An expression may have up to ${formatCount(MAX_LENGTH)} characters.`;
    mistake('too-long', message, { start: 0, end: 1 });
  }
  return new Parser([...tokenise(text)]).whole();
}

function operatorOf(token: Token): string {
  return token.kind === 'symbol' || token.kind === 'name' ? foldName(token.text) : '';
}

function tooDeep(span: Span): never {
  const message = `This is nested more than ${MAX_NESTING} levels deep. Split it over several ports.`;
  return mistake('too-deep', message, span);
}

function extentOf(
  operands: readonly Syntax[],
  start: number,
  end: number,
): Span & { depth: number } {
  const depth = 1 + operands.reduce((deepest, operand) => Math.max(deepest, operand.depth), 0);
  return depth > MAX_NESTING ? tooDeep({ start, end }) : { start, end, depth };
}

class Parser {
  readonly #tokens: readonly Token[];
  #position = 0;
  #nesting = 0;

  constructor(tokens: readonly Token[]) {
    this.#tokens = tokens;
  }

  whole(): Syntax {
    if (this.#next.kind === 'end')
      mistake('empty-expression', 'The expression is empty.', this.#next);
    const syntax = this.#infix(0);
    return this.#position === this.#tokens.length - 1 ? syntax : this.#unexpected('an operator');
  }

  get #next(): Token {
    return present(this.#tokens[this.#position]);
  }

  #take(): Token {
    return present(this.#tokens[this.#position++]);
  }

  #accept(symbol: string): Token | undefined {
    return operatorOf(this.#next) === symbol ? this.#take() : undefined;
  }

  #infix(loosest: number): Syntax {
    let left = this.#operand();
    for (;;) {
      const operator = operatorOf(this.#next);
      const level = PRECEDENCE.get(operator);
      if (level === undefined || level < loosest) return left;
      this.#take();
      const operands = [left, this.#infix(level + 1)];
      while (CHAINED.includes(operator) && this.#accept(operator))
        operands.push(this.#infix(level + 1));
      const end = present(operands.at(-1)).end;
      left = { kind: 'operator', operator, operands, ...extentOf(operands, left.start, end) };
    }
  }

  #operand(): Syntax {
    if (++this.#nesting > MAX_NESTING) tooDeep(this.#next);
    const operand = PREFIXES.includes(operatorOf(this.#next)) ? this.#prefixed() : this.#primary();
    this.#nesting--;
    return operand;
  }

  #prefixed(): Syntax {
    const token = this.#take();
    const operand = this.#operand();
    const extent = extentOf([operand], token.start, operand.end);
    return { kind: 'operator', operator: operatorOf(token), operands: [operand], ...extent };
  }

  #primary(): Syntax {
    if (this.#accept('(')) {
      const inner = this.#infix(0);
      return this.#accept(')') ? inner : this.#unexpected('a closing bracket');
    }
    const { kind, text, start, end } = this.#next;
    if (kind === 'symbol' || kind === 'end' || PRECEDENCE.has(operatorOf(this.#next))) {
      return this.#unexpected('a value');
    }
    const token = this.#take();
    if (kind === 'name' && this.#accept('(')) return this.#call(token);
    return { kind, text: kind === 'string' ? text.slice(1, -1) : text, start, end, depth: 1 };
  }

  #call(name: Token): Syntax {
    const operands: Syntax[] = [];
    if (operatorOf(this.#next) !== ')') {
      do operands.push(this.#infix(0));
      while (this.#accept(','));
    }
    const close = this.#accept(')') ?? this.#unexpected('a comma or a closing bracket');
    return { kind: 'call', name, operands, ...extentOf(operands, name.start, close.end) };
  }

  #unexpected(wanted: string): never {
    const token = this.#next;
    const found = token.kind === 'end' ? 'the expression ends' : `found ${token.text.slice(0, 40)}`;
    const message = SQL_HABITS.get(operatorOf(token)) ?? `Expected ${wanted}, but ${found}.`;
    return mistake('syntax', message, token);
  }
}
