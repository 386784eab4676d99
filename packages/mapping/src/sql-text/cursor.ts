import type { ConnectionKind } from '../files/connection.ts';
import { type Lexis, lexisOf } from './lexis.ts';

const RAW_TEXT = /(?<=(?:^|[^\p{L}\p{N}_$#])n?q)'(\S)/iuy;
const PAIRS: Readonly<Record<string, string>> = { '[': ']', '(': ')', '{': '}', '<': '>' };
const DOLLAR_QUOTE = /\$(?:[\p{L}_][\p{L}\p{N}_]*)?\$/uy;
const WORD_END = /[\p{L}\p{N}_$]$/u;
const ESCAPE_PREFIX = /(?:^|[^\p{L}\p{N}_$])e$/iu;
/** In PostgreSQL a bracket belongs to an array, and holds code. Elsewhere it is SQLite's quote for a name. */
const BEFORE_SUBSCRIPT = /(?<=[\p{L}\p{N}_)\]"]|\barray\s+)/iuy;

/** Walks through SQL, and knows whether it is in code, in quotes or in a comment. */
export class SqlCursor {
  readonly text: string;
  readonly lexis: Lexis;
  at = 0;
  /** What ends the quotes that it is in. */
  closer: string | undefined;
  /** A backslash escapes in these quotes, as in PostgreSQL's E'…' and any that carry those on. */
  hasEscapes = false;
  /** The tag of PostgreSQL's `$$…$$` that it is in. Within that, it goes on reading SQL. */
  body: string | undefined;
  #isInLineComment = false;
  #commentDepth = 0;
  #subscriptDepth = 0;

  constructor(text: string, kind?: ConnectionKind) {
    this.lexis = lexisOf(kind);
    this.text = text;
  }

  get isInComment(): boolean {
    return this.#isInLineComment || this.#commentDepth > 0;
  }

  get isInCode(): boolean {
    return !this.isInComment && this.closer === undefined && this.body === undefined;
  }

  /** Moves past the next character or mark, and returns it. */
  step(): string {
    const start = this.at;
    this.at += this.#advance();
    return this.text.slice(start, this.at);
  }

  #has(mark: string): boolean {
    return this.text.startsWith(mark, this.at);
  }

  #advance(): number {
    const { body } = this;
    if (body !== undefined && this.#has(body)) {
      this.body = undefined;
      this.closer = undefined;
      this.#isInLineComment = false;
      this.#commentDepth = 0;
      return body.length;
    }
    if (this.#isInLineComment) {
      this.#isInLineComment = !this.#has('\n') && !this.#has('\r');
      return 1;
    }
    if (this.closer !== undefined) return this.#inQuotes(this.closer);
    const opens = this.#has('/*') && (this.lexis.nestsComments || this.#commentDepth === 0);
    if (opens || (this.#commentDepth > 0 && this.#has('*/'))) {
      this.#commentDepth += opens ? 1 : -1;
      return 2;
    }
    return this.#commentDepth > 0 ? 1 : this.#inCode();
  }

  #inQuotes(closer: string): number {
    if (this.hasEscapes && this.#has('\\')) return 2;
    const isDoubled = closer === ']' ? this.lexis.doublesBrackets : closer.length === 1;
    if (isDoubled && this.#has(closer + closer)) return 2;
    if (!this.#has(closer)) return 1;
    this.closer = undefined;
    return closer.length;
  }

  #inCode(): number {
    const { text, at } = this;
    const character = text.charAt(at);
    const before = text.slice(Math.max(0, at - 2), at);
    const { closers, lineComment, hasPostgresMarks, hasRawTexts } = this.lexis;
    this.#isInLineComment = this.#match(lineComment) !== null;
    const [opener, mark] = (hasRawTexts && this.#match(RAW_TEXT)) || [];
    this.closer = mark === undefined ? closers[character] : `${PAIRS[mark] ?? mark}'`;
    if (this.lexis.escapesTexts) this.hasEscapes = character === "'";
    if (!hasPostgresMarks) return opener?.length ?? 1;
    if (character === '[' && (this.#subscriptDepth > 0 || this.#match(BEFORE_SUBSCRIPT))) {
      this.#subscriptDepth++;
      this.closer = undefined;
    }
    if (character === ']' && this.#subscriptDepth > 0) this.#subscriptDepth--;
    if (character === "'") this.hasEscapes ||= ESCAPE_PREFIX.test(before);
    else this.hasEscapes &&= this.#isInLineComment || /\s/.test(character);
    if (this.body !== undefined || character !== '$' || WORD_END.test(before)) return 1;
    this.body = this.#match(DOLLAR_QUOTE)?.[0];
    return this.body?.length ?? 1;
  }

  #match(sticky: RegExp): RegExpExecArray | null {
    sticky.lastIndex = this.at;
    return sticky.exec(this.text);
  }
}
