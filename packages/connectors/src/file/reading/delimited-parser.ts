import type { FileFormat } from '@rowloom/mapping';
import { type Cell, literalPattern } from '@rowloom/values';
import type { Row } from './table.ts';
import { isBlank, LINE_END } from './text.ts';

export interface Punctuation extends Omit<FileFormat, 'kind'> {
  readonly delimiter: string;
  /** A blank after a delimiter belongs to that. */
  readonly isSpaced?: boolean;
}

interface Stretch {
  readonly value: string;
  /** What ended it. */
  readonly stop: string;
  /** The place after that. */
  readonly next: number;
}

function delimiterPattern({
  delimiter,
  anyDelimiter,
  mergeDelimiters,
  isSpaced,
}: Punctuation): string {
  const one = (anyDelimiter ? [...delimiter] : [delimiter]).map(literalPattern).join('|');
  return `(?:${one})${mergeDelimiters ? '+' : ''}${isSpaced ? ' ?' : ''}`;
}

/** Splits text into rows, piece by piece. An empty field is NULL, unless it has quotes. */
export class DelimitedParser {
  /** That on which `rest` starts. */
  line = 1;
  /** The start of a row that has not ended yet. */
  rest = '';
  readonly #punctuation: Punctuation;
  readonly #quote: string;
  readonly #escape: string;
  readonly #between: string | RegExp;
  readonly #lineEnd = /[\r\n]/g;
  /** Each finds what stands for one character, as its group, or else what ends a stretch of text. */
  readonly #stops: { readonly bare: RegExp; readonly quoted: RegExp };

  constructor(punctuation: Punctuation) {
    const { delimiter, quote = '"', escape: sign = '' } = punctuation;
    const between = delimiterPattern(punctuation);
    this.#punctuation = punctuation;
    this.#quote = quote;
    this.#escape = sign === quote ? '' : sign;
    this.#between =
      between === `(?:${literalPattern(delimiter)})` ? delimiter : new RegExp(between);
    const escaped = this.#escape ? `${literalPattern(sign)}(?:\\r\\n|[^])` : '(?!)';
    this.#stops = {
      bare: new RegExp(`(${escaped})|${between}|[\\r\\n]`, 'g'),
      quoted: new RegExp(
        `(${escaped}|${literalPattern(quote + quote)})|${literalPattern(quote)}`,
        'g',
      ),
    };
  }

  /** A carriage return at the very end waits for what follows it. */
  push(piece: string): Row[] {
    const all = this.rest + piece;
    const text = all.endsWith('\r') ? all.slice(0, -1) : all;
    const rows: Row[] = [];
    let start = 0;
    for (let end = this.#endOfLine(text, 0); end >= 0; end = this.#endOfLine(text, start)) {
      const line = text.slice(start, end);
      const isRead = this.line > (this.#punctuation.skipRows ?? 0) && !isBlank(line);
      if (isRead && this.#isIntricate(line)) {
        const found = this.#intricateRow(text, start);
        if (!found) break;
        rows.push(found.row);
        if (found.end > end) this.line += text.slice(start, found.end).split(LINE_END).length - 1;
        end = found.end;
      } else if (isRead) {
        const cells = line.split(this.#between).map((cell) => this.#bareCell(cell));
        rows.push({ line: this.line, cells });
      }
      this.line++;
      start = end + (text.startsWith('\r\n', end) ? 2 : 1);
    }
    this.rest = all.slice(start);
    return rows;
  }

  #endOfLine(text: string, from: number): number {
    this.#lineEnd.lastIndex = from;
    return this.#lineEnd.test(text) ? this.#lineEnd.lastIndex - 1 : -1;
  }

  #isIntricate(line: string): boolean {
    const has = (sign: string): boolean => sign !== '' && line.includes(sign);
    return has(this.#quote) || has(this.#escape);
  }

  #bareCell(written: string, value = written): Cell {
    return written === '' || written === this.#punctuation.nullText ? null : value;
  }

  #quotedCell({ value }: Stretch): Cell {
    return value === '' && this.#punctuation.quotedEmpty === 'null' ? null : value;
  }

  #stretch(text: string, from: number, stops: RegExp): Stretch | undefined {
    let value = '';
    for (let at = from; ; at = stops.lastIndex) {
      stops.lastIndex = at;
      const found = stops.exec(text);
      if (!found) return undefined;
      const [stop, pair] = found;
      value += text.slice(at, found.index);
      if (pair === undefined) return { value, stop, next: stops.lastIndex };
      value += this.#punctuation.keepEscape && pair[0] === this.#escape ? pair : pair.slice(1);
    }
  }

  /** Undefined if the row goes on beyond the text. */
  #intricateRow(text: string, start: number): { row: Row; end: number } | undefined {
    const cells: Cell[] = [];
    let problem: string | undefined;
    for (let at = start; ; ) {
      const opening = text[at] === ' ' && !this.#punctuation.delimiter.includes(' ') ? at + 1 : at;
      const isQuoted = text[opening] === this.#quote;
      const inner = isQuoted ? this.#stretch(text, opening + 1, this.#stops.quoted) : undefined;
      const bare = (inner || !isQuoted) && this.#stretch(text, inner?.next ?? at, this.#stops.bare);
      if (!bare) return undefined;
      const end = bare.next - bare.stop.length;
      if (inner && bare.value.trim() !== '')
        problem ??= `has text after the closing quote of field ${cells.length + 1}. A quote within quotes must be doubled`;
      cells.push(inner ? this.#quotedCell(inner) : this.#bareCell(text.slice(at, end), bare.value));
      if (bare.stop === '\n' || bare.stop === '\r')
        return { row: { line: this.line, cells, problem }, end };
      at = bare.next;
    }
  }
}
